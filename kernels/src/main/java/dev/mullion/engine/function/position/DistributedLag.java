package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * A weighted total of a row's value and those just before it, at a step for each weight. Nulls and rows outside the
 * partition add nothing, and a null row gives null.
 *
 * @param weights that of the row itself, of the row before, and so on
 */
public record DistributedLag(List<Double> weights) implements Kernel {
    public static final List<WindowFunction> FUNCTIONS =
            List.of(WindowFunction.of("distributed_lag", "x, weights", "float64", "", DistributedLag::bind));

    private static BoundExpr bind(CallSite call) {
        List<Double> weights = new ArrayList<>();
        for (BoundExpr element : Lists.elementsOf(call.stored(1)).orElse(List.of())) {
            weights.add(Constants.valueOf(element) instanceof Number number ? number.doubleValue() : Double.NaN);
        }
        if (weights.isEmpty() || !weights.stream().allMatch(Double::isFinite)) {
            throw call.refusal("needs a list of constant numbers as its weights");
        }
        return call.evaluate(new DistributedLag(List.copyOf(weights)), ValueType.FLOAT64, call.float64(0));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        double[] factors = weights.stream().mapToDouble(Double::doubleValue).toArray();
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        for (int p = 0; p < tile.partitions(); p++) {
            int start = tile.partitionStarts()[p];
            for (int i = tile.from(p), to = tile.to(p); i < to; i++) {
                double total = 0;
                for (int lag = 0, lags = Math.min(factors.length, i - start + 1); lag < lags; lag++) {
                    total += factors[lag] * Lane.toDouble(values[i - lag] & -valid[i - lag]);
                }
                out.setDouble(i, valid[i] != 0, total);
            }
        }
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(FrameRule.rows(1 - weights.size(), 0));
    }

    @Override
    public String algorithm() {
        return "convolution";
    }
}
