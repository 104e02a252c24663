package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.PerRowBound;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.ValidRows;
import org.jspecify.annotations.Nullable;

/**
 * {@code lag} and {@code lead} by an offset that each row brings along, as the last operand. A negative one goes the other
 * way, and a null one gives null. The operands before it are those of a {@link Shift}.
 *
 * @param direction -1 for {@code lag}, 1 for {@code lead}
 */
record PerRowShift(int direction, boolean skipsNulls, boolean wide) implements Kernel {
    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Lane offsets = operands[operands.length - 1];
        ValidRows values = skipsNulls ? ValidRows.of(operands[0], tile) : null;
        int[] picks = tile.scratch().ints(tile.rows());
        for (int p = 0; p < tile.partitions(); p++) {
            int start = tile.partitionStarts()[p];
            int end = tile.partitionStarts()[p + 1];
            for (int i = tile.from(p), to = tile.to(p); i < to; i++) {
                long steps = (long) direction * Shift.saturate(offsets.values()[i]);
                picks[i] = offsets.valid()[i] == 0 ? Picks.NONE : pick(i, steps, start, end, values);
            }
        }
        Picks.copy(picks, tile, operands[0], wide, out);
        for (int i = tile.from(); operands.length > 2 && i < tile.to(); i++) {
            if (picks[i] == Picks.NONE && offsets.valid()[i] != 0) {
                out.copy(i, 1, operands[1], i, wide);
            }
        }
    }

    private static int pick(int row, long steps, int start, int end, @Nullable ValidRows values) {
        if (values == null || steps == 0) {
            return row + steps >= start && row + steps < end ? (int) (row + steps) : Picks.NONE;
        }
        int[] before = values.before();
        long index = steps + (steps < 0 ? before[row] : before[row + 1] - 1);
        return index >= before[start] && index < before[end] ? values.rows()[(int) index] : Picks.NONE;
    }

    @Override
    public Requirement requirement() {
        PerRowBound bound = PerRowBound.eitherWay(direction);
        return Requirement.of(skipsNulls ? FrameRule.PARTITION : FrameRule.between(bound, bound));
    }

    @Override
    public String algorithm() {
        return "row positions";
    }
}
