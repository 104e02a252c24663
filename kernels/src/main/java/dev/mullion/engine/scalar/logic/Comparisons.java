package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import dev.mullion.engine.scalar.number.Int128;
import java.util.Arrays;
import java.util.List;

/** Comparisons in the order of keys: NaN equals NaN and is above infinity, and text goes by its bytes. */
public final class Comparisons {
    public static final int LESS = 1;
    public static final int EQUAL = 2;
    public static final int GREATER = 4;

    private Comparisons() {}

    /**
     * Compares by value, also an ordered dictionary's: see {@link Levels}.
     *
     * @param outcomes the bits of the outcomes that give true
     */
    public static BoundExpr bind(int outcomes, List<BoundExpr> given) {
        return ofAligned(outcomes, align(given));
    }

    /** Two operands, converted so that their lanes compare. */
    static List<BoundExpr> align(List<BoundExpr> given) {
        List<BoundExpr> operands = List.of(beside(given.get(0), given.get(1)), beside(given.get(1), given.get(0)));
        ValueType type = typeFor(operands);
        return operands.stream().map(expr -> Casts.asLanesOf(expr, type)).toList();
    }

    static BoundExpr ofAligned(int outcomes, List<BoundExpr> operands) {
        Kind kind = operands.get(0).kind();
        return Kernels.strict("compare[" + outcomes + "]", ValueType.BOOLEAN, operands, (in, rows, out) -> {
            long[] results = out.values();
            signs(kind, in[0], in[1], rows, out.valid(), results);
            for (int i = 0; i < rows; i++) {
                results[i] = outcomes >> (results[i] + 1) & 1;
            }
        });
    }

    /** Lets {@code year = '2024'}, {@code flag = 'true'} and {@code flag = 1} mean what they say. */
    private static BoundExpr beside(BoundExpr own, BoundExpr other) {
        if (own.kind() == Kind.BOOLEAN && other.kind().isNumber()) {
            return Casts.to(own, ValueType.INT64);
        }
        return other.kind().isNumber() || other.kind() == Kind.BOOLEAN ? CommonType.readAs(own, other.kind()) : own;
    }

    /** A constant beside a narrow float is rounded to it, so that {@code x = 0.1} finds the rows that show 0.1. */
    private static ValueType typeFor(List<BoundExpr> operands) {
        for (int side = 0; side < 2; side++) {
            BoundExpr own = operands.get(side);
            BoundExpr other = operands.get(1 - side);
            if (own.kind() == Kind.FLOAT
                    && !Constants.isConstant(own)
                    && other.kind().isNumber()
                    && Constants.isConstant(other)
                    && Constants.valueOf(Casts.orNull(other, own.type().decoded())) != null) {
                return own.type().decoded();
            }
        }
        return CommonType.of(operands);
    }

    /** Writes -1, 0 or 1 for each row; any of them where it is null. */
    private static void signs(Kind kind, Lane a, Lane b, int rows, byte[] valid, long[] signs) {
        long[] left = a.values();
        long[] right = b.values();
        switch (kind) {
            case FLOAT -> {
                for (int i = 0; i < rows; i++) {
                    signs[i] = sign(SortCode.of(Lane.toDouble(left[i])), SortCode.of(Lane.toDouble(right[i])));
                }
            }
            case DECIMAL -> {
                long[] leftHigh = a.high();
                long[] rightHigh = b.high();
                for (int i = 0; i < rows; i++) {
                    signs[i] = Integer.signum(Int128.compare(leftHigh[i], left[i], rightHigh[i], right[i]));
                }
            }
            case TEXT, BINARY -> {
                for (int i = 0; i < rows; i++) {
                    signs[i] =
                            valid[i] == 0 ? 0 : Integer.signum(compareBytes(a.bytes(), left[i], b.bytes(), right[i]));
                }
            }
            default -> {
                long flip = SortCode.of(kind, 0);
                for (int i = 0; i < rows; i++) {
                    signs[i] = sign(left[i] ^ flip, right[i] ^ flip);
                }
            }
        }
    }

    private static int sign(long a, long b) {
        return (a > b ? 1 : 0) - (a < b ? 1 : 0);
    }

    static int compareBytes(byte[] a, long spanA, byte[] b, long spanB) {
        int startA = Lane.spanStart(spanA);
        int startB = Lane.spanStart(spanB);
        return Arrays.compareUnsigned(
                a, startA, startA + Lane.spanLength(spanA), b, startB, startB + Lane.spanLength(spanB));
    }

    public static BoundExpr isDistinct(List<BoundExpr> operands) {
        BoundExpr oneIsNull =
                bind(LESS | GREATER, operands.stream().map(Logic::isNull).toList());
        return Choices.coalesce(List.of(bind(LESS | GREATER, operands), oneIsNull));
    }
}
