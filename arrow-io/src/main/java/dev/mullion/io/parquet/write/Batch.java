package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.layout.Chunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** The buffers of a reader's batch and of its dictionaries, retained until this is closed. */
record Batch(int rows, List<Chunk> arrays, Map<Long, Chunk> dictionaries) implements AutoCloseable {
    /** The next batch that has rows, or null after the last. */
    static @Nullable Batch next(ArrowReader table, Set<Long> dictionaryIds) throws IOException {
        while (table.loadNextBatch()) {
            VectorSchemaRoot root = table.getVectorSchemaRoot();
            if (root.getRowCount() > 0) {
                List<Chunk> arrays = new ArrayList<>();
                for (FieldVector vector : root.getFieldVectors()) {
                    arrays.add(Chunk.of(vector));
                }
                Map<Long, Chunk> dictionaries = new HashMap<>();
                for (long id : dictionaryIds) {
                    dictionaries.put(id, Chunk.of(table.lookup(id).getVector()));
                }
                arrays.forEach(Chunk::retain);
                dictionaries.values().forEach(Chunk::retain);
                return new Batch(root.getRowCount(), arrays, dictionaries);
            }
        }
        return null;
    }

    Chunk dictionary(long id) {
        return Objects.requireNonNull(dictionaries.get(id));
    }

    /** About the bytes of an average row, with shared values spelled out. At least 1. */
    long bytesPerRow(List<Column> columns) {
        long bytes = 0;
        for (Chunk array : arrays) {
            bytes += array.size();
        }
        bytes = bytes / rows + 1;
        for (Column column : columns) {
            if (column.sharesValues()) {
                Chunk leaf = column.leaf(this);
                bytes += leaf.size() / Math.max(1, leaf.rows());
            }
        }
        return bytes;
    }

    @Override
    public void close() {
        arrays.forEach(Chunk::release);
        dictionaries.values().forEach(Chunk::release);
    }
}
