package dev.mullion.engine.window;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.model.tree.Limits;
import java.util.Arrays;
import java.util.List;

/**
 * The rows of a partition that results still depend on, as the inputs of a {@link WindowProgram}: first some that were
 * sampled from further back, and then all rows up to the latest.
 */
final class KeptRows {
    private final List<BoundExpr> inputs;
    private final Lane[] lanes;
    private final int[] sampledPositions;
    private byte[] marks = {};
    private int count;

    /** Starts without rows. The first to be added are the sampled ones, which have these positions. */
    KeptRows(List<BoundExpr> inputs, int[] sampledPositions) {
        this.inputs = inputs;
        this.sampledPositions = sampledPositions;
        lanes = new Lane[inputs.size()];
        Arrays.setAll(lanes, input -> new Lane());
    }

    int count() {
        return count;
    }

    int sampled() {
        return sampledPositions.length;
    }

    /**
     * The position of a row of a tile that starts with these rows, where the row {@code latest} has the position given.
     */
    int position(int row, int latest, int latestPosition) {
        return row < sampled() ? sampledPositions[row] : latestPosition - (latest - row);
    }

    /** Appends some rows of a tile. */
    void add(Lane[] source, byte[] sourceMarks, int from, int rows) {
        int total = Limits.checkRows((long) count + rows);
        for (int input = 0; input < lanes.length; input++) {
            lanes[input].grow(total).copy(count, rows, source[input], from, isWide(input));
        }
        if (marks.length < total) {
            marks = Arrays.copyOf(marks, Scratch.roomFor(Math.max(total, count * 3L / 2)));
        }
        System.arraycopy(sourceMarks, from, marks, count, rows);
        count = total;
    }

    /** Starts a tile's lanes and marks with these rows. The rows that its lanes have from {@code at} on come next. */
    void prependTo(Lane[] target, byte[] targetMarks, int at, int rows) {
        for (int input = 0; input < lanes.length; input++) {
            if (at != count) {
                target[input].grow(count + rows).copy(count, rows, target[input], at, isWide(input));
            }
            target[input].copy(0, count, lanes[input], 0, isWide(input));
        }
        System.arraycopy(marks, 0, targetMarks, 0, count);
    }

    private boolean isWide(int input) {
        return inputs.get(input).kind() == Kind.DECIMAL;
    }
}
