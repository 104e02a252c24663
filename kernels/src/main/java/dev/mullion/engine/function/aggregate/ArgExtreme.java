package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.ordered.OrderedPick;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import java.util.ArrayList;
import java.util.List;

/**
 * The value on the row with the least or greatest key, the earliest on a tie. The operands are the value and the key,
 * and a state is a count, the two halves of the key's code, and the two halves of the value.
 */
public record ArgExtreme(Kind keyKind, boolean greatest, boolean wide) implements StepwiseAccumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                            "arg_min",
                            "x, key",
                            "that of x",
                            "x on the row with the least key, the earliest on a tie.",
                            call -> bind(call, 1, false))
                    .alias("min_by", "argmin"),
            WindowFunction.of(
                            "arg_max",
                            "x, key",
                            "that of x",
                            "x on the row with the greatest key, the earliest on a tie.",
                            call -> bind(call, 1, true))
                    .alias("max_by", "argmax"));

    /** Picks the call's first argument by the one at {@code keyIndex}. */
    static BoundExpr bind(CallSite call, int keyIndex, boolean greatest) {
        BoundExpr key = call.comparable(keyIndex);
        List<WindowKeys.Sort> ties = keyIndex == 0 ? List.of() : call.order();
        if (call.minCount() <= 1) {
            call.ignoreDistinct();
            if (!ties.isEmpty()) {
                List<WindowKeys.Sort> order = new ArrayList<>(ties);
                order.add(0, new WindowKeys.Sort(key, greatest, false));
                BoundExpr lacksKey = Scalars.apply("is_null", key);
                BoundExpr both = Scalars.apply("case", lacksKey, Constants.of(null), Picks.movable(call.stored(0)));
                return OrderedPick.bind(
                        call, call.stored(0), call.aggregated(both), order, OrderedPick.Origin.FIRST, Constants.of(1L));
            }
        }
        return Picks.bind(
                call.stored(0),
                moved -> call.aggregate(
                        ties,
                        new ArgExtreme(key.kind(), greatest, moved.kind() == Kind.DECIMAL),
                        moved.type(),
                        moved,
                        key));
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public int width() {
        return 5;
    }

    @Override
    public int arity() {
        return 2;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        states[target + 1] = keyKind == Kind.DECIMAL ? operands[1].high()[row] : 0;
        states[target + 2] = SortCode.of(keyKind, operands[1].values()[row]);
        states[target + 3] = wide ? operands[0].high()[row] : 0;
        states[target + 4] = operands[0].values()[row];
    }

    @Override
    public void merge(long[] states, int a, int b, int target) {
        int winner = beats(states, b, a) ? b : a;
        for (int w = 1; w < width(); w++) {
            states[target + w] = states[winner + w];
        }
    }

    /** The winner so far, and enough other rows to reach the minimum count. */
    @Override
    public Requirement.History history(long minCount) {
        return (Requirement.Sample) (tile, operands, end, chosen) -> {
            long[] states = new long[2 * width()];
            int winner = -1;
            long count = 0;
            for (int row = 0; row < end; row++) {
                if ((operands[0].valid()[row] & operands[1].valid()[row]) != 0) {
                    chosen[row] |= ++count <= minCount;
                    lift(operands, row, states, width());
                    if (winner < 0 || beats(states, width(), 0)) {
                        winner = row;
                        lift(operands, row, states, 0);
                    }
                }
            }
            if (winner >= 0) {
                chosen[winner] = true;
            }
        };
    }

    private boolean beats(long[] states, int challenger, int holder) {
        int word = states[holder + 1] == states[challenger + 1] ? 2 : 1;
        long key = states[challenger + word];
        return greatest ? key > states[holder + word] : key < states[holder + word];
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        out.values()[row] = states[state + 4];
        if (wide) {
            out.high()[row] = states[state + 3];
        }
    }
}
