package dev.mullion.engine.scalar.ecma;

import dev.mullion.model.RequestException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.DoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as JavaScript and Vega write and read them. */
final class NumberText {
    private static final Pattern FLOAT =
            Pattern.compile("[+-]?(?:Infinity|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)");
    private static final Pattern FORMAT = Pattern.compile("(\\+?)(\\$?)(,?)(?:\\.(\\d\\d?))?(~?)([df%])");
    private static final String INFINITY = "\u221E";
    private static final String MINUS = "\u2212";

    private NumberText() {}

    /** The fewest digits that read back as the number. */
    static String write(double number) {
        if (!Double.isFinite(number)) {
            return Double.toString(number);
        }
        if (number == Math.rint(number) && Math.abs(number) < 0x1p53) {
            return Long.toString((long) number);
        }
        BigDecimal digits = shortest(number);
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -6 && exponent < 21
                ? digits.toPlainString()
                : digits.scaleByPowerOfTen(-exponent).toPlainString() + (exponent < 0 ? "e" : "e+") + exponent;
    }

    /** Java 17 writes a digit too many for some doubles. */
    private static BigDecimal shortest(double number) {
        BigDecimal exact = new BigDecimal(number);
        for (int precision = Math.abs(number) < Double.MIN_NORMAL ? 1 : 15; ; precision++) {
            BigDecimal rounded = exact.round(new MathContext(precision, RoundingMode.HALF_EVEN));
            if (Double.parseDouble(rounded.toString()) == number) {
                return rounded.stripTrailingZeros();
            }
        }
    }

    /** The whole, fixed and percent formats of D3. */
    static DoubleFunction<String> format(String specifier) {
        Matcher parts = FORMAT.matcher(specifier);
        if (!parts.matches()) {
            throw new RequestException("the number format \"" + specifier
                    + "\" is not supported; only [+][$][,][.digits][~] followed by d, f or % is");
        }
        String plus = parts.group(1);
        String currency = parts.group(2);
        boolean groups = !parts.group(3).isEmpty();
        boolean trims = !parts.group(5).isEmpty();
        boolean isPercent = parts.group(6).equals("%");
        boolean isWhole = parts.group(6).equals("d");
        int places = isWhole ? 0 : parts.group(4) == null ? 6 : Math.min(20, Integer.parseInt(parts.group(4)));
        return number -> {
            double size = Math.abs(isPercent ? number * 100 : number);
            String digits = isWhole && Double.isInfinite(size) ? INFINITY : write(size);
            boolean isNegative = number < 0;
            if (size < 1e21 || (isWhole && Double.isFinite(size))) {
                BigDecimal fixed =
                        (size < 1e21 ? new BigDecimal(size) : shortest(size)).setScale(places, RoundingMode.HALF_UP);
                digits = (trims ? fixed.stripTrailingZeros() : fixed).toPlainString();
                digits = groups ? grouped(digits) : digits;
                isNegative = Math.copySign(1, number) < 0 && (fixed.signum() != 0 || !plus.isEmpty());
            }
            return (isNegative ? MINUS : plus) + currency + digits + (isPercent ? "%" : "");
        };
    }

    private static String grouped(String digits) {
        StringBuilder text = new StringBuilder(digits);
        for (int at = (digits.contains(".") ? digits.indexOf('.') : digits.length()) - 3; at > 0; at -= 3) {
            text.insert(at, ',');
        }
        return text.toString();
    }

    /** The number that the text starts with, or NaN. */
    static double parseFloat(String text) {
        Matcher number = FLOAT.matcher(EcmaStrings.trim(text));
        return number.lookingAt() ? Double.parseDouble(number.group()) : Double.NaN;
    }

    /** The whole number that the text starts with, or NaN. A base of 0 is 10, or 16 after {@code 0x}. */
    static double parseInt(String written, double base) {
        String text = EcmaStrings.trim(written);
        int start = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        int radix = EcmaMath.int32(base);
        if ((radix == 0 || radix == 16) && text.regionMatches(true, start, "0x", 0, 2)) {
            start += 2;
            radix = 16;
        }
        radix = radix == 0 ? 10 : radix;
        BigInteger value = BigInteger.ZERO;
        int end = start;
        for (; end < text.length() && value.bitLength() <= Double.MAX_EXPONENT + 1; end++) {
            int digit = text.charAt(end) < 0x80 ? Character.digit(text.charAt(end), radix) : -1;
            if (digit < 0) {
                break;
            }
            value = value.multiply(BigInteger.valueOf(radix)).add(BigInteger.valueOf(digit));
        }
        return end == start ? Double.NaN : text.startsWith("-") ? -value.doubleValue() : value.doubleValue();
    }
}
