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
 * The rows of a frame that trails the current row, kept for each partition in a ring. A ring is only ever written where
 * the summary that was copied has nothing in use, so a copy of a summary's longs is a copy of the queue.
 *
 * <p>A place is a row's number, which wraps around in a ring of a power of two rows. A row is a long of validity bits, its
 * operands' values, its sort key's code if the frame reads that, and some longs that are the caller's.
 */
public final class FrameQueue {
    /** The longs of a partition in a summary of queues: four places, and the rows that its ring has room for. */
    public static final int WIDTH = 5;

    /** The first row of the last frame. */
    public static final int START = 0;

    /** The row after that frame. */
    public static final int END = 1;

    /** The row after those whose extra longs are in use. */
    public static final int PIVOT = 2;

    private static final int SIZE = 3;
    private static final int CAPACITY = 4;
    private static final int WORDS_PER_CACHE_LINE = 8;
    private static final int FETCHED_WORDS = 16 * WORDS_PER_CACHE_LINE;
    private static final int MOST_ROOM_PER_ROW = 16;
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

    /** The frame of each row to be computed, as places in its partition's ring. */
    public FrameRanges append(PartitionRuns runs, Lane[] operands, Summary queues, Scratch scratch) {
        FrameRanges frames = new FrameRanges(scratch.ints(runs.rows()), scratch.ints(runs.rows()));
        int[] peerEnds = range == null ? frames.ends() : runs.peerEnds(scratch);
        long[] places = queues.words();
        fetch(runs, queues, scratch);
        for (int p = 0; p < runs.partitions(); p++) {
            int from = runs.starts()[p];
            int to = runs.starts()[p + 1];
            if (from < to) {
                makeRoom(queues, p, to - from);
                Ring ring = ringOf(queues, p);
                int shift = (int) places[WIDTH * p + SIZE] - from;
                store(operands, from, to, ring, shift);
                if (range == null) {
                    locateRows(from, to, shift, (int) places[WIDTH * p + START], frames);
                } else {
                    locateKeys(ring, from, to, shift, peerEnds, places, WIDTH * p, frames);
                }
                places[WIDTH * p + SIZE] = to + (long) shift;
            }
        }
        return frames;
    }

    /** One partition's rows. */
    public record Ring(long[] words, int mask, int stride, int extra) {
        int at(int place) {
            return (place & mask) * stride;
        }

        /** The first operand at a place, or 0 if that is null. */
        public long valueAt(int place) {
            return words[at(place) + 1];
        }

        public byte validAt(int place) {
            return (byte) (words[at(place)] & 1);
        }

        /** Where the caller's longs of a place start. */
        public int extraAt(int place) {
            return at(place) + extra;
        }

        boolean hasKey(int place) {
            return words[at(place)] < 0;
        }

        long codeAt(int place) {
            return words[at(place) + extra - 1];
        }
    }

    public Ring ringOf(Summary queues, int partition) {
        long[] words = queues.object(partition) instanceof long[] found ? found : NO_ROWS;
        return new Ring(words, (int) queues.words()[WIDTH * partition + CAPACITY] - 1, stride, extraAt);
    }

    /**
     * Reads both ends of every ring, and keeps the sum so that the compiler keeps the reads. They do not wait for each
     * other, so their cache misses overlap.
     */
    private void fetch(PartitionRuns runs, Summary queues, Scratch scratch) {
        long[] places = queues.words();
        long sum = 0;
        for (int p = 0; p < runs.partitions(); p++) {
            sum += queues.object(p) instanceof long[] words ? words.length : 0;
        }
        for (int p = 0; p < runs.partitions(); p++) {
            if (queues.object(p) instanceof long[] words && words.length > 0) {
                int mask = (int) places[WIDTH * p + CAPACITY] - 1;
                int reach = Math.min(FETCHED_WORDS, (runs.starts()[p + 1] - runs.starts()[p]) * stride);
                int oldest = ((int) places[WIDTH * p + START] & mask) * stride;
                int newest = ((int) places[WIDTH * p + SIZE] & mask) * stride;
                for (int word = 0; word < reach; word += WORDS_PER_CACHE_LINE) {
                    sum += words[Math.min(words.length - 1, oldest + word)]
                            + words[Math.min(words.length - 1, newest + word)];
                }
            }
        }
        scratch.longs(1)[0] = sum;
    }

    private void makeRoom(Summary queues, int partition, int more) {
        long[] places = queues.words();
        int state = WIDTH * partition;
        long needed = places[state + SIZE] - places[state + START] + more;
        long capacity = places[state + CAPACITY];
        if (needed > capacity || needed < capacity / MOST_ROOM_PER_ROW) {
            moveTo(queues, partition, needed);
        } else if (places[state + START] >= capacity) {
            renumber(places, state, places[state + START] & -capacity);
        }
    }

    private static void renumber(long[] places, int state, long first) {
        for (int place = START; place <= SIZE; place++) {
            places[state + place] = Math.max(0, places[state + place] - first);
        }
    }

