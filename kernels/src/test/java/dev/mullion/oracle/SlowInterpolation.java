package dev.mullion.oracle;

import dev.mullion.model.U4;
import dev.mullion.testing.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** The values that lie between others, by their definitions: fills, and the means and quantiles of points in time. */
final class SlowInterpolation {
    private SlowInterpolation() {}

    static Object fill(List<Object> values, List<Object> keys, int position, Field field) {
        int[] known = IntStream.range(0, values.size())
                .filter(i -> isFinite(values.get(i)) && isFinite(keys.get(i)))
                .toArray();
        if (values.get(position) != null || !isFinite(keys.get(position)) || known.length == 0) {
            return values.get(position);
        } else if (known.length == 1) {
            return values.get(known[0]);
        }
        int before = (int) IntStream.of(known).filter(i -> i < position).count();
        int pair = Math.max(0, Math.min(before - 1, known.length - 2));
        Object first = values.get(known[pair]);
        Object second = values.get(known[pair + 1]);
        BigDecimal origin = Values.exact(keys.get(known[pair]));
        BigDecimal run = Values.exact(keys.get(known[pair + 1])).subtract(origin);
        BigDecimal gone = Values.exact(keys.get(position)).subtract(origin);
        if (run.signum() == 0) {
            return first instanceof Double number ? Estimate.near(number) : first;
        } else if (first instanceof Double) {
            Rational share = Rational.exact(gone).dividedBy(Rational.exact(run));
            Rational rise = Rational.exact(second).minus(Rational.exact(first)).times(share);
            return Estimate.around(
                    Rational.exact(first).plus(rise),
                    Estimate.ROUNDING,
                    Rational.exact(first).abs().plus(rise.abs()));
        }
        ArrowType type = field.getType() instanceof ArrowType.Date ? new ArrowType.Date(DateUnit.DAY) : field.getType();
        BigDecimal start = units(first, type);
        BigDecimal rise = units(second, type).subtract(start).multiply(gone);
        BigDecimal filled = before > 0 && before < known.length
                ? start.multiply(run).add(rise).divide(run, 0, RoundingMode.DOWN)
                : start.add(rise.divide(run, 0, RoundingMode.HALF_EVEN));
        return fits(filled.toBigInteger(), type, U4.isU4(field)) ? Values.fromBits(type, filled.toBigInteger()) : null;
    }

    private static boolean isFinite(Object value) {
        return value != null && SlowNumbers.nonFinitePart(value) == 0;
    }

    private static boolean fits(BigInteger units, ArrowType type, boolean isU4) {
        if (type instanceof ArrowType.Decimal decimal) {
            return units.abs().compareTo(BigInteger.TEN.pow(decimal.getPrecision())) < 0;
        } else if (type instanceof ArrowType.Time) {
            return units.signum() >= 0
                    && units.multiply(Values.nanosPerTick(type)).doubleValue() < 86_400e9;
        } else if (type instanceof ArrowType.Int integer && !integer.getIsSigned()) {
            return units.signum() >= 0 && units.bitLength() <= (isU4 ? 4 : integer.getBitWidth());
        }
        return units.bitLength() < 8 * Values.width(type);
    }

    /** An exact value as the whole number that a column of this type stores. */
    static BigDecimal units(Object value, ArrowType type) {
        return value instanceof Number
                ? new BigDecimal(Values.exact(value).unscaledValue())
                : Values.exact(value)
                        .movePointRight(9)
                        .divide(new BigDecimal(Values.nanosPerTick(type)), 0, RoundingMode.FLOOR);
    }

    /** To the nearest tick of the result's type, and the earlier of two. */
    static Object mean(List<Object> points, ArrowType type) {
        BigDecimal total = points.stream().map(point -> units(point, type)).reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal count = BigDecimal.valueOf(points.size());
        return Values.fromBits(
                type,
                total.divide(count, 0, total.signum() < 0 ? RoundingMode.HALF_UP : RoundingMode.HALF_DOWN)
                        .toBigInteger());
    }

    /** Not rounded. */
    static BigDecimal quantile(List<BigDecimal> values, BigDecimal fraction) {
        List<BigDecimal> sorted = values.stream().sorted().toList();
        BigDecimal rank = fraction.multiply(BigDecimal.valueOf(sorted.size() - 1L));
        BigDecimal share = rank.remainder(BigDecimal.ONE);
        BigDecimal low = sorted.get(rank.intValue());
        return low.add(
                sorted.get(rank.intValue() + share.signum()).subtract(low).multiply(share));
    }

    static BigDecimal medianDeviation(List<BigDecimal> values) {
        BigDecimal median = quantile(values, SlowQuantiles.HALF);
        return quantile(
                values.stream().map(value -> value.subtract(median).abs()).toList(), SlowQuantiles.HALF);
    }
}
