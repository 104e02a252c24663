package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.buffer.BufferKernel;
import dev.mullion.engine.column.buffer.Comparison;
import dev.mullion.engine.column.buffer.Condition;
import dev.mullion.engine.column.buffer.InRange;
import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import dev.mullion.engine.scalar.text.LiteralPattern;
import dev.mullion.engine.scalar.time.Calendar;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
        // Each comparison is <> or <, perhaps with its sides swapped or its result negated.
        boolean isEquality = outcomes == EQUAL || outcomes == (LESS | GREATER);
        int left = outcomes == GREATER || outcomes == (LESS | EQUAL) ? 1 : 0;
        long negation = (outcomes & EQUAL) == 0 ? 0 : 1;
        String name = "compare[" + outcomes + "]";
        if (isEquality && kind == Kind.TEXT && Constants.valueOf(operands.get(1)) instanceof String literal) {
            return outcomes == EQUAL
                    ? Kernels.strict(name, ValueType.BOOLEAN, operands, LiteralPattern.of(literal))
                    : Logic.not(ofAligned(EQUAL, operands));
        }
        BoundExpr comparison = Kernels.strict(name, ValueType.BOOLEAN, operands, (in, rows, out) -> {
            Lane a = in[left];
            Lane b = in[1 - left];
            long[] results = out.values();
            if (kind.isBytes() && isEquality) {
                bytesDiffer(a, b, rows, negation, out);
            } else if (kind.isBytes()) {
                bytesLess(a, b, rows, negation, out);
            } else if (kind == Kind.DECIMAL) {
                decimals(isEquality, a, b, rows, negation, results);
            } else {
                long[] codesA = codes(operands.get(left), a, rows, results);
                long[] codesB = codes(operands.get(1 - left), b, rows, out.high());
                if (isEquality) {
                    differ(codesA, codesB, rows, negation, results);
                } else {
                    less(codesA, codesB, rows, negation, results);
                }
            }
        });
        BufferKernel.Binder binder = sides -> {
            Condition range = withConstant(outcomes, sides.get(0), sides.get(1));
            if (range != null || kind == Kind.UNSIGNED || kind == Kind.DECIMAL || !kind.isFixed()) {
                return range;
            }
            Condition test = Comparison.of(kind == Kind.FLOAT, !isEquality, sides.get(left), sides.get(1 - left));
            return test == null || negation == 0 ? test : test.negated();
        };
        return Kernels.onBuffers(binder, comparison);
    }

    private static @Nullable Condition withConstant(int outcomes, BufferKernel left, BufferKernel right) {
        boolean ifLess = (outcomes & LESS) != 0;
        boolean ifEqual = (outcomes & EQUAL) != 0;
        boolean ifGreater = (outcomes & GREATER) != 0;
        return left instanceof BufferKernel.Constant
                ? InRange.comparing(right, left, /* ifLess= */ ifGreater, ifEqual, /* ifGreater= */ ifLess)
                : InRange.comparing(left, right, ifLess, ifEqual, ifGreater);
    }

    /**
     * Lets {@code year = '2024'}, {@code flag = 'true'} and {@code flag = 1} mean what they say. A float beside a
     * duration is seconds, as the mean of durations is.
     */
    private static BoundExpr beside(BoundExpr own, BoundExpr other) {
        if (own.kind() == Kind.DURATION && other.kind() == Kind.FLOAT) {
            return Calendar.asFloat64(own);
        }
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

    /** Longs in the order of an operand's values: its own if they are, and otherwise their codes in the spare array. */
    static long[] codes(BoundExpr operand, Lane lane, int rows, long[] spare) {
        if (operand.kind() != Kind.FLOAT && operand.kind() != Kind.UNSIGNED) {
            return lane.values();
        }
        if (Constants.isConstant(operand) && rows > 0) {
            Arrays.fill(spare, 0, rows, SortCode.of(operand.kind(), lane.values()[0]));
        } else {
            SortCode.encode(operand.kind(), false, lane.values(), rows, spare);
        }
        return spare;
    }

    private static void differ(long[] a, long[] b, int rows, long negation, long[] results) {
        for (int i = 0; i < rows; i++) {
            results[i] = isNonZero(a[i] ^ b[i]) ^ negation;
        }
    }

    private static void less(long[] a, long[] b, int rows, long negation, long[] results) {
        for (int i = 0; i < rows; i++) {
            results[i] = isLess(a[i], b[i]) ^ negation;
        }
    }

    /** 1 or 0. Like {@link #isLess}, it is arithmetic, which is never mispredicted and which compilers vectorise. */
    static long isNonZero(long value) {
        return (value | -value) >>> 63;
    }

    private static long isLess(long a, long b) {
        return lessMask(a, b) >>> 63;
    }

    /** All ones if the first is less, or else 0. */
    public static long lessMask(long a, long b) {
        long difference = a - b;
        return (difference ^ ((a ^ b) & (difference ^ a))) >> 63;
    }

    private static void decimals(boolean isEquality, Lane a, Lane b, int rows, long negation, long[] results) {
        long[] lowA = a.values();
        long[] lowB = b.values();
        long[] highA = a.high();
        long[] highB = b.high();
        for (int i = 0; i < rows; i++) {
            long highsDiffer = isNonZero(highA[i] ^ highB[i]);
            long holds = isEquality
                    ? highsDiffer | isNonZero(lowA[i] ^ lowB[i])
                    : isLess(highA[i], highB[i])
                            | (~highsDiffer & isLess(lowA[i] ^ Long.MIN_VALUE, lowB[i] ^ Long.MIN_VALUE));
            results[i] = holds ^ negation;
        }
    }

    private static void bytesDiffer(Lane a, Lane b, int rows, long negation, Lane out) {
        long[] results = out.values();
        byte[] valid = out.valid();
        for (int i = 0; i < rows; i++) {
            long spanA = a.values()[i];
            long spanB = b.values()[i];
            int length = Lane.spanLength(spanA);
            long equal = length == Lane.spanLength(spanB) && valid[i] != 0
                    ? Bytes.equal(a.bytes(), Lane.spanStart(spanA), b.bytes(), Lane.spanStart(spanB), length)
                    : 0;
            results[i] = equal ^ 1 ^ negation;
        }
    }

    private static void bytesLess(Lane a, Lane b, int rows, long negation, Lane out) {
        long[] results = out.values();
        byte[] valid = out.valid();
        for (int i = 0; i < rows; i++) {
            int order = valid[i] == 0 ? 0 : compareBytes(a.bytes(), a.values()[i], b.bytes(), b.values()[i]);
            results[i] = (order >>> 31) ^ negation;
        }
    }

    static int compareBytes(byte[] a, long spanA, byte[] b, long spanB) {
        int startA = Lane.spanStart(spanA);
        int startB = Lane.spanStart(spanB);
        int shorter = Math.min(Lane.spanLength(spanA), Lane.spanLength(spanB));
        int common = Bytes.commonPrefix(a, startA, b, startB, shorter);
        return common == shorter
                ? Lane.spanLength(spanA) - Lane.spanLength(spanB)
                : Byte.compareUnsigned(a[startA + common], b[startB + common]);
    }

    public static BoundExpr isDistinct(List<BoundExpr> operands) {
        BoundExpr oneIsNull =
                bind(LESS | GREATER, operands.stream().map(Logic::isNull).toList());
        return Choices.coalesce(List.of(bind(LESS | GREATER, operands), oneIsNull));
    }
}
