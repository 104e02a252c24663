package dev.mullion.engine.function.ordered;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.position.Ranking;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A ranking with an order of its own, which places a row among those of its frame. The row need not be one of them.
 * The first operand of {@code ntile} is the number of buckets.
 */
public record FrameRanking(FrameRule frame, RowOrder order, Ranking.Formula formula) implements Kernel {
    public static BoundExpr bind(CallSite call, Ranking.Formula formula, ValueType type, BoundExpr... arguments) {
        if (formula == Ranking.Formula.DENSE_RANK) {
            throw call.refusal("cannot rank within a frame; use rank, or give the window no order and no frame");
        }
        List<BoundExpr> operands = new ArrayList<>(List.of(arguments));
        Kernel kernel = new FrameRanking(call.frame(), RowOrder.of(call.order(), operands), formula);
        return call.evaluateOnFrames(kernel, type, operands.toArray(BoundExpr[]::new));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        int from = tile.from();
        int to = tile.to();
        SortedRows sorted = order.sort(tile, operands);
        boolean breaksTies = formula == Ranking.Formula.ROW_NUMBER || formula == Ranking.Formula.NTILE;
        int[] places = WaveletSearch.withinPartitions(breaksTies ? sorted.places() : sorted.firstTies(), tile);
        WaveletSearch search = new WaveletSearch(places, null, tile.frames(frame, operands), tile);
        int[] sizes = search.sizes();
        for (int i = from; formula == Ranking.Formula.CUME_DIST && i < to; i++) {
            places[i]++;
        }
        int[] before = search.countBelow(places);
        long[] values = out.values();
        Arrays.fill(out.valid(), from, to, (byte) 1);
        for (int i = from; i < to; i++) {
            switch (formula) {
                case PERCENT_RANK -> values[i] = share(before[i], sizes[i] - 1);
                case CUME_DIST -> values[i] = share(before[i], sizes[i]);
                case NTILE -> {
                    int size = Math.max(1, sizes[i]);
                    Ranking.ntile(operands[0], i, Math.min(before[i], size - 1), size, out);
                }
                default -> values[i] = before[i] + 1L;
            }
        }
    }

    private static long share(int part, int whole) {
        return Lane.toBits(whole > 0 ? Lane.countAsDouble(part) / Lane.countAsDouble(whole) : 0);
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(frame);
    }

    @Override
    public String algorithm() {
        return "counting in a wavelet matrix";
    }

    @Override
    public int scratchPerRow() {
        return RowSequence.SCRATCH_PER_ROW;
    }

    @Override
    public boolean mayGiveNull() {
        return formula == Ranking.Formula.NTILE;
    }
}
