package dev.mullion.io;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Another reader's batches, each passed to a callback that may change it or fail. */
final class ChangedReader extends ArrowReader {
    private final ArrowReader source;
    private final Consumer<VectorSchemaRoot> change;

    ChangedReader(ArrowReader source, BufferAllocator allocator, Consumer<VectorSchemaRoot> change) {
        super(allocator);
        this.source = source;
        this.change = change;
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() throws IOException {
        return source.getVectorSchemaRoot();
    }

    @Override
    public Dictionary lookup(long id) {
        return source.lookup(id);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        boolean more = source.loadNextBatch();
        if (more) {
            change.accept(source.getVectorSchemaRoot());
        }
        return more;
    }

    @Override
    public long bytesRead() {
        return source.bytesRead();
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected Schema readSchema() throws IOException {
        return source.getVectorSchemaRoot().getSchema();
    }
}
