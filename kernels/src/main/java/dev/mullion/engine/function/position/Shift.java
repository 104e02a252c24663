package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.ordered.OrderedPick;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/**
 * {@code lag} and {@code lead}: the whole tile is copied over by the offset, and then each partition's edge is mended.
 * A second operand holds the values for rows whose offset leaves the partition.
 */
public record Shift(int offset, boolean wide) implements Kernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "lag",
                    "x, offset = 1, default = NULL",
                    "that of x",
                    "The value so many rows back, or the default outside the partition.",
                    call -> bind(call, -1)),
            WindowFunction.of(
                    "lead",
                    "x, offset = 1, default = NULL",
                    "that of x",
                    "The value so many rows ahead, or the default outside the partition.",
                    call -> bind(call, 1)));

    private static BoundExpr bind(CallSite call, int direction) {
        if (call.hasOrder()) {
            return OrderedPick.shift(call, direction > 0);
        }
        if (call.isPerRow(1)) {
            return bindPerRow(call, direction);
        }
        int offset = direction * saturate(call.integer(1, "offset", 1, Long.MIN_VALUE));
        boolean skipsNulls = call.ignoresNulls() && offset != 0;
        if (call.argumentCount() < 3 || call.argument(2).kind() == Kind.NULL) {
            return shifted(call, call.stored(0), offset, skipsNulls);
        }
        BoundExpr value = call.argument(0);
        ValueType type = CommonType.of(List.of(value, call.argument(2)));
        BoundExpr outside = Casts.to(call.argument(2), type);
        if (skipsNulls) {
            return Scalars.apply("coalesce", List.of(shifted(call, value, offset, true), outside));
        }
        if (type.kind().isFixed()) {
            return call.evaluate(new Shift(offset, type.kind() == Kind.DECIMAL), type, Casts.to(value, type), outside);
        }
        BoundExpr isInside = shifted(call, Constants.of(true), offset, false);
        return Scalars.apply("case", List.of(isInside, shifted(call, value, offset, false), outside));
    }

    private static BoundExpr bindPerRow(CallSite call, int direction) {
        BoundExpr offsets = call.integers(1, "offset");
        boolean skipsNulls = call.ignoresNulls();
        UnaryOperator<BoundExpr> shift = value -> Picks.bind(
                value,
                moved -> call.evaluate(
                        new PerRowShift(direction, skipsNulls, moved.kind() == Kind.DECIMAL),
                        moved.type(),
                        moved,
                        offsets));
        if (call.argumentCount() < 3 || call.argument(2).kind() == Kind.NULL) {
            return shift.apply(call.stored(0));
        }
        BoundExpr value = call.argument(0);
        ValueType type = CommonType.of(List.of(value, call.argument(2)));
        BoundExpr outside = Casts.to(call.argument(2), type);
        Kernel kernel = new PerRowShift(direction, skipsNulls, type.kind() == Kind.DECIMAL);
        if (type.kind().isFixed()) {
            return call.evaluate(kernel, type, Casts.to(value, type), outside, offsets);
        }
        // No row has the number -1.
        BoundExpr none = Constants.of(-1L);
        BoundExpr picked = call.evaluate(kernel, ValueType.INT64, Picks.movable(value), none, offsets);
        return Scalars.apply("case", List.of(Scalars.apply("=", picked, none), outside, shift.apply(value)));
    }

    static BoundExpr shifted(CallSite call, BoundExpr value, int offset, boolean skipsNulls) {
        return Picks.bind(value, moved -> {
            boolean wide = moved.kind() == Kind.DECIMAL;
            return call.evaluate(
                    skipsNulls ? NthValue.overNulls(offset, wide) : new Shift(offset, wide), moved.type(), moved);
        });
    }

    /** No more rows than this can be held, so a larger offset means the same. */
    static int saturate(long offset) {
        return (int) Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, offset));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        int distance = Math.min(Math.abs(offset), tile.rows());
        out.copy(offset < 0 ? distance : 0, tile.rows() - distance, operands[0], offset < 0 ? 0 : distance, wide);
        int[] starts = tile.partitionStarts();
        byte[] valid = out.valid();
        for (int p = 0; p < tile.partitions(); p++) {
            int count = Math.min(distance, starts[p + 1] - starts[p]);
            int first = offset < 0 ? starts[p] : starts[p + 1] - count;
            if (operands.length > 1) {
                out.copy(first, count, operands[1], first, wide);
            } else {
                Arrays.fill(valid, first, first + count, (byte) 0);
            }
        }
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(FrameRule.rows(offset, offset));
    }

    @Override
    public Optional<Recurrence> recurrence() {
        return offset < 0 && offset >= -Lag.LONGEST ? Optional.of(new Lag(-offset, wide)) : Optional.empty();
    }

    @Override
    public Optional<Increment> increment(List<ValueType> operands) {
        return offset >= 0 ? Optional.of(new Lead(offset, wide)) : Kernel.super.increment(operands);
    }

    @Override
    public OptionalInt shift() {
        return OptionalInt.of(offset);
    }

    @Override
    public String algorithm() {
        return "shifted copy";
    }
}
