package dev.mullion.engine.scalar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

/** The logarithms, powers and angles are at most one double away from StrictMath's, or from the true value where
 * StrictMath itself strays further, and they are exact where they can be. */
class RealLoopsTest {
    private static final int ROWS = 200_000;
    private static final MathContext DIGITS = MathContext.DECIMAL128;
    private static final BigDecimal LN_2 = lnNearOne(BigDecimal.valueOf(2));

    private final Sample sample = new Sample(5, ROWS);
    private final Sample few = new Sample(6, 1000);
    private final List<BoundExpr> columns = List.of(
            sample.doubles(),
            column(() -> sample.random.nextDouble(-1, 1)),
            column(() -> sample.random.nextDouble(-750, 750)),
            column(() -> sample.oneOf(0.0, 0.5, 1.0, -1.0, 2.0, sample.random.nextInt(513) / 512.0)
                    + Math.scalb(sample.random.nextDouble(-1, 1), -sample.random.nextInt(60))),
            column(() -> sample.oneOf(1, -1)
                    * sample.oneOf(
                            0.0,
                            0.5,
                            1.0,
                            2.0,
                            3.0,
                            1 / 0.0,
                            Double.NaN,
                            Double.MAX_VALUE,
                            Double.MIN_NORMAL,
                            0x1p53,
                            0x1p400,
                            0x1p-400,
                            Lane.toDouble(sample.random.nextLong() >>> sample.random.nextInt(12, 64)))));

    @Test
    void functionsOfOneNumber() {
        check("ln", StrictMath::log);
        check("exp", StrictMath::exp);
        check("asin", StrictMath::asin);
        check("acos", StrictMath::acos);
        check("atan", StrictMath::atan);
    }

    @Test
    void functionsOfTwo() {
        checkPairs("atan2", StrictMath::atan2);
        checkPairs("pow", RealLoopsTest::pow);
    }

    /** Here an error in the logarithm counts most. */
    @Test
    void greatPowersOfNumbersNearOne() {
        for (double distance : new double[] {0.3, 1e-2, 3e-3, 1e-3, 1e-7, 1e-14}) {
            BoundExpr base =
                    few.longs(ValueType.FLOAT64, () -> Lane.toBits(1 + few.random.nextDouble(-distance, distance)));
            BoundExpr exponent =
                    few.longs(ValueType.FLOAT64, () -> Lane.toBits(few.random.nextDouble(-580, 580) / distance));
            checkNear(few, "pow", RealLoopsTest::pow, base, exponent);
        }
    }

    @Test
    void logarithmsToOtherBases() {
        BoundExpr x = few.longs(
                ValueType.FLOAT64, () -> Lane.toBits(few.oneOf(few.anyDouble(), few.random.nextDouble(0.98, 1.02))));
        checkNear(few, "log2", (value, unused) -> log(2, value), x);
        checkNear(few, "log10", (value, unused) -> log(10, value), x);
    }

    @Test
    void resultsThatADoubleHoldsAreExact() {
        for (int n = -1074; n <= 1023; n++) {
            assertEquals((double) n, Constants.valueOf(Sample.call("log2", Math.scalb(1.0, n))));
            assertEquals(Math.scalb(1.0, n), Constants.valueOf(Sample.call("pow", 2.0, (double) n)));
        }
        for (int n = -307; n <= 308; n++) {
            assertEquals((double) n, Constants.valueOf(Sample.call("log10", Double.valueOf("1e" + n))));
        }
        for (long base = -100; base <= 100; base++) {
            long power = 1;
            for (int n = 0; n < 53 && Math.abs(power) < 1L << 53; n++, power *= base) {
                assertEquals((double) power, Constants.valueOf(Sample.call("pow", (double) base, (double) n)));
            }
            assertEquals(Math.abs((double) base), Constants.valueOf(Sample.call("pow", (double) (base * base), 0.5)));
        }
        assertEquals(1.0, Constants.valueOf(Sample.call("pow", -1.0, Double.NEGATIVE_INFINITY)));
        assertEquals(1.0, Constants.valueOf(Sample.call("exp", 0.0)));
        assertEquals(Math.E, Constants.valueOf(Sample.call("exp", 1.0)));
        assertEquals(1.0, Constants.valueOf(Sample.call("ln", Math.E)));
        assertEquals(Math.PI / 2, Constants.valueOf(Sample.call("asin", 1.0)));
        assertEquals(Math.PI, Constants.valueOf(Sample.call("acos", -1.0)));
        assertEquals(Math.PI / 4, Constants.valueOf(Sample.call("atan", 1.0)));
    }

