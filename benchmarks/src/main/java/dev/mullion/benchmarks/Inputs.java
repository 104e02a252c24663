package dev.mullion.benchmarks;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;

/** Tables in memory: as one root, or as batches behind a reader. */
final class Inputs {
    private Inputs() {}

    /** All batches of an uncompressed Arrow file, as one root. */
    static VectorSchemaRoot read(File file, BufferAllocator allocator) {
        try (ArrowFileReader reader = new ArrowFileReader(FileChannel.open(file.toPath()), allocator)) {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            VectorSchemaRoot table = VectorSchemaRoot.create(batch.getSchema(), allocator);
            if (reader.getRecordBlocks().size() == 1) {
                reader.loadNextBatch();
                try (ArrowRecordBatch buffers = new VectorUnloader(batch).getRecordBatch()) {
                    new VectorLoader(table).load(buffers);
                }
                return table;
            }
            table.allocateNew();
            while (reader.loadNextBatch()) {
                VectorSchemaRootAppender.append(table, batch);
            }
            return table;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<ArrowRecordBatch> split(VectorSchemaRoot table, int batchRows) {
        List<ArrowRecordBatch> batches = new ArrayList<>();
        for (int from = 0; from < table.getRowCount(); from += batchRows) {
            try (VectorSchemaRoot slice = table.slice(from, Math.min(batchRows, table.getRowCount() - from))) {
                batches.add(new VectorUnloader(slice).getRecordBatch());
            }
        }
        return batches;
    }

    /** Reads the batches without copying them, and leaves them open. */
    static ArrowReader reader(Schema schema, List<ArrowRecordBatch> batches, BufferAllocator allocator) {
        Iterator<ArrowRecordBatch> remaining = batches.iterator();
        return new ArrowReader(allocator) {
            @Override
            public boolean loadNextBatch() throws IOException {
                if (!remaining.hasNext()) {
                    return false;
                }
                new VectorLoader(getVectorSchemaRoot()).load(remaining.next());
                return true;
            }

            @Override
            public long bytesRead() {
                return 0;
            }

            @Override
            protected void closeReadSource() {}

            @Override
            protected Schema readSchema() {
                return schema;
            }
        };
    }
}
