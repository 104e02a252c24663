package dev.mullion.io.ipc;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Gives the decimals of an uncompressed batch the widths that the stored schema states. */
final class BatchNarrower {
    private final Iterator<ArrowFieldNode> nodes;
    private final Iterator<Long> dataBufferCounts;
    private final List<ArrowBuf> buffers;
    private final List<ArrowBuf> made = new ArrayList<>();
    private final BufferAllocator allocator;
    private int nextBuffer;

    private BatchNarrower(ArrowRecordBatch batch, BufferAllocator allocator) {
        this.nodes = batch.getNodes().iterator();
        this.dataBufferCounts = batch.getVariadicBufferCounts().iterator();
        this.buffers = new ArrayList<>(batch.getBuffers());
        this.allocator = allocator;
    }

    /** Takes over the batch, and returns one that is the caller's to close. */
    static ArrowRecordBatch narrow(ArrowRecordBatch batch, List<Field> stored, BufferAllocator allocator) {
        if (!NarrowDecimals.occurIn(stored)) {
            return batch;
        }
        BatchNarrower narrower = new BatchNarrower(batch, allocator);
        try (batch) {
            stored.forEach(narrower::visit);
            return new ArrowRecordBatch(
                    batch.getLength(),
                    batch.getNodes(),
                    narrower.buffers,
                    batch.getBodyCompression(),
                    batch.getVariadicBufferCounts(),
                    true);
        } finally {
            narrower.made.forEach(ArrowBuf::close);
        }
    }

    private void visit(Field stored) {
        boolean encoded = stored.getDictionary() != null;
        ArrowType type = encoded ? stored.getDictionary().getIndexType() : Vectors.storageType(stored);
        int rows = nodes.next().getLength();
        if (NarrowDecimals.bytesOf(type) > 0) {
            ArrowBuf narrow = NarrowDecimals.narrow(
                    stored, rows, buffers.get(nextBuffer), buffers.get(nextBuffer + 1), allocator);
            made.add(narrow);
            buffers.set(nextBuffer + 1, narrow);
        }
        nextBuffer += TypeLayout.getTypeBufferCount(type);
        if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
            nextBuffer += dataBufferCounts.next().intValue();
        }
        if (!encoded) {
            stored.getChildren().forEach(this::visit);
        }
    }
}
