package dev.mullion.model;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Some of the columns of another reader, which it owns and whose vectors it shares. */
final class ProjectedReader extends ArrowReader {
    private final ArrowReader whole;
    private final VectorSchemaRoot root;

    // The base class uses its allocator only to make the root and the dictionaries, and here both are borrowed.
    @SuppressWarnings("NullAway")
    private ProjectedReader(ArrowReader whole, List<Integer> columns) throws IOException {
        super(null, NoCompressionCodec.Factory.INSTANCE);
        this.whole = whole;
        VectorSchemaRoot all = whole.getVectorSchemaRoot();
        Schema schema = all.getSchema();
        root = new VectorSchemaRoot(
                new Schema(columns.stream().map(schema.getFields()::get).toList(), schema.getCustomMetadata()),
                columns.stream().map(all.getFieldVectors()::get).toList(),
                0);
    }

    /** A failure closes the reader. */
    static ArrowReader of(ArrowReader whole, Set<Integer> columns) throws IOException {
        try {
            return new ProjectedReader(whole, columns.stream().sorted().toList());
        } catch (IOException | RuntimeException e) {
            whole.close();
            throw e;
        }
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        boolean more = whole.loadNextBatch();
        root.setRowCount(more ? whole.getVectorSchemaRoot().getRowCount() : 0);
        return more;
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() {
        return root;
    }

    @Override
    public Map<Long, Dictionary> getDictionaryVectors() throws IOException {
        return whole.getDictionaryVectors();
    }

    @Override
    public Dictionary lookup(long id) {
        return whole.lookup(id);
    }

    @Override
    public Set<Long> getDictionaryIds() {
        return whole.getDictionaryIds();
    }

    @Override
    public long bytesRead() {
        return whole.bytesRead();
    }

    @Override
    protected Schema readSchema() {
        return root.getSchema();
    }

    @Override
    protected void closeReadSource() {}

    @Override
    public void close(boolean closeReadSource) throws IOException {
        if (closeReadSource) {
            whole.close();
        } else {
            whole.close(false);
        }
    }
}
