package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigDecimal;
import java.util.List;

/** Checks of the counts and distances that rows bring along. A row that fails one is named in the error. */
public final class Offsets {
    private static final BigDecimal MOST = BigDecimal.valueOf(Long.MAX_VALUE);

    private Offsets() {}

    /**
     * Numbers as integers, which saturate. A fraction fails its row.
     *
     * @param what the subject of the error
     */
    public static BoundExpr whole(BoundExpr number, String what) {
        Kind kind = number.kind();
        if (kind == Kind.INTEGER || kind == Kind.NULL) {
            return Casts.asLanesOf(number, ValueType.INT64);
        }
        return Kernels.rowwise("whole " + what, ValueType.INT64, List.of(number), (in, row, out) -> {
            long value = in[0].values()[row];
            boolean isWhole = true;
            if (kind == Kind.FLOAT) {
                isWhole = Lane.toDouble(value) == Math.rint(Lane.toDouble(value));
                out.values()[row] = (long) Lane.toDouble(value);
            } else if (kind == Kind.DECIMAL) {
                BigDecimal exact = Int128.toBigDecimal(
                        in[0].high()[row], value, number.type().scale());
                isWhole = exact.stripTrailingZeros().scale() <= 0;
                out.values()[row] = exact.min(MOST).max(MOST.negate()).longValue();
            } else {
                out.values()[row] = value < 0 ? Long.MAX_VALUE : value;
            }
            if (!isWhole) {
                out.fail(row, what + " must be a whole number, not " + Kernels.describe(number.type(), in[0], row));
            }
        });
    }

    /** The signed numbers or durations of a frame's bound. One that is null, negative or NaN fails its row. */
    public static BoundExpr ofFrame(BoundExpr offset) {
        Kind kind = offset.kind();
        ValueType type = kind == Kind.DURATION ? ValueType.INT64 : offset.type().decoded();
        return Kernels.conditional("frame offset", type, List.of(offset), (in, rows, out) -> {
            out.copy(0, rows, in[0], 0, kind == Kind.DECIMAL);
            long[] signed = kind == Kind.DECIMAL ? out.high() : out.values();
            byte[] valid = out.valid();
            for (int i = 0; i < rows; i++) {
                if (valid[i] == 0 || (kind == Kind.FLOAT ? !(Lane.toDouble(signed[i]) >= 0) : signed[i] < 0)) {
                    String value = valid[i] == 0 ? "null" : Kernels.describe(offset.type(), in[0], i);
                    out.inheritFault(i, in[0]);
                    out.fail(i, "a frame's offset must be 0 or more, not " + value);
                }
            }
        });
    }
}
