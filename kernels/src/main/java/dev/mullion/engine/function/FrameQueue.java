package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.RangeBound;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.model.tree.FrameSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a frame that trails the current row, kept for each partition in one array. An array is only ever written
 * past what its earlier summaries use, so a copy of a summary's longs is a copy of the queue.
 *
 * <p>A place is a row's number in its array. A row is a long of validity bits, its operands' values, its sort key's code
 * if the frame reads that, and some longs that are the caller's.
 */
public final class FrameQueue {
    /** The longs of a partition in a summary of queues: four places. */
    public static final int WIDTH = 4;

    /** The first row of the last frame. */
    public static final int START = 0;

    /** The row after that frame. */
    public static final int END = 1;

    /** The row after those whose extra longs are in use. */
    public static final int PIVOT = 2;

    private static final int SIZE = 3;
    private static final long HAS_KEY = Long.MIN_VALUE;
    private static final long[] NO_ROWS = {};

    private final @Nullable RangeBound range;
    private final long toStart;
    private final long toEnd;
    private final boolean[] isWide;
    private final int extraAt;
    private final int stride;

    private FrameQueue(FrameRule frame, long toStart, long toEnd, List<ValueType> operands, int extra) {
        this.toStart = toStart;
        this.toEnd = toEnd;
        range = frame.start() instanceof RangeBound bound ? bound : null;
        isWide = new boolean[operands.size() - (range == null ? 0 : 1)];
        int words = range == null ? 1 : 2;
        for (int i = 0; i < isWide.length; i++) {
            isWide[i] = operands.get(i).kind() == Kind.DECIMAL;
            words += isWide[i] ? 2 : 1;
        }
        extraAt = words;
        stride = words + extra;
    }

    /**
     * The queue of a frame that has no hole, and whose bounds lie a fixed number of rows or ticks behind.
     *
     * @param extra the caller's longs for each row
     */
    public static Optional<FrameQueue> of(FrameRule frame, List<ValueType> operands, int extra) {
        OptionalLong toStart = stepOf(frame.start(), false);
        OptionalLong toEnd = stepOf(frame.end(), true);
        return toStart.isEmpty()
                        || toEnd.isEmpty()
                        || frame.widened()
                        || frame.exclusion() != FrameSpec.Exclusion.NO_OTHERS
                        || operands.size() >= Long.SIZE
                ? Optional.empty()
                : Optional.of(new FrameQueue(frame, toStart.getAsLong(), toEnd.getAsLong(), operands, extra));
    }

    /** What takes a row's place or key to that of its frame's first row, or of the row after its last. */
    private static OptionalLong stepOf(FrameBound bound, boolean isEnd) {
        OptionalLong step = bound instanceof FrameBound.Rows rows
                ? OptionalLong.of(rows.offset() + (isEnd ? 1L : 0L))
                : bound instanceof RangeBound range ? range.wholeStep(isEnd) : OptionalLong.empty();
        return step.isPresent() && step.getAsLong() <= (isEnd ? 1 : 0) ? step : OptionalLong.empty();
    }

    /** The frame of each row to be computed, as places in its partition's array. */
    public FrameRanges append(PartitionRuns runs, Lane[] operands, Summary queues, Scratch scratch) {
        FrameRanges frames = new FrameRanges(scratch.ints(runs.rows()), scratch.ints(runs.rows()));
        int[] peerEnds = range == null ? frames.ends() : runs.peerEnds(scratch);
        long[] places = queues.words();
        for (int p = 0; p < runs.partitions(); p++) {
            int from = runs.starts()[p];
            int to = runs.starts()[p + 1];
            if (from < to) {
                long[] rows = withRoom(queues, p, to - from);
                int shift = (int) places[WIDTH * p + SIZE] - from;
                store(operands, from, to, rows, shift);
                if (range == null) {
                    locateRows(from, to, shift, (int) places[WIDTH * p + START], frames);
                } else {
                    locateKeys(rows, from, to, shift, peerEnds, places, WIDTH * p, frames);
                }
                places[WIDTH * p + SIZE] = to + (long) shift;
            }
        }
        return frames;
    }

    public static long[] rowsOf(Summary queues, int partition) {
        return queues.object(partition) instanceof long[] rows ? rows : NO_ROWS;
    }

    private long[] withRoom(Summary queues, int partition, int more) {
        long[] places = queues.words();
        if ((places[WIDTH * partition + SIZE] + more) * stride > rowsOf(queues, partition).length) {
            long kept = places[WIDTH * partition + SIZE] - places[WIDTH * partition + START];
            moveTo(queues, partition, 2 * kept + more);
        }
        return rowsOf(queues, partition);
    }

