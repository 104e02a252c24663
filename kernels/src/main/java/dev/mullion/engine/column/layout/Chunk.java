package dev.mullion.engine.column.layout;

import dev.mullion.engine.runtime.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * One batch of one column as Arrow lays it out, whatever its type. A chunk only points at its buffers: who keeps it
 * must {@link #retain} it.
 */
public record Chunk(int rows, int nulls, List<ArrowBuf> buffers, List<Chunk> children) {
    private static final int UNCOUNTED = -1;

    public static Chunk of(FieldVector vector) {
        List<Chunk> children = new ArrayList<>();
        for (FieldVector child : vector.getChildrenFromFields()) {
            children.add(of(child));
        }
        return new Chunk(vector.getValueCount(), nullCount(vector), vector.getFieldBuffers(), children);
    }

    /** For a look at a few rows of a long vector: its nulls are not counted until it is copied. */
    public static Chunk uncounted(FieldVector vector) {
        return hasBitmap(vector)
                ? new Chunk(vector.getValueCount(), UNCOUNTED, vector.getFieldBuffers(), List.of())
                : of(vector);
    }

    /** Arrow's own count checks every read, which shows in a short run on a wide table. */
    private static int nullCount(FieldVector vector) {
        int rows = vector.getValueCount();
        return hasBitmap(vector)
                ? rows - Bitmaps.count(vector.getValidityBuffer().memoryAddress(), rows)
                : vector.getNullCount();
    }

    private static boolean hasBitmap(FieldVector vector) {
        return (vector instanceof BaseFixedWidthVector || vector instanceof VariableWidthFieldVector)
                && vector.getValidityBuffer().capacity() * Byte.SIZE >= vector.getValueCount();
    }

    public long address(int buffer) {
        return buffers.get(buffer).memoryAddress();
    }

    public Chunk retain() {
        forEachBuffer(buffer -> buffer.getReferenceManager().retain());
        return this;
    }

    public void release() {
        forEachBuffer(ArrowBuf::close);
    }

    /** The bytes in use. */
    public long size() {
        long size = 0;
        for (ArrowBuf buffer : buffers) {
            size += bytesIn(buffer);
        }
        for (Chunk child : children) {
            size += child.size();
        }
        return size;
    }

    public void forEachBuffer(Consumer<ArrowBuf> action) {
        buffers.forEach(action);
        children.forEach(child -> child.forEachBuffer(action));
    }

    /** Makes a vector share these buffers. Those of another root allocator cannot be shared, and are copied. */
    public void loadInto(FieldVector vector) {
        List<ArrowBuf> held = new ArrayList<>();
        try {
            for (ArrowBuf buffer : buffers) {
                // Not asked sooner: in Arrow 18 a vector of the null type, which has no buffers, throws.
                held.add(share(buffer, vector.getAllocator()));
            }
            vector.loadFieldBuffers(new ArrowFieldNode(rows, nulls), held);
        } finally {
            held.forEach(ArrowBuf::close);
        }
        List<FieldVector> targets = vector.getChildrenFromFields();
        for (int i = 0; i < children.size(); i++) {
            children.get(i).loadInto(targets.get(i));
        }
    }

    private static ArrowBuf share(ArrowBuf buffer, BufferAllocator allocator) {
        if (buffer.capacity() == 0) {
            return allocator.getEmpty();
        }
        if (buffer.getReferenceManager().getAllocator().getRoot().equals(allocator.getRoot())) {
            buffer.getReferenceManager().retain();
            return buffer;
        }
        ArrowBuf copy = allocator.buffer(buffer.writerIndex());
        copy.setBytes(0, buffer, 0, buffer.writerIndex());
        return copy.writerIndex(buffer.writerIndex());
    }

    /** A copy, which stays the same when the original's buffers are written to. */
    public Chunk copy(Assembly assembly) {
        List<ArrowBuf> copies = new ArrayList<>();
        for (ArrowBuf buffer : buffers) {
            Block block = assembly.bytes(bytesIn(buffer));
            MemoryUtil.copyMemory(buffer.memoryAddress(), block.address(), bytesIn(buffer));
            copies.add(block.whole());
        }
        return new Chunk(
                rows,
                nulls == UNCOUNTED ? rows - Bitmaps.count(address(0), rows) : nulls,
                copies,
                children.stream().map(child -> child.copy(assembly)).toList());
    }

    public boolean hasSameBytes(Chunk other) {
        return rows == other.rows
                && buffers.size() == other.buffers.size()
                && IntStream.range(0, buffers.size()).allMatch(i -> isSame(buffers.get(i), other.buffers.get(i)))
                && IntStream.range(0, children.size())
                        .allMatch(i -> children.get(i).hasSameBytes(other.children.get(i)));
    }

    private static boolean isSame(ArrowBuf a, ArrowBuf b) {
        return bytesIn(a) == bytesIn(b) && ByteValues.areEqual(a.memoryAddress(), b.memoryAddress(), bytesIn(a));
    }

    /** A vector of no rows that was never allocated claims one offset in a buffer that has no memory. */
    private static long bytesIn(ArrowBuf buffer) {
        return Math.min(buffer.writerIndex(), buffer.capacity());
    }
}
