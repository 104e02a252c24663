package dev.mullion.engine.function.ordered;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.SetKernel;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import java.util.List;
import java.util.Objects;

/**
 * A {@link SetKernel} with {@code DISTINCT}. One row stands for all with its value: it enters with the first of them, and
 * leaves with the last.
 */
public record DistinctSet(SetKernel kernel, RowSequence sequence, boolean givesLists) implements Kernel {
    /** The operand with one zero and one NaN, so that it does not matter which row stands for a value. */
    public static BoundExpr canonical(BoundExpr operand) {
        if (operand.kind() != Kind.FLOAT) {
            return operand;
        }
        return Kernels.strict("canonical", ValueType.FLOAT64, List.of(operand), (in, rows, out) -> {
            for (int i = 0; i < rows; i++) {
                out.values()[i] = Double.doubleToLongBits(Lane.toDouble(in[0].values()[i]) + 0.0);
            }
        });
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        SortedRows sorted = Objects.requireNonNull(sequence.distinct()).sort(tile, operands);
        byte[] kept = operands[sequence.mask()].valid();
        int[] standIns = tile.scratch().ints(tile.rows());
        for (int row = 0; row < tile.rows(); row++) {
            standIns[row] = kept[row] == 0 ? -1 : sorted.rows()[sorted.firstTies()[row]];
        }
        Frames frames = tile.frames(kernel.frame(), operands);
        kernel.follow(FrameChanges.ofStandIns(standIns, frames, tile), tile, operands, out);
    }

    @Override
    public Requirement requirement() {
        return givesLists ? sequence.requirementOfLists(kernel.frame()) : sequence.requirement(kernel.frame());
    }

    @Override
    public String algorithm() {
        return "sliding counts, then " + kernel.algorithm();
    }

    @Override
    public int scratchPerRow() {
        return kernel.scratchPerRow() + 8 * Integer.BYTES;
    }

    @Override
    public boolean mayGiveNull() {
        return kernel.mayGiveNull();
    }
}
