package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.ordered.FrameRanking;
import dev.mullion.engine.order.BoundaryMask;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The functions that number rows. Each is a formula of a row's place, or its peers', in the partition. */
public record Ranking(Formula formula, long buckets) implements Kernel, Recurrence {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            of("row_number", Formula.ROW_NUMBER, ValueType.INT64, "1, 2, 3, 4: ties keep their input order."),
            of("rank", Formula.RANK, ValueType.INT64, "1, 2, 2, 4: peers share a rank, and a gap follows."),
            of("dense_rank", Formula.DENSE_RANK, ValueType.INT64, "1, 2, 2, 3: peers share a rank.")
                    .alias("rank_dense"),
            of(
                    "percent_rank",
                    Formula.PERCENT_RANK,
                    ValueType.FLOAT64,
                    "(rank - 1) / (rows - 1), and 0 for a single row."),
            of(
                    "cume_dist",
                    Formula.CUME_DIST,
                    ValueType.FLOAT64,
                    "The share of the partition's rows up to the last peer."),
            WindowFunction.of(
                    "ntile",
                    "buckets",
                    "int64",
                    "The row's bucket, from 1. Sizes differ by at most one, larger first.",
                    Ranking::bindNtile));

    /** Stands for the buckets if the operand has each row's number of them. */
    private static final long PER_ROW = 0;

    /** Which of the rankings it is. */
    public enum Formula {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        NTILE
    }

    private static WindowFunction of(String name, Formula formula, ValueType type, String summary) {
        return WindowFunction.of(
                name,
                "",
                type.toString(),
                summary,
                call -> call.hasOrder()
                        ? FrameRanking.bind(call, formula, type)
                        : call.evaluate(new Ranking(formula, 1), type));
    }

    private static BoundExpr bindNtile(CallSite call) {
        if (call.hasOrder()) {
            BoundExpr buckets =
                    call.isPerRow(0) ? call.integers(0, "buckets") : Constants.of(call.integer(0, "buckets", 1, 1));
            return FrameRanking.bind(call, Formula.NTILE, ValueType.INT64, buckets);
        }
        return call.isPerRow(0)
                ? call.evaluate(new Ranking(Formula.NTILE, PER_ROW), ValueType.INT64, call.integers(0, "buckets"))
                : call.evaluate(new Ranking(Formula.NTILE, call.integer(0, "buckets", 1, 1)), ValueType.INT64);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Arrays.fill(out.valid(), tile.from(), tile.to(), (byte) 1);
        long[] values = out.values();
        Summary carried = countsPeersBehind() ? tile.carried() : null;
        long before = carried == null ? 0 : carried.words()[0];
        for (int p = 0; p < tile.partitions(); p++) {
            int from = tile.from(p);
            int to = tile.to(p);
            long offset = tile.offset(p);
            switch (formula) {
                case ROW_NUMBER -> rowNumber(from, to, offset, values);
                case RANK, PERCENT_RANK -> rank(tile.marks(), from, to, offset, before, values);
                case DENSE_RANK -> denseRank(tile.marks(), from, to, before, values);
                case CUME_DIST -> cumeDist(tile.peerEnds(), from, to, offset, (double) tile.size(p), values);
                case NTILE -> {
                    if (buckets == PER_ROW) {
                        ntile(operands[0], from, to, offset, tile.size(p), out);
                    } else {
                        ntile(buckets, from, to, offset, tile.size(p), values);
                    }
                }
            }
        }
        if (countsPeersBehind()) {
            tile.carry(Summary.of(values[tile.to() - 1]));
        }
        for (int p = 0; formula == Formula.PERCENT_RANK && p < tile.partitions(); p++) {
            percentRank(tile.from(p), tile.to(p), (double) Math.max(1, tile.size(p) - 1), values);
        }
    }

    public boolean countsPeersOnce() {
        return formula == Formula.DENSE_RANK;
    }

    /** Whether a row's rank follows from that of the row before, which is carried from tile to tile. */
    private boolean countsPeersBehind() {
        return formula == Formula.RANK || formula == Formula.DENSE_RANK || formula == Formula.PERCENT_RANK;
    }

    private static void rowNumber(int from, int to, long offset, long[] values) {
        for (int i = from; i < to; i++) {
            values[i] = i + offset + 1;
        }
    }

    private static void rank(byte[] marks, int from, int to, long offset, long before, long[] values) {
        long rank = before;
        for (int i = from; i < to; i++) {
            rank += (i + offset + 1 - rank) & -(marks[i] & BoundaryMask.PEERS);
            values[i] = rank;
        }
    }

    private static void denseRank(byte[] marks, int from, int to, long before, long[] values) {
        long rank = before;
        for (int i = from; i < to; i++) {
            rank += marks[i] & BoundaryMask.PEERS;
            values[i] = rank;
        }
    }

    private static void percentRank(int from, int to, double whole, long[] ranks) {
        for (int i = from; i < to; i++) {
            ranks[i] = Lane.toBits(Lane.countAsDouble(ranks[i] - 1) / whole);
        }
    }

    private static void cumeDist(int[] peerEnds, int from, int to, long offset, double whole, long[] values) {
        for (int i = from; i < to; i++) {
            values[i] = Lane.toBits(Lane.countAsDouble(peerEnds[i] + offset) / whole);
        }
    }

    private static void ntile(Lane buckets, int from, int to, long offset, long size, Lane out) {
        for (int i = from; i < to; i++) {
            ntile(buckets, i, i + offset, size, out);
        }
    }

    /** Gives a row the bucket of a place, among as many buckets as the row asks for. */
    public static void ntile(Lane buckets, int row, long place, long size, Lane out) {
        long count = buckets.values()[row];
        if (buckets.valid()[row] == 0) {
            out.valid()[row] = 0;
        } else if (count < 1) {
            out.fail(row, "ntile needs buckets of at least 1, not " + count);
        } else {
            ntile(count, row, row + 1, place - row, size, out.values());
        }
    }

    private static void ntile(long buckets, int from, int to, long offset, long size, long[] values) {
        long small = size / buckets;
        long larger = size % buckets;
        long rowsInLarger = larger * (small + 1);
        for (int i = from; i < to; i++) {
            long place = i + offset;
            values[i] = 1 + (place < rowsInLarger ? place / (small + 1) : larger + (place - rowsInLarger) / small);
        }
    }

    @Override
    public Requirement requirement() {
        Requirement rowAlone = Requirement.of(FrameRule.rows(0, 0));
        Requirement rowBefore = Requirement.of(FrameRule.rows(-1, 0)).andPeers();
        return switch (formula) {
            case ROW_NUMBER -> rowAlone;
            case RANK, DENSE_RANK -> rowBefore;
            case PERCENT_RANK -> rowBefore.andSize();
            case CUME_DIST ->
                Requirement.of(FrameRule.between(FrameBound.CURRENT_ROW, FrameBound.PEERS))
                        .andSize();
            case NTILE -> rowAlone.andSize();
        };
    }

    @Override
    public String algorithm() {
        return requirement().needsPeers() ? "peer groups" : "row positions";
    }

    @Override
    public boolean mayGiveNull() {
        return buckets == PER_ROW;
    }

    @Override
    public Optional<Recurrence> recurrence() {
        return requirement().needsSize() ? Optional.empty() : Optional.of(this);
    }

    @Override
    public Optional<Increment> increment(List<ValueType> operands) {
        return formula == Formula.RANK || formula == Formula.DENSE_RANK
                ? Optional.of(new PeerRanks(countsPeersOnce()))
                : Kernel.super.increment(operands);
    }

    @Override
    public Summary start(int partitions) {
        return new Summary(partitions, 1);
    }

    @Override
    public void advance(Lane[] operands, int[] partitions, int rows, Summary summary, Lane out, Scratch scratch) {
        long[] counts = summary.words();
        long[] values = out.values();
        for (int i = 0; i < rows; i++) {
            values[i] = ++counts[partitions[i]];
        }
        Arrays.fill(out.valid(), 0, rows, (byte) 1);
    }
}
