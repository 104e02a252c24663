package dev.mullion.engine.column.layout;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * The offsets and bytes of one batch, from runs of rows that workers write in any order, each row once.
 *
 * <p>A run that follows those before it goes straight to the result's buffer, whose size is estimated from the first
 * runs. One that comes early waits in a block of its own, so no worker waits for another. If the estimate proves wrong,
 * everything moves to a buffer of the right size at the end.
 */
public final class OffsetsWriter {
    /** The estimate rests on one row in so many, which bounds how far it can be too great, and adds as great a share. */
    private static final int SAMPLE = 16;

    private static final int BYTES_PER_TASK = 1 << 20;

    /** Rows whose offsets count from the start of their own bytes. */
    private record Run(int row, int count, Block bytes) {}

    private record Move(Run run, Block target, long start) {}

    private final ArrowType type;
    private final int rows;
    private final Assembly assembly;
    private final boolean isLarge;
    private final Block offsets;
    private final Map<Integer, Run> waiting = new TreeMap<>();
    private @Nullable Block data;
    private int rowsSeen;
    private long bytesSeen;

    /** The rows before this one have their place in {@link #data}, up to {@link #end}. */
    private int nextRow;

    private long end;

    public OffsetsWriter(ArrowType type, int rows, Assembly assembly) {
        this.type = type;
        this.rows = rows;
        this.assembly = assembly;
        isLarge = Layout.of(type) == Layout.OFFSETS64;
        offsets = assembly.bytes((rows + 1L) * Layout.of(type).width);
        setOffset(0, 0);
    }

    /** Writes at least one row. */
    public void write(int row, int count, Lane lane, int at) {
        ByteValues.Extent extent = ByteValues.Extent.of(lane, at, count);
        long start = claim(row, count, extent.size());
        if (start >= 0) {
            extent.copyTo(Objects.requireNonNull(data).address() + start);
            writeOffsets(row, count, lane, at, start);
        } else {
            Block own = assembly.bytes(extent.size());
            extent.copyTo(own.address());
            writeOffsets(row, count, lane, at, 0);
            park(new Run(row, count, own));
        }
        for (Move move; (move = nextMove()) != null; ) {
            move(move);
        }
    }

    /** Where a new run's bytes go in {@link #data}, or -1 if it must wait. */
    private synchronized long claim(int row, int count, long size) {
        rowsSeen += count;
        bytesSeen += size;
        if (data == null && (long) rowsSeen * SAMPLE >= rows) {
            long rest = (long) ((double) bytesSeen / rowsSeen * (rows - rowsSeen));
            long estimate = bytesSeen + Math.min(rest + rest / SAMPLE, assembly.headroom() / 4);
            data = assembly.bytes(Math.min(estimate, Integer.MAX_VALUE));
        }
        return row == nextRow ? append(count, size) : -1;
    }

    private long append(int count, long size) {
        if (data == null || size > data.size() - end) {
            return -1;
        }
        nextRow += count;
        end += size;
        return end - size;
    }

    private synchronized void park(Run run) {
        waiting.put(run.row, run);
    }

    /** Gives its place to the waiting run whose turn it is, if there is one and it fits. */
    private synchronized @Nullable Move nextMove() {
        Run run = waiting.get(nextRow);
        long start = run == null ? -1 : append(run.count, run.bytes.size());
        if (run == null || start < 0) {
            return null;
        }
        waiting.remove(run.row);
        return new Move(run, Objects.requireNonNull(data), start);
    }

    private void move(Move move) {
        try (Block bytes = move.run.bytes) {
            MemoryUtil.copyMemory(bytes.address(), move.target.address() + move.start, bytes.size());
        }
        for (int i = 0, first = move.run.row + 1; i < move.run.count; i++) {
            setOffset(first + i, move.start + (isLarge ? offsets.getLong(first + i) : offsets.getInt(first + i)));
        }
    }

    private void writeOffsets(int row, int count, Lane lane, int at, long start) {
        long[] spans = lane.values();
        byte[] valid = lane.valid();
        long offset = start;
        for (int i = 0; i < count; i++) {
            offset += Lane.spanLength(spans[at + i]) & -valid[at + i];
            setOffset(row + 1 + i, offset);
        }
    }

    private void setOffset(int index, long offset) {
        if (isLarge) {
            offsets.setLong(index, offset);
        } else {
            offsets.setInt(index, (int) offset);
        }
    }

    /** The buffers after the validity bitmap, once every row is written. */
    public List<ArrowBuf> finish() {
        if (rowsSeen != rows) {
            throw new IllegalStateException(rowsSeen + " rows were written to a batch of " + rows);
        }
        if (!isLarge && bytesSeen > Integer.MAX_VALUE) {
            throw ByteValues.tooLong(type);
        }
        if (data == null || !waiting.isEmpty() || data.size() > bytesSeen + bytesSeen / 4) {
            data = resized();
        }
        return List.of(offsets.whole(), data.part(0, bytesSeen));
    }

    private Block resized() {
        Block exact = assembly.bytes(bytesSeen);
        try (Block old = data) {
            long source = old == null ? 0 : old.address();
            assembly.workers()
                    .forRanges(
                            (int) end,
                            BYTES_PER_TASK,
                            (from, to, scratch) ->
                                    MemoryUtil.copyMemory(source + from, exact.address() + from, to - from));
        }
        List<Move> moves = new ArrayList<>();
        for (Run run : waiting.values()) {
            moves.add(new Move(run, exact, end));
            end += run.bytes.size();
        }
        assembly.workers().forEach(moves.size(), (index, scratch) -> move(moves.get(index)));
        return exact;
    }
}
