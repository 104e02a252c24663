package dev.mullion.engine.frame;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.order.Marks;
import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.runtime.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel knows of the sorted rows before it, numbered from 0: where partitions and peer groups start, and where
 * frames lie. Each is worked out when first asked for. A worker keeps one tile and moves it from slice to slice.
 */
public final class Tile {
    private final Ordering ordering;
    private final Relay relay;
    private final Scratch sliceScratch = new Scratch();
    private final Scratch frameScratch = new Scratch();
    private final Scratch kernelScratch = new Scratch();

    private Slice slice = Slice.whole(0, 0);
    private int call;
    private int partitions;
    private int[] partitionStarts = {};
    private byte @Nullable [] marks;
    private int @Nullable [] peerStarts;
    private int @Nullable [] peerEnds;
    private @Nullable Frames frames;

    public Tile(Ordering ordering, Relay relay) {
        this.ordering = ordering;
        this.relay = relay;
    }

    public void moveTo(Slice slice) {
        this.slice = slice;
        call = 0;
        marks = null;
        peerStarts = null;
        peerEnds = null;
        frames = null;
        sliceScratch.release(Scratch.EMPTY);
        boolean isPiece = slice.outerFrom() < slice.from() || slice.to() < slice.outerTo();
        partitionStarts = sliceScratch.ints(isPiece ? 2 : rows() + 1L);
        partitions = 0;
        for (int at = slice.loadFrom(); at < slice.loadTo(); at = ordering.nextPartition(at + 1, slice.loadTo())) {
            partitionStarts[partitions++] = at - slice.loadFrom();
        }
        partitionStarts[partitions] = rows();
    }

    /** Begins the evaluation of another function, and takes back what the last one borrowed. */
    public void nextCall() {
        call++;
        kernelScratch.release(Scratch.EMPTY);
    }

    /** Arrays for the function that is being evaluated. */
    public Scratch scratch() {
        return kernelScratch;
    }

    public int rows() {
        return slice.loadTo() - slice.loadFrom();
    }

    public int partitions() {
        return partitions;
    }

    /** The first row of each partition, and then the number of rows. */
    public int[] partitionStarts() {
        return partitionStarts;
    }

    /** The first row whose result counts. It is 0 unless the tile is a piece of one large partition. */
    public int from() {
        return slice.from() - slice.loadFrom();
    }

    /** The end of the rows whose results count. */
    public int to() {
        return slice.to() - slice.loadFrom();
    }

    /** How many rows of the partition lie before this piece of it. */
    public int rowsBefore() {
        return slice.loadFrom() - slice.outerFrom();
    }

    /** How many rows of the partition lie outside this piece of it. */
    public int rowsOutside() {
        return slice.outerTo() - slice.outerFrom() - rows();
    }

    /** What this function handed on from the rows before {@link #from}; null if the partition has none. */
    public long @Nullable [] carried() {
        return slice.from() == slice.outerFrom() ? null : relay.await(slice.from(), call);
    }

    /** Hands on the function's state after the rows up to {@link #to}. A function that calls {@link #carried} must. */
    public void carry(long... state) {
        if (slice.to() < slice.outerTo()) {
            relay.hand(slice.to(), call, state);
        }
    }

    /** The {@link Marks} of the rows. Like all that concerns peers, it needs a {@link Reach} with peers. */
    public byte[] marks() {
        if (marks == null) {
            marks = sliceScratch.bytes(rows());
            ordering.readMarks(slice.loadFrom(), rows(), marks);
            marks[0] |= Marks.PEERS;
        }
        return marks;
    }

    /** For each row, its first peer. */
    public int[] peerStarts() {
        if (peerStarts == null) {
            byte[] marked = marks();
            int[] starts = sliceScratch.ints(rows());
            for (int i = 0, rows = rows(), start = 0; i < rows; i++) {
                start = Math.max(start, i & -(marked[i] & Marks.PEERS));
                starts[i] = start;
            }
            peerStarts = starts;
        }
        return peerStarts;
    }

    /** For each row, the row after its last peer. */
    public int[] peerEnds() {
        if (peerEnds == null) {
            byte[] marked = marks();
            int[] ends = sliceScratch.ints(rows());
            for (int end = rows(), i = end - 1; i >= 0; i--) {
                ends[i] = end;
                end += (i - end) & -(marked[i] & Marks.PEERS);
            }
            peerEnds = ends;
        }
        return peerEnds;
    }

    /** The rule without its widening, if the ordering has no peers to widen to. */
    public FrameRule simplest(FrameRule rule) {
        return rule.narrowsWithoutTies() && !ordering.hasTies() ? rule.withoutTies() : rule;
    }

    /** Whether a row in the range is a peer of the row before. */
    boolean hasTies(int from, int to) {
        return ordering.hasTies(slice.loadFrom() + from, slice.loadFrom() + to);
    }

    /**
     * The frame of each row. Functions that follow each other with the same rule share the result.
     *
     * @param operands the function's operands, whose last is the sort key if the rule {@link FrameRule#readsKey}
     */
    public Frames frames(FrameRule written, Lane[] operands) {
        FrameRule rule = simplest(written);
        if (frames == null || !frames.rule().equals(rule)) {
            frameScratch.release(Scratch.EMPTY);
            frames = new Frames(rule, this, rule.readsKey() ? operands[operands.length - 1] : null, frameScratch);
        }
        return frames;
    }
}
