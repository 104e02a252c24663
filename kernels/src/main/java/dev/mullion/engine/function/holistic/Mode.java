package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.SetKernel;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.Arrays;
import java.util.List;

/** The commonest value. A tournament tree over the ids holds the best count, and with it the least id, at its root. */
public record Mode(FrameRule frame, Kind kind, Kind moved, long minCount) implements SetKernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(WindowFunction.of(
            "mode", "x", "that of x", "The commonest value, and the least of them on a tie.", Mode::bind));

    private static BoundExpr bind(CallSite call) {
        BoundExpr key = Quantiles.directed(call, call.identity(0));
        if (call.hasOrder()) {
            return Picks.bind(
                    call.stored(0),
                    moved -> call.onSequence(
                            sequence -> new OrderedMode(
                                    call.frame(), sequence, key.kind(), moved.kind() == Kind.DECIMAL, call.minCount()),
                            moved.type(),
                            call.aggregated(key),
                            call.order(),
                            call.isDistinct(),
                            key,
                            moved));
        }
        return Picks.bind(
                call.stored(0),
                moved -> call.onFrames(
                        new Mode(call.frame(), key.kind(), moved.kind(), call.minCount()), moved.type(), key, moved));
    }

    @Override
    public void follow(FrameChanges changes, Tile tile, Lane[] operands, Lane out) {
        SortedValues sorted = SortedValues.of(operands[0], kind, tile);
        int[] ids = sorted.ids(tile);
        int leaves = sorted.count();
        long[] tree = tile.scratch().longs(2L * leaves + 2);
        Arrays.fill(tree, 0, 2 * leaves + 2, 0);
        int[] latestRow = tile.scratch().ints(leaves);
        int[] picks = tile.scratch().ints(tile.rows());
        int size = 0;
        for (int i = tile.from(); i < tile.to(); i++) {
            for (int at = changes.start(i); at < changes.end(i); at++) {
                int change = changes.rows()[at];
                int id = ids[change < 0 ? ~change : change];
                if (id != SortedValues.NONE) {
                    size += change < 0 ? -1 : 1;
                    latestRow[id] = change < 0 ? latestRow[id] : change;
                    recount(tree, leaves + id, id, change < 0 ? -1 : 1);
                }
            }
            picks[i] = size > 0 && size >= minCount ? latestRow[winner(tree)] : Picks.NONE;
        }
        Picks.copy(picks, tile, operands[1], moved == Kind.DECIMAL, out);
        for (int i = tile.from(); moved == Kind.FLOAT && i < tile.to(); i++) {
            // Which of 0 and -0 entered last would depend on where the tile starts.
            out.values()[i] = Double.doubleToLongBits(Lane.toDouble(out.values()[i]) + 0.0);
        }
    }

    /** The least precedence among the leaves with the best count. */
    static int winner(long[] tree) {
        return Integer.MAX_VALUE - (int) tree[1];
    }

    static void recount(long[] tree, int leaf, int precedence, int by) {
        long best = ((tree[leaf] >>> 32) + by) << 32 | (Integer.MAX_VALUE - precedence);
        for (int node = leaf; node > 0 && tree[node] != best; node /= 2) {
            tree[node] = best;
            best = Math.max(best, tree[node ^ 1]);
        }
    }

    @Override
    public String algorithm() {
        return "tournament of counts";
    }
}
