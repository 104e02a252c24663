package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.order.BoundaryMask;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.runtime.Scratch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The sorted rows that a kernel is given, numbered from 0: either whole partitions, or a part of one large partition.
 *
 * <pre>
 * 0            first            from             to               rows
 * | sampled    | looked back to | to be computed | looked ahead to |
 * </pre>
 *
 * Whole partitions have only rows to be computed. A part holds what the {@link Requirement} of every call asks for. Its
 * sampled rows are a few from further back, in order but with gaps, and all rows from {@link #first} on are consecutive.
 * A worker keeps one tile and refills it.
 */
public final class Tile {
    /** How much work calls keep for each other: the frames and sums of a few, and in a large tile just the last. */
    private static final int MOST_SHARED = 8;

    private static final int MOST_ROWS_TO_SHARE = 1 << 18;

    private final Scratch peerScratch = new Scratch();
    private final Scratch sharedScratch = new Scratch();
    private final Map<Object, Object> shared = new HashMap<>();
    private final Scratch kernelScratch = new Scratch();
    private final LongSupplier headroom;
    private int partitions;
    private int[] partitionStarts = {0};
    private byte[] marks = {};
    private int first;
    private int from;
    private int to;
    private int keepFrom;
    private long rowsBefore;
    private long rowsOutside;
    private @Nullable Handoff<Summary> earlier;
    private @Nullable Handoff<Summary> later;
    private @Nullable Lane nextKey;
    private int @Nullable [] peerStarts;
    private int @Nullable [] peerEnds;

    /** @param headroom the bytes that a result for every row may still take */
    public Tile(LongSupplier headroom) {
        this.headroom = headroom;
    }

    /** Takes whole partitions. */
    public void hold(int[] starts, int count, byte[] peerMarks) {
        partitionStarts = starts;
        partitions = count;
        marks = peerMarks;
        first = 0;
        rowsBefore = 0;
        rowsOutside = 0;
        compute(0, rows(), rows());
        peerStarts = null;
        peerEnds = null;
        forgetShared();
        peerScratch.release(Scratch.EMPTY);
    }

    /**
     * Takes a part of a partition.
     *
     * @param done the number of the partition's rows before {@code from}
     * @param size the number of all its rows
     */
    public void holdPart(int rows, byte[] peerMarks, int first, int from, long done, long size) {
        hold(new int[] {0, rows}, 1, peerMarks);
        this.first = first;
        this.from = from;
        rowsBefore = done - from;
        rowsOutside = size - rows;
    }

    /** Says that no row to come is a peer of the last, and the least sort key that one can have; or with null nothing. */
    public void expect(@Nullable Lane leastKey) {
        nextKey = leastKey;
    }

    @Nullable
    Lane nextKey() {
        return nextKey;
    }

    /** Says which rows are to be computed, and from which row on the next part will hold them all. */
    public void compute(int from, int to, int keepFrom) {
        this.from = from;
        this.to = to;
        this.keepFrom = keepFrom;
    }

    /** Takes back what the last call borrowed, and connects the next to its summaries before and after this tile. */
    public void beginCall(@Nullable Handoff<Summary> before, @Nullable Handoff<Summary> after) {
        earlier = before;
        later = after;
        kernelScratch.release(Scratch.EMPTY);
        if (shared.size() > (rows() > MOST_ROWS_TO_SHARE ? 1 : MOST_SHARED)) {
            forgetShared();
        }
    }

    private void forgetShared() {
        shared.clear();
        sharedScratch.release(Scratch.EMPTY);
    }

    /** Work that calls on these rows share if they have the same key. It is valid until the next call begins. */
    public <T> T shared(Object key, Class<T> type, Function<Scratch, T> work) {
        return type.cast(shared.computeIfAbsent(key, absent -> work.apply(sharedScratch)));
    }

    /** Arrays for the call that is being evaluated. */
    public Scratch scratch() {
        return kernelScratch;
    }

    /** The bytes that results may still take. */
    public long headroom() {
        return headroom.getAsLong();
    }

    public int rows() {
        return partitionStarts[partitions];
    }

    public int partitions() {
        return partitions;
    }

    /** The first row of each partition, and then the number of rows. */
    public int[] partitionStarts() {
        return partitionStarts;
    }

    public int first() {
        return first;
    }

    public int from() {
        return from;
    }

    public int to() {
        return to;
    }

    /** The first row of a partition that is to be computed. */
    public int from(int partition) {
        return Math.max(from, partitionStarts[partition]);
    }

    public int to(int partition) {
        return Math.min(to, partitionStarts[partition + 1]);
    }

    /** The row that will be the next part's {@link #first}, as {@link #to} will be its {@link #from}. */
    public int keepFrom() {
        return keepFrom;
    }

    /** What makes a consecutive row's number its place in the partition, counted from 0. */
    public long offset(int partition) {
        return rowsBefore - partitionStarts[partition];
    }

    /** The number of all rows of a partition, for a call that {@link Requirement#needsSize}. */
    public long size(int partition) {
        return rowsOutside + partitionStarts[partition + 1] - partitionStarts[partition];
    }

    /** What this call carried on from the partition's previous part, if there was one. It may be asked for once. */
    public @Nullable Summary carried() {
        return earlier == null ? null : earlier.take();
    }

    /** Whether another part follows. */
    public boolean goesOn() {
        return later != null;
    }

    /**
     * Hands a summary to the next part. Another worker may be waiting for it, so a kernel does this as early as it can.
     */
    public void carry(Summary summary) {
        if (later != null) {
            later.give(summary);
        }
    }

    /**
     * The {@link BoundaryMask} of the rows. Like all that concerns peers, it is for calls that
     * {@link Requirement#needsPeers}.
     */
    public byte[] marks() {
        return marks;
    }

    /** A row's first peer among the consecutive rows. */
    int peerStart(int row) {
        int start = row;
        while (start > first && (marks[start] & BoundaryMask.PEERS) == 0) {
            start--;
        }
        return start;
    }

    /** For each row, its first peer. */
    public int[] peerStarts() {
        if (peerStarts == null) {
            byte[] marked = marks;
            int[] starts = peerScratch.ints(rows());
            for (int i = 0, rows = rows(), start = 0; i < rows; i++) {
                start = Math.max(start, i & -(marked[i] & BoundaryMask.PEERS));
                starts[i] = start;
            }
            peerStarts = starts;
        }
        return peerStarts;
    }

    /** For each row, the row after its last peer. */
    public int[] peerEnds() {
        if (peerEnds == null) {
            byte[] marked = marks;
            int[] ends = peerScratch.ints(rows());
            for (int end = rows(), i = end - 1; i >= 0; i--) {
                ends[i] = end;
                end += (i - end) & -(marked[i] & BoundaryMask.PEERS);
            }
            peerEnds = ends;
        }
        return peerEnds;
    }

    /** The rule in rows alone, if it counts rows or peers and no row here has a peer. */
    public FrameRule simplest(FrameRule rule) {
        if (!rule.readsPeers()) {
            return rule;
        }
        int untied = BoundaryMask.PEERS;
        for (int i = 0, rows = rows(); i < rows; i++) {
            untied &= marks[i];
        }
        return untied == 0 ? rule : rule.withoutTies();
    }

    /**
     * The frame of each row. Calls with the same rule and offsets share the result.
     *
     * @param operands the call's operands, which end with what the rule reads
     */
    public Frames frames(FrameRule rule, Lane[] operands) {
        List<Object> key = new ArrayList<>(List.of(rule));
        for (PerRowBound bound : rule.perRowBounds()) {
            Lane offsets = operands[bound.operand(operands.length)];
            key.addAll(List.of(offsets, offsets.version()));
        }
        return shared(key, Frames.class, scratch -> new Frames(rule, this, operands, scratch));
    }
}
