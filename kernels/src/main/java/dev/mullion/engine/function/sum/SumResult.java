package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Turns the exact total of some integers, decimals or durations into a row's result.
 *
 * @param scale the values count in units of ten to the minus this
 */
record SumResult(Kind kind, int scale, Sum.Result result) {
    /** Integers below this are doubles. */
    private static final long EXACT = 1L << 53;

    /** For a total in 128 bits. It sets the value alone, or fails the row. */
    void write(long high, long low, long count, Lane out, int row) {
        if (result == Sum.Result.TOTAL) {
            if (kind == Kind.DECIMAL
                    ? !Int128.fitsPrecision38(high, low)
                    : high != (kind == Kind.UNSIGNED ? 0 : low >> 63)) {
                overflow(Int128.toBigDecimal(high, low, 0).toBigInteger(), out, row);
            } else if (kind == Kind.DECIMAL) {
                out.high()[row] = high;
            }
            out.values()[row] = low;
            return;
        }
        if (result == Sum.Result.MEAN_TICK) {
            // The estimate is so near that its remainder fits a long, and so comes out right from the low halves.
            long estimate = (long) (((double) high * 0x1p64 + Int128.unsignedToDouble(low)) / (double) count);
            out.values()[row] = estimate + Math.floorDiv(low - estimate * count + (count - 1) / 2, count);
            return;
        }
        double quotient = quickly(high, low, result == Sum.Result.MEAN ? count : 1);
        if (Double.isNaN(quotient)) {
            write(Int128.toBigDecimal(high, low, 0).toBigInteger(), count, out, row);
        } else {
            out.values()[row] = Lane.toBits(quotient);
        }
    }

    /** The rounded quotient if the divisor is a double and the total is the sum of two, or else NaN. */
    private double quickly(long high, long low, long count) {
        if (scale < 0 || scale > 15) {
            return Double.NaN;
        }
        double divisor = (double) Int128.powerOfTen(scale) * Lane.countAsDouble(count);
        if (divisor >= EXACT || high >= 1L << 36 || high < -(1L << 36)) {
            return Double.NaN;
        }
        if (high == low >> 63 && low > -EXACT && low < EXACT) {
            return (double) low / divisor;
        }
        double upper = (double) (high << 16 | low >>> 48) * 0x1p48;
        return Quotients.ifCertain(upper, (double) (low << 16 >>> 16), 0, divisor);
    }

    /** The same for a total of any size. */
    void write(BigInteger total, long count, Lane out, int row) {
        if (result == Sum.Result.MEAN || result == Sum.Result.FLOAT_TOTAL) {
            BigInteger divisor = BigInteger.valueOf(result == Sum.Result.MEAN ? count : 1);
            BigInteger unit = BigInteger.TEN.pow(Math.abs(scale));
            out.values()[row] = Lane.toBits(
                    scale < 0
                            ? Quotients.exactly(total.multiply(unit), divisor, 0)
                            : Quotients.exactly(total, divisor.multiply(unit), 0));
        } else if (total.bitLength() < 2 * Long.SIZE) {
            write(total.shiftRight(Long.SIZE).longValue(), total.longValue(), count, out, row);
        } else {
            overflow(total, out, row);
        }
    }

    private void overflow(BigInteger total, Lane out, int row) {
        out.fail(
                row,
                kind == Kind.DECIMAL
                        ? "overflow: the sum " + new BigDecimal(total, scale).toPlainString()
                                + " has more than 38 digits; cast the values to double"
                        : "overflow: the sum " + total + " does not fit " + (kind == Kind.UNSIGNED ? "uint64" : "int64")
                                + "; cast the values to double or decimal(38, 0)");
    }
}
