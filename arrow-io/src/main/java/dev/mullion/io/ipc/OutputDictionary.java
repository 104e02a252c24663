package dev.mullion.io.ipc;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Follows one of a reader's dictionaries from batch to batch. A stream restates the dictionary when it changes. A file may
 * have only one, so there the versions are merged and the batches' indices renumbered.
 */
final class OutputDictionary implements AutoCloseable {
    private static final BatchUnloader.Renumbering UNCHANGED = id -> null;

    private final BufferAllocator allocator;
    private final Field field;
    private final Map<@Nullable Object, Integer> mergedIndices = new HashMap<>();
    private @Nullable ArrowRecordBatch latest;
    private @Nullable FieldVector merged;
    private int @Nullable [] renumbering;

    OutputDictionary(Field field, BufferAllocator allocator) {
        this.field = field;
        this.allocator = allocator;
    }

    /** Takes these values in place of the last, and returns whether they differ. */
    boolean replace(FieldVector values) {
        try (ArrowRecordBatch current = unload(values)) {
            if (latest != null && equal(latest, current)) {
                return false;
            }
            keep(current);
            return true;
        }
    }

    /** Adds those of these values that are new. */
    void merge(FieldVector values) {
        try (ArrowRecordBatch current = unload(values)) {
            if (latest != null && equal(latest, current)) {
                return;
            } else if (latest != null) {
                renumbering = addTo(merged == null ? startMerging(latest) : merged, values);
            }
            keep(current);
        }
    }

    /** Where each of the latest values is among the merged ones; null if all are at their own index. */
    int @Nullable [] renumbering() {
        return renumbering;
    }

    /** The values to write, which the caller closes. */
    ArrowRecordBatch values() {
        return merged != null ? unload(merged) : BatchUnloader.copy(Objects.requireNonNull(latest), allocator);
    }

    private FieldVector startMerging(ArrowRecordBatch first) {
        FieldVector vector = field.createVector(allocator);
        merged = vector;
        try {
            new VectorLoader(
                            new VectorSchemaRoot(List.of(field), List.of(vector), 0),
                            NoCompressionCodec.Factory.INSTANCE)
                    .load(first);
        } catch (IllegalArgumentException wrapped) {
            throw wrapped.getCause() instanceof OutOfMemoryException cause ? cause : wrapped;
        }
        Vectors.makeGrowable(vector, allocator);
        for (int i = 0; i < vector.getValueCount(); i++) {
            mergedIndices.putIfAbsent(key(vector, i), i);
        }
        return vector;
    }

    private int @Nullable [] addTo(FieldVector all, FieldVector values) {
        int[] indices = new int[values.getValueCount()];
        int size = all.getValueCount();
        boolean moved = false;
        for (int i = 0; i < indices.length; i++) {
            Integer known = mergedIndices.putIfAbsent(key(values, i), size);
            if (known == null) {
                all.copyFromSafe(i, size++, values);
            }
            indices[i] = known == null ? size - 1 : known;
            moved |= indices[i] != i;
        }
        all.setValueCount(size);
        return moved ? indices : null;
    }

    private static @Nullable Object key(FieldVector values, int index) {
        Object value = values.getObject(index);
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    private ArrowRecordBatch unload(FieldVector values) {
        return BatchUnloader.unload(values.getValueCount(), List.of(field), List.of(values), UNCHANGED, allocator);
    }

    /** Keeps a copy, as a reader may overwrite its dictionary where it lies. */
    private void keep(ArrowRecordBatch current) {
        ArrowRecordBatch copy = BatchUnloader.copy(current, allocator);
        if (latest != null) {
            latest.close();
        }
        latest = copy;
    }

    private static boolean equal(ArrowRecordBatch a, ArrowRecordBatch b) {
        return a.getLength() == b.getLength()
                && a.getBuffers().size() == b.getBuffers().size()
                && IntStream.range(0, a.getBuffers().size())
                        .allMatch(i -> Buffers.equal(
                                a.getBuffers().get(i), b.getBuffers().get(i)));
    }

    @Override
    public void close() {
        if (latest != null) {
            latest.close();
        }
        if (merged != null) {
            merged.close();
        }
    }
}
