package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.order.Marks;
import java.util.Arrays;
import java.util.List;

/** The functions that number rows. Each is a formula of a row's place, or its peers', in the partition. */
record Ranking(Formula formula, long buckets) implements Kernel {
    static final List<WindowFunction> FUNCTIONS = List.of(
            of("row_number", Formula.ROW_NUMBER, ValueType.INT64, "1, 2, 3, 4: ties keep their input order."),
            of("rank", Formula.RANK, ValueType.INT64, "1, 2, 2, 4: peers share a rank, and a gap follows."),
            of("dense_rank", Formula.DENSE_RANK, ValueType.INT64, "1, 2, 2, 3: peers share a rank."),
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
                    call -> call.evaluate(
                            new Ranking(Formula.NTILE, call.integer(0, "buckets", 1, 1)), ValueType.INT64)));

    enum Formula {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        NTILE
    }

    private static WindowFunction of(String name, Formula formula, ValueType type, String summary) {
        return WindowFunction.of(
                name, "", type.toString(), summary, call -> call.evaluate(new Ranking(formula, 1), type));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Arrays.fill(out.valid(), 0, tile.rows(), (byte) 1);
        long[] values = out.values();
        int[] starts = tile.partitionStarts();
        for (int p = 0; p < tile.partitions(); p++) {
            int from = starts[p];
            int to = starts[p + 1];
            long origin = (long) from - tile.rowsBefore();
            int size = to - from + tile.rowsOutside();
            switch (formula) {
                case ROW_NUMBER -> rowNumber(from, to, origin, values);
                case RANK -> rank(tile.peerStarts(), from, to, origin, values);
                case DENSE_RANK -> denseRank(tile, Math.max(from, tile.from()), Math.min(to, tile.to()), values);
                case PERCENT_RANK -> share(tile.peerStarts(), from, to, origin, Math.max(1, size - 1), values);
                case CUME_DIST -> share(tile.peerEnds(), from, to, origin, size, values);
                case NTILE -> ntile(from, to, origin, size, values);
            }
        }
    }

    private static void rowNumber(int from, int to, long origin, long[] values) {
        for (int i = from; i < to; i++) {
            values[i] = i - origin + 1;
        }
    }

    private static void rank(int[] peerStarts, int from, int to, long origin, long[] values) {
        for (int i = from; i < to; i++) {
            values[i] = peerStarts[i] - origin + 1;
        }
    }

    private static void denseRank(Tile tile, int from, int to, long[] values) {
        byte[] marks = tile.marks();
        long[] carried = tile.carried();
        long rank = carried == null ? 0 : carried[0];
        for (int i = from; i < to; i++) {
            rank += marks[i] & Marks.PEERS;
            values[i] = rank;
        }
        tile.carry(rank);
    }

    private static void share(int[] places, int from, int to, long origin, double whole, long[] values) {
        for (int i = from; i < to; i++) {
            values[i] = Lane.toBits((places[i] - origin) / whole);
        }
    }

    private void ntile(int from, int to, long origin, int size, long[] values) {
        long small = size / buckets;
        long larger = size % buckets;
        long rowsInLarger = larger * (small + 1);
        for (int i = from; i < to; i++) {
            long place = i - origin;
            values[i] = 1 + (place < rowsInLarger ? place / (small + 1) : larger + (place - rowsInLarger) / small);
        }
    }

    @Override
    public Reach reach() {
        return formula == Formula.ROW_NUMBER || formula == Formula.NTILE ? Reach.ROW : Reach.PEERS;
    }

    @Override
    public String algorithm() {
        return reach().peers() ? "peer groups" : "row positions";
    }

    @Override
    public boolean mayGiveNull() {
        return false;
    }
}