    /** Moves a partition's rows to a new array that holds nothing else. */
    public void trim(Summary queues, int partition) {
        long[] places = queues.words();
        moveTo(queues, partition, places[WIDTH * partition + SIZE] - places[WIDTH * partition + START]);
        long[] rows = rowsOf(queues, partition);
        for (long at = stride * Math.max(0, places[WIDTH * partition + PIVOT]); at < rows.length; at += stride) {
            Arrays.fill(rows, (int) at + extraAt, (int) at + stride, 0);
        }
    }

    private void moveTo(Summary queues, int partition, long capacity) {
        long[] places = queues.words();
        long start = places[WIDTH * partition + START];
        long[] moved = new long[Math.min(Scratch.roomFor(capacity * stride), (int) (capacity * stride))];
        int used = (int) (places[WIDTH * partition + SIZE] - start) * stride;
        System.arraycopy(rowsOf(queues, partition), (int) start * stride, moved, 0, used);
        for (int word = 0; word < WIDTH; word++) {
            places[WIDTH * partition + word] = Math.max(0, places[WIDTH * partition + word] - start);
        }
        queues.setObject(partition, moved);
    }

    private void store(Lane[] operands, int from, int to, long[] rows, int shift) {
        for (int row = from; row < to; row++) {
            int first = (row + shift) * stride;
            int at = first + 1;
            long flags = 0;
            for (int i = 0; i < isWide.length; i++) {
                long valid = operands[i].valid()[row];
                flags |= valid << i;
                rows[at++] = operands[i].values()[row] & -valid;
                if (isWide[i]) {
                    rows[at++] = operands[i].high()[row] & -valid;
                }
            }
            if (range != null) {
                Lane key = operands[isWide.length];
                long valid = key.valid()[row];
                flags |= HAS_KEY & -valid;
                rows[at] =
                        (SortCode.of(range.type().kind(), key.values()[row]) ^ (range.descending() ? -1 : 0)) & -valid;
            }
            rows[first] = flags;
        }
    }

    private void locateRows(int from, int to, int shift, int first, FrameRanges frames) {
        for (int row = from; row < to; row++) {
            frames.starts()[row] = (int) Math.max(first, row + shift + toStart);
            frames.ends()[row] = (int) Math.max(frames.starts()[row], row + shift + toEnd);
        }
    }

    private void locateKeys(
            long[] rows, int from, int to, int shift, int[] peerEnds, long[] places, int state, FrameRanges frames) {
        int start = (int) places[state + START];
        int end = (int) places[state + END];
        for (int row = from; row < to; row = peerEnds[row]) {
            int place = row + shift;
            boolean hasKey = rows[place * stride] < 0;
            start = hasKey ? follow(rows, start, place, toStart) : place;
            end = hasKey && toEnd <= 0 ? follow(rows, Math.max(start, end), place, toEnd) : peerEnds[row] + shift;
            Arrays.fill(frames.starts(), row, peerEnds[row], start);
            Arrays.fill(frames.ends(), row, peerEnds[row], end);
        }
    }

    /** The first row from an edge on whose key is at least that at a place plus a step, which is not positive. */
    private int follow(long[] rows, int edge, int place, long step) {
        long code = rows[place * stride + extraAt - 1];
        long target = code + step > code ? Long.MIN_VALUE : code + step;
        int found = edge;
        while (found < place && (rows[found * stride] >= 0 || rows[found * stride + extraAt - 1] < target)) {
            found++;
        }
        return found;
    }

    /** Lanes for so many rows of the operands. */
    public Lane[] lanes(int count, Scratch scratch) {
        Lane[] lanes = new Lane[isWide.length];
        Arrays.setAll(lanes, operand -> Lane.borrow(scratch, count));
        return lanes;
    }

    /** Copies the operands of some places to lanes, from {@code at} on. */
    public void load(long[] rows, int from, int to, Lane[] into, int at) {
        for (int i = 0, word = 1; i < isWide.length; word += isWide[i++] ? 2 : 1) {
            long[] values = into[i].values();
            byte[] valid = into[i].valid();
            for (int place = from; place < to; place++) {
                values[at + place - from] = rows[place * stride + word];
                valid[at + place - from] = (byte) (rows[place * stride] >>> i & 1);
            }
            for (int place = from; isWide[i] && place < to; place++) {
                into[i].high()[at + place - from] = rows[place * stride + word + 1];
            }
        }
    }

    /** The first operand at a place, or 0 if that is null. */
    public long valueAt(long[] rows, int place) {
        return rows[place * stride + 1];
    }

    public byte validAt(long[] rows, int place) {
        return (byte) (rows[place * stride] & 1);
    }

    /** Where the caller's longs of a place start. */
    public int extraAt(int place) {
        return place * stride + extraAt;
    }
}
