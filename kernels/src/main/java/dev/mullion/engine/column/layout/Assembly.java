package dev.mullion.engine.column.layout;

import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Workers;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;

/** The memory of chunks in the making. Closing it frees whatever no finished column has retained. */
public final class Assembly implements AutoCloseable {
    /** A multiple of 64, so that no two workers write the same word of a bitmap. */
    public static final int ROWS_PER_TASK = 1 << 14;

    private final Context context;
    private final List<Block> blocks = new ArrayList<>();

    public Assembly(Context context) {
        this.context = context;
    }

    public synchronized Block bytes(long size) {
        Block block = context.memory().bytes(size);
        blocks.add(block);
        return block;
    }

    public Block longs(long count) {
        return bytes(count * Long.BYTES);
    }

    public Block bitmap(int rows) {
        return longs((rows + 63L) / Long.SIZE);
    }

    /** How many more bytes the allocator allows. */
    long headroom() {
        return context.memory().allocator().getHeadroom();
    }

    Workers workers() {
        return context.workers();
    }

    public void forRanges(int rows, Workers.RangeTask task) {
        context.workers().forRanges(rows, ROWS_PER_TASK, task);
    }

    /** A chunk whose first buffer is this validity bitmap. */
    public static Chunk chunk(int rows, Block validity, List<ArrowBuf> others, List<Chunk> children) {
        List<ArrowBuf> buffers = new ArrayList<>(List.of(validity.whole()));
        buffers.addAll(others);
        return new Chunk(rows, rows - Bitmaps.count(validity.address(), rows), buffers, children);
    }

    @Override
    public void close() {
        blocks.forEach(Block::close);
    }
}
