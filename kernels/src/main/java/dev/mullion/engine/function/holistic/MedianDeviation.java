package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.SetKernel;
import dev.mullion.engine.function.TimePoints;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.cast.Casts;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.TimeUnit;

/**
 * {@code mad}. The values nearest the median are a run of the frame's sorted values, found by a search that starts
 * where the last one ended. A Fenwick tree over the places finds the nth value.
 */
public record MedianDeviation(FrameRule frame, long minCount) implements SetKernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(WindowFunction.of(
            "mad", "x", "float64, or a duration", "The median distance from the median.", MedianDeviation::bind));

    private static BoundExpr bind(CallSite call) {
        Kernel kernel = new MedianDeviation(call.frame(), call.minCount());
        if (!TimePoints.areGiven(call)) {
            return call.onFrames(kernel, ValueType.FLOAT64, call.float64(0));
        }
        BoundExpr micros = Casts.relabel(TimePoints.inMicroseconds(call.argument(0)), ValueType.INT64);
        BoundExpr distance = call.onFrames(kernel, ValueType.FLOAT64, Casts.toFloat64(micros));
        return Casts.relabel(
                Casts.to(Scalars.apply("round", distance), ValueType.INT64), ValueType.duration(TimeUnit.MICROSECOND));
    }

    @Override
    public void follow(FrameChanges changes, Tile tile, Lane[] operands, Lane out) {
        SortedValues sorted = SortedValues.of(operands[0], Kind.FLOAT, tile);
        int[] places = sorted.places(tile);
        Members members = new Members(sorted, operands[0], tile.scratch());
        double result = 0;
        for (int i = tile.from(); i < tile.to(); i++) {
            int at = changes.start(i);
            boolean changed = at < changes.end(i);
            for (; at < changes.end(i); at++) {
                int leaves = changes.rows()[at] >> 31;
                members.change(places[changes.rows()[at] ^ leaves], leaves | 1);
            }
            result = changed && members.size > 0 ? members.deviation() : result;
            out.setDouble(i, members.size > 0 && members.size >= minCount, result);
        }
    }

    private static final class Members {
        private final long[] values;
        private final int[] tree;
        private final int capacity;
        private int size;
        private int runStart;

        Members(SortedValues sorted, Lane lane, Scratch scratch) {
            values = scratch.longs(sorted.count());
            sorted.gather(lane.values(), values);
            capacity = Integer.highestOneBit(sorted.count()) * 2;
            tree = scratch.ints(2L * Integer.highestOneBit(sorted.count()));
            Arrays.fill(tree, 0, capacity, 0);
        }

        void change(int place, int by) {
            if (place != SortedValues.NONE) {
                size += by;
                for (int node = place + 1; node < capacity; node += node & -node) {
                    tree[node] += by;
                }
            }
        }

        private double nth(int index) {
            int place = 0;
            for (int step = capacity / 2, left = index; step > 0; step /= 2) {
                int passes = (tree[place + step] - left - 1) >> 31;
                left -= tree[place + step] & passes;
                place += step & passes;
            }
            return Lane.toDouble(values[place]);
        }

        double deviation() {
            double median = size % 2 == 1 ? nth(size / 2) : Quantile.between(nth(size / 2 - 1), nth(size / 2), 0.5);
            if (!Double.isFinite(median)) {
                return Double.NaN;
            }
            double upper = nthDistance(size / 2, median);
            return size % 2 == 1 ? upper : Quantile.between(nthDistance(size / 2 - 1, median), upper, 0.5);
        }

        /** Finds the first run of {@code index + 1} values that reaches at least as far above the median as below. */
        private double nthDistance(int index, double median) {
            int low = 0;
            int high = size - index;
            for (int probe = Math.min(runStart, high - 1), step = 1; low < high; step *= 2) {
                boolean reachesLess = nth(probe + index) - median < median - nth(probe);
                low = reachesLess ? probe + 1 : low;
                high = reachesLess ? high : probe;
                int next = reachesLess ? probe + step : probe - step;
                probe = step > 0 && next >= low && next < high ? next : (low + high) >>> 1;
            }
            runStart = low;
            double above = low < size - index ? Math.abs(nth(low + index) - median) : Double.NaN;
            double below = low > 0 ? Math.abs(median - nth(low - 1)) : Double.NaN;
            return Double.compare(above, below) < 0 ? above : below;
        }
    }

    @Override
    public String algorithm() {
        return "search in a Fenwick tree of ranks";
    }
}