    /**
     * A partition's queue as a checkpoint has it, which knows of no ring: the places {@link #END} and {@link #PIVOT},
     * counted from the first row, and just the rows. Extra longs that are not in use are zeros.
     */
    public Summary toStored(Summary queues, int partition) {
        long[] places = queues.words();
        int state = WIDTH * partition;
        moveTo(queues, partition, places[state + SIZE] - places[state + START]);
        Ring ring = ringOf(queues, partition);
        for (int place = (int) places[state + PIVOT]; place < places[state + SIZE]; place++) {
            Arrays.fill(ring.words, ring.extraAt(place), ring.at(place) + stride, 0);
        }
        Summary stored = Summary.of(places[state + END], places[state + PIVOT]);
        stored.setObject(0, Arrays.copyOf(ring.words, (int) places[state + SIZE] * stride));
        return stored;
    }

    /** The queue of one partition, from what {@link #toStored} gave. */
    public Summary fromStored(Summary stored) {
        Summary queues = Summary.of(new long[WIDTH]);
        if (stored.object(0) instanceof long[] rows) {
            moveTo(queues, 0, rows.length / stride);
            System.arraycopy(rows, 0, ringOf(queues, 0).words, 0, rows.length);
            queues.words()[END] = stored.words()[0];
            queues.words()[PIVOT] = stored.words()[1];
            queues.words()[SIZE] = rows.length / stride;
        }
        return queues;
    }

    private void moveTo(Summary queues, int partition, long rows) {
        long[] places = queues.words();
        int state = WIDTH * partition;
        long capacity = rows <= 1 ? rows : 2 * Long.highestOneBit(rows - 1);
        long[] moved = new long[(int) Math.min(Scratch.roomFor(capacity * stride), capacity * stride)];
        Ring ring = ringOf(queues, partition);
        int used = (int) (places[state + SIZE] - places[state + START]) * stride;
        int first = used == 0 ? 0 : ring.at((int) places[state + START]);
        int beforeEdge = Math.min(used, ring.words.length - first);
        System.arraycopy(ring.words, first, moved, 0, beforeEdge);
        System.arraycopy(ring.words, 0, moved, beforeEdge, used - beforeEdge);
        renumber(places, state, places[state + START]);
        places[state + CAPACITY] = capacity;
        queues.setObject(partition, moved);
    }

    private void store(Lane[] operands, int from, int to, Ring ring, int shift) {
        long[] words = ring.words;
        for (int i = 0, word = 1; i < isWide.length; word += isWide[i++] ? 2 : 1) {
            long[] values = operands[i].values();
            byte[] valid = operands[i].valid();
            for (int row = from; row < to; row++) {
                int at = ring.at(row + shift);
                words[at] = (i == 0 ? 0 : words[at]) | (long) valid[row] << i;
                words[at + word] = values[row] & -valid[row];
            }
            for (int row = from; isWide[i] && row < to; row++) {
                words[ring.at(row + shift) + word + 1] = operands[i].high()[row] & -valid[row];
            }
        }
        for (int row = from; range != null && row < to; row++) {
            Lane key = operands[isWide.length];
            long valid = key.valid()[row];
            long code = SortCode.of(range.type().kind(), key.values()[row]) ^ (range.descending() ? -1 : 0);
            words[ring.at(row + shift)] |= HAS_KEY & -valid;
            words[ring.extraAt(row + shift) - 1] = code & -valid;
        }
    }

    private void locateRows(int from, int to, int shift, int first, FrameRanges frames) {
        for (int row = from; row < to; row++) {
            frames.starts()[row] = (int) Math.max(first, row + shift + toStart);
            frames.ends()[row] = (int) Math.max(frames.starts()[row], row + shift + toEnd);
        }
    }

    private void locateKeys(
            Ring ring, int from, int to, int shift, int[] peerEnds, long[] places, int state, FrameRanges frames) {
        int start = (int) places[state + START];
        int end = (int) places[state + END];
        for (int row = from; row < to; row = peerEnds[row]) {
            int place = row + shift;
            boolean hasKey = ring.hasKey(place);
            start = hasKey ? follow(ring, start, place, toStart) : place;
            end = hasKey && toEnd <= 0 ? follow(ring, Math.max(start, end), place, toEnd) : peerEnds[row] + shift;
            Arrays.fill(frames.starts(), row, peerEnds[row], start);
            Arrays.fill(frames.ends(), row, peerEnds[row], end);
        }
    }

    /** The first row from an edge on whose key is at least that at a place plus a step, which is not positive. */
    private static int follow(Ring ring, int edge, int place, long step) {
        long code = ring.codeAt(place);
        long target = code + step > code ? Long.MIN_VALUE : code + step;
        int found = edge;
        while (found < place && (!ring.hasKey(found) || ring.codeAt(found) < target)) {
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
    public void load(Ring ring, int from, int to, Lane[] into, int at) {
        for (int i = 0, word = 1; i < isWide.length; word += isWide[i++] ? 2 : 1) {
            long[] values = into[i].values();
            byte[] valid = into[i].valid();
            for (int place = from; place < to; place++) {
                values[at + place - from] = ring.words[ring.at(place) + word];
                valid[at + place - from] = (byte) (ring.words[ring.at(place)] >>> i & 1);
            }
            for (int place = from; isWide[i] && place < to; place++) {
                into[i].high()[at + place - from] = ring.words[ring.at(place) + word + 1];
            }
        }
    }
}
