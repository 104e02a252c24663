package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.buffer.Condition;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Three-valued logic. An operand that decides a row hides the faults of the others, as a guard should. */
public final class Logic {
    private Logic() {}

    static BoundExpr condition(String name, BoundExpr expr) {
        if (expr.kind() != Kind.BOOLEAN && expr.kind() != Kind.NULL) {
            throw Kernels.wrongTypes(name.toUpperCase(Locale.ROOT), "a true or false condition", List.of(expr));
        }
        return Casts.asLanesOf(expr, ValueType.BOOLEAN);
    }

    public static BoundExpr not(BoundExpr operand) {
        BoundExpr not =
                Kernels.strict("not", ValueType.BOOLEAN, List.of(condition("not", operand)), (in, rows, out) -> {
                    long[] values = in[0].values();
                    long[] results = out.values();
                    for (int i = 0; i < rows; i++) {
                        results[i] = values[i] ^ 1;
                    }
                });
        return Kernels.onBuffers(Condition::not, not);
    }

    public static BoundExpr isNull(BoundExpr operand) {
        BoundExpr isNull = Kernels.of("is_null", ValueType.BOOLEAN, List.of(operand), (in, rows, out) -> {
            byte[] valid = in[0].valid();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                results[i] = valid[i] ^ 1;
            }
            Arrays.fill(out.valid(), 0, rows, (byte) 1);
        });
        return Kernels.onBuffers(Condition::isNull, isNull);
    }

    /**
     * {@code and} or {@code or} as a balanced tree, so that thousands of operands need neither depth nor many lanes.
     */
    public static BoundExpr join(String name, List<BoundExpr> operands) {
        if (operands.size() == 1) {
            return condition(name, operands.get(0));
        }
        int half = operands.size() / 2;
        List<BoundExpr> halves =
                List.of(join(name, operands.subList(0, half)), join(name, operands.subList(half, operands.size())));
        long neutral = name.equals("and") ? 1 : 0;
        BoundExpr joined = Kernels.conditional(
                name, ValueType.BOOLEAN, halves, (in, rows, out) -> join(neutral, in[0], in[1], rows, out));
        return Kernels.onBuffers(sides -> Condition.join(neutral == 1, sides), joined);
    }

    private static void join(long neutral, Lane a, Lane b, int rows, Lane out) {
        long[] results = out.values();
        byte[] valid = out.valid();
        long[] left = a.values();
        long[] right = b.values();
        byte[] leftValid = a.valid();
        byte[] rightValid = b.valid();
        for (int i = 0; i < rows; i++) {
            results[i] = ((left[i] ^ neutral) | (right[i] ^ neutral)) ^ neutral;
        }
        for (int i = 0; i < rows; i++) {
            valid[i] = (byte) (leftValid[i] & rightValid[i]);
        }
        for (int first = 0; first < rows; first += Long.SIZE) {
            long withNulls = Bitmaps.unset(valid, first, Math.min(Long.SIZE, rows - first));
            for (; withNulls != 0; withNulls &= withNulls - 1) {
                int i = first + Long.numberOfTrailingZeros(withNulls);
                long decided = ((left[i] ^ neutral) & leftValid[i]) | ((right[i] ^ neutral) & rightValid[i]);
                results[i] = decided ^ neutral;
                valid[i] = (byte) decided;
            }
        }
        for (int i = 0; (a.hasFaults() || b.hasFaults()) && i < rows; i++) {
            if (valid[i] == 0) {
                out.inheritFault(i, a);
                out.inheritFault(i, b);
            }
        }
    }
}
