package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.holistic.Quantile;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code fill}. The known points are the rows with a finite value and a finite sort key. {@code lag} and {@code lead}
 * bring each row the two on either side, and a line through the nearest ones gives the missing value.
 */
public record Fill(ValueType type, Kind keyKind) implements ScalarKernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(WindowFunction.of(
            "fill",
            "x",
            "that of x",
            "x, or if it is null the value on the line between its neighbours, measured along the sort key.",
            Fill::bind));

    /** The operands are pairs of a value and a key: first the row's own, and then those so many known points away. */
    private static final List<Integer> OFFSETS = List.of(-2, -1, 1, 2);

    private static final int OWN = 0;
    private static final int SECOND_BEFORE = 2;
    private static final int BEFORE = 4;
    private static final int AFTER = 6;
    private static final int SECOND_AFTER = 8;

    private static BoundExpr bind(CallSite call) {
        BoundExpr given = call.argument(0).kind().isTemporal() ? call.argument(0) : call.number(0);
        List<WindowKeys.Sort> order = call.sortByOwnOrder();
        if (order.size() != 1
                || !(order.get(0).key().kind().isNumber()
                        || order.get(0).key().kind().isTemporal())) {
            throw call.refusal("needs exactly one ORDER BY key, a number, a date or a time");
        }
        ValueType type = switch (given.kind()) {
            case FLOAT -> ValueType.FLOAT64;
            case DATE -> ValueType.DATE32;
            default -> given.type().decoded();
        };
        BoundExpr value = Casts.to(given, type);
        BoundExpr key = order.get(0).key();
        BoundExpr isKnown = Scalars.apply("and", isFinite(value), isFinite(key));
        List<BoundExpr> operands = new ArrayList<>(List.of(value, where(isFinite(key), key)));
        for (int offset : OFFSETS) {
            operands.add(Shift.shifted(call, where(isKnown, value), offset, true));
            operands.add(Shift.shifted(call, where(isKnown, key), offset, true));
        }
        return Casts.orNull(
                Kernels.of("fill", type, operands, new Fill(type, key.kind())),
                given.type().decoded());
    }

    private static BoundExpr isFinite(BoundExpr value) {
        return value.kind() == Kind.FLOAT
                ? Scalars.apply("isfinite", value)
                : Scalars.apply("not", Scalars.apply("is_null", value));
    }

    private static BoundExpr where(BoundExpr condition, BoundExpr value) {
        return Scalars.apply("case", condition, value, Constants.of(null));
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        boolean wide = type.kind() == Kind.DECIMAL;
        out.copy(0, rows, in[OWN], 0, wide);
        for (int row = 0; row < rows; row++) {
            if (out.valid()[row] != 0 || in[OWN + 1].valid()[row] == 0) {
                continue;
            }
            boolean hasBefore = in[BEFORE].valid()[row] != 0;
            boolean hasAfter = in[AFTER].valid()[row] != 0;
            int first = !hasBefore ? AFTER : hasAfter ? BEFORE : SECOND_BEFORE;
            int second = !hasBefore ? SECOND_AFTER : hasAfter ? AFTER : BEFORE;
            if (in[first].valid()[row] == 0 || in[second].valid()[row] == 0) {
                out.copy(row, 1, in[hasBefore ? BEFORE : AFTER], row, wide);
            } else if (type.kind() == Kind.FLOAT) {
                out.setDouble(
                        row,
                        true,
                        Quantile.between(real(in[first], row), real(in[second], row), share(in, first, second, row)));
            } else {
                fillExactly(in, first, second, row, out);
            }
        }
    }

    private static double real(Lane lane, int row) {
        return Lane.toDouble(lane.values()[row]);
    }

    /** How far the row lies from the first point towards the second; 0 if those have the same key. */
    private double share(Lane[] in, int first, int second, int row) {
        double run = distance(in[second + 1], in[first + 1], row);
        double gone = distance(in[OWN + 1], in[first + 1], row);
        if (Double.isInfinite(run) || Double.isInfinite(gone)) {
            double origin = real(in[first + 1], row) / 2;
            run = real(in[second + 1], row) / 2 - origin;
            gone = real(in[OWN + 1], row) / 2 - origin;
        }
        return run == 0 ? 0 : gone / run;
    }

    private double distance(Lane to, Lane from, int row) {
        return switch (keyKind) {
            case FLOAT -> real(to, row) - real(from, row);
            case DECIMAL ->
                exact(keyKind, to, row).subtract(exact(keyKind, from, row)).doubleValue();
            default -> Int128.subtractToDouble(to.values()[row], from.values()[row], keyKind == Kind.UNSIGNED);
        };
    }

    /** Between the points the value is cut towards zero; beyond them, its distance from the first is rounded. */
    private void fillExactly(Lane[] in, int first, int second, int row, Lane out) {
        BigDecimal origin = exact(keyKind, in[first + 1], row);
        BigDecimal run = exact(keyKind, in[second + 1], row).subtract(origin);
        BigDecimal value = exact(type.kind(), in[first], row);
        if (run.signum() != 0) {
            BigDecimal rise = exact(type.kind(), in[second], row)
                    .subtract(value)
                    .multiply(exact(keyKind, in[OWN + 1], row).subtract(origin));
            value = first == BEFORE
                    ? value.multiply(run).add(rise).divide(run, 0, RoundingMode.DOWN)
                    : value.add(rise.divide(run, 0, RoundingMode.HALF_EVEN));
        }
        BigInteger bits = value.toBigInteger();
        out.valid()[row] = (byte) (fits(bits) ? 1 : 0);
        out.values()[row] = bits.longValue();
        if (type.kind() == Kind.DECIMAL) {
            out.high()[row] = bits.shiftRight(Long.SIZE).longValue();
        }
    }

    /** A value in the units of its lane. */
    private static BigDecimal exact(Kind kind, Lane lane, int row) {
        long bits = lane.values()[row];
        return switch (kind) {
            case FLOAT -> new BigDecimal(Lane.toDouble(bits));
            case DECIMAL -> Int128.toBigDecimal(lane.high()[row], bits, 0);
            case UNSIGNED -> Int128.toBigDecimal(0, bits, 0);
            default -> BigDecimal.valueOf(bits);
        };
    }

    private boolean fits(BigInteger value) {
        return switch (type.kind()) {
            case INTEGER, UNSIGNED -> value.bitLength() <= type.valueBits() && (type.isSigned() || value.signum() >= 0);
            case DECIMAL -> new BigDecimal(value).precision() <= type.precision();
            case DATE -> value.bitLength() < Integer.SIZE;
            case TIME ->
                value.signum() >= 0
                        && value.compareTo(BigInteger.valueOf(ValueType.NANOS_PER_DAY / type.nanosPerTick())) < 0;
            default -> value.bitLength() < Long.SIZE;
        };
    }
}