    private BoundExpr column(DoubleSupplier values) {
        return sample.longs(ValueType.FLOAT64, () -> Lane.toBits(values.getAsDouble()));
    }

    private void check(String name, DoubleUnaryOperator reference) {
        columns.forEach(x -> checkNear(sample, name, (value, unused) -> reference.applyAsDouble(value), x));
    }

    private void checkPairs(String name, DoubleBinaryOperator reference) {
        BoundExpr special =
                column(() -> sample.oneOf(1, -1) * sample.oneOf(0.0, 1.0, 2.0, 3.0, 1 / 0.0, Double.NaN, 1e300));
        for (BoundExpr x : columns) {
            columns.forEach(y -> checkNear(sample, name, reference, x, y));
            checkNear(sample, name, reference, x, special);
        }
    }

    /** The signs agree, also of zeros, and so do the bits of every NaN. */
    private static void checkNear(Sample on, String name, DoubleBinaryOperator reference, BoundExpr... operands) {
        Lane result = on.evaluate(Sample.call(name, (Object[]) operands), true);
        Lane first = on.evaluate(operands[0], true);
        Lane last = on.evaluate(operands[operands.length - 1], true);
        for (int row = 0; row < on.rows; row++) {
            assertEquals(first.valid()[row] & last.valid()[row], result.valid()[row]);
            double x = Lane.toDouble(first.values()[row]);
            double y = Lane.toDouble(last.values()[row]);
            double expected = reference.applyAsDouble(x, y);
            long bits = result.values()[row];
            long distance = bits - Double.doubleToLongBits(expected);
            int allowed = Double.isFinite(expected) && expected != 0 ? 1 : 0;
            assertTrue(
                    distance >= -allowed && distance <= allowed,
                    () -> name + " of " + x + ", " + y + " is " + expected + ", not " + Lane.toDouble(bits));
        }
    }

    private static double log(int base, double x) {
        return x > 0 && Double.isFinite(x) ? ln(x).divide(ln(base), DIGITS).doubleValue() : StrictMath.log(x);
    }

    /** StrictMath's power, improved by a step of Newton's method if the exponent is great. */
    private static double pow(double x, double y) {
        // Unlike IEEE 754, Java makes these NaN.
        double near = x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y);
        if (!(Math.abs(y) > 750 && Math.abs(Math.log(Math.abs(near))) < 700 && Math.abs(x) != 1)) {
            return near;
        }
        BigDecimal error = ln(Math.abs(x)).multiply(new BigDecimal(y)).subtract(ln(Math.abs(near)));
        return Math.fma(near, error.doubleValue(), near);
    }

    private static BigDecimal ln(double x) {
        int exponent = (int) Math.round(Math.log(x) / Math.log(2));
        return lnNearOne(new BigDecimal(Math.scalb(x, -exponent))).add(LN_2.multiply(BigDecimal.valueOf(exponent)));
    }

    /** For a number from a half to 2. */
    private static BigDecimal lnNearOne(BigDecimal x) {
        BigDecimal ratio = x.subtract(BigDecimal.ONE).divide(x.add(BigDecimal.ONE), DIGITS);
        BigDecimal square = ratio.multiply(ratio, DIGITS);
        BigDecimal power = ratio.add(ratio);
        BigDecimal sum = BigDecimal.ZERO;
        for (int n = 1; n < 50; n += 2, power = power.multiply(square, DIGITS)) {
            sum = sum.add(power.divide(BigDecimal.valueOf(n), DIGITS), DIGITS);
        }
        return sum;
    }
}
