package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions that read a loosely typed value as a float64, in which a time is milliseconds from 1970. */
public final class Readings {
    private static final double NANOS_PER_MILLI = 1e6;
    private static final Pattern BLANK_ENDS =
            Pattern.compile("^[\\s\\p{Z}\\uFEFF]++|(?<![\\s\\p{Z}\\uFEFF])[\\s\\p{Z}\\uFEFF]++$");
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(?:Infinity|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)");
    private static final Pattern RADIX = Pattern.compile("(?i)0(?:x\\p{XDigit}{1,1024}|o[0-7]{1,1024}|b[01]{1,1024})");
    private static final Pattern YEAR = Pattern.compile("\\d{4}");
    private static final Pattern MOMENT = Pattern.compile(
            "(\\d{4})([-/])(\\d\\d)\\2(\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,3})?)?)(?:(?<=\\.\\d{3})\\d++)? ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    private Readings() {}

    /** ECMAScript's conversion: a boolean is 0 or 1, blank text is 0, and other text that is no number is NaN. */
    public static BoundExpr toNumber(BoundExpr operand) {
        if (operand.kind().isTemporal()) {
            double factor = Math.max(1, operand.type().nanosPerTick() / NANOS_PER_MILLI);
            double divisor = Math.max(1, NANOS_PER_MILLI / operand.type().nanosPerTick());
            return Kernels.strict("to_number", ValueType.FLOAT64, List.of(operand), (in, rows, out) -> {
                long[] ticks = in[0].values();
                long[] results = out.values();
                for (int i = 0; i < rows; i++) {
                    results[i] = Lane.toBits(ticks[i] * factor / divisor);
                }
            });
        }
        if (operand.kind() != Kind.TEXT) {
            return Casts.to(operand, ValueType.FLOAT64);
        }
        return Kernels.rowwise(
                "to_number",
                ValueType.FLOAT64,
                List.of(operand),
                (in, row, out) -> out.values()[row] = Lane.toBits(number(Values.text(in[0], row))));
    }

    private static double number(String written) {
        String text = BLANK_ENDS.matcher(written).replaceAll("");
        if (DECIMAL.matcher(text).matches()) {
            return Double.parseDouble(text);
        }
        if (RADIX.matcher(text).matches()) {
            char mark = Character.toLowerCase(text.charAt(1));
            return new BigInteger(text.substring(2), mark == 'x' ? 16 : mark == 'o' ? 8 : 2).doubleValue();
        }
        return text.isEmpty() ? 0 : Double.NaN;
    }

    /** The start of a year from 0 to 9999, given as a number or as four digits; null for anything else. */
    public static BoundExpr year(BoundExpr operand) {
        return time(
                "read_year", operand, number -> isYear(number, 0) ? startOf((int) number) : Double.NaN, Readings::year);
    }

    /**
     * A year from 1000 to 9999, any other number as it is, or text with a year, a date, or a date and a time, which is
     * in UTC unless it has an offset; null for anything else.
     */
    public static BoundExpr time(BoundExpr operand) {
        return time(
                "read_time",
                operand,
                number -> isYear(number, 1000) ? startOf((int) number) : number,
                Readings::moment);
    }

    private static BoundExpr time(
            String name, BoundExpr given, DoubleUnaryOperator ofNumber, ToDoubleFunction<String> ofText) {
        boolean isText = given.kind() == Kind.TEXT;
        return Kernels.rowwise(
                name, ValueType.FLOAT64, List.of(isText ? given : Casts.toFloat64(given)), (in, row, out) -> {
                    double millis = isText
                            ? ofText.applyAsDouble(Values.text(in[0], row))
                            : ofNumber.applyAsDouble(Lane.toDouble(in[0].values()[row]));
                    out.values()[row] = Lane.toBits(millis);
                    out.valid()[row] = (byte) (Double.isFinite(millis) ? 1 : 0);
                });
    }

    private static boolean isYear(double number, int least) {
        return number >= least && number <= 9999 && number == Math.rint(number);
    }

    private static double startOf(int year) {
        return LocalDate.of(year, 1, 1).toEpochDay() * (ValueType.NANOS_PER_DAY / NANOS_PER_MILLI);
    }

    private static double year(String text) {
        return YEAR.matcher(text).matches() ? startOf(Integer.parseInt(text)) : Double.NaN;
    }

    private static double moment(String text) {
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            return year(text);
        }
        try {
            LocalDate date = LocalDate.parse(parts.group(1) + "-" + parts.group(3) + "-" + parts.group(4));
            LocalTime time = parts.group(5) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(5));
            return (double) date.atTime(time)
                    .toInstant(ZoneOffset.of(Objects.requireNonNullElse(parts.group(6), "Z")))
                    .toEpochMilli();
        } catch (DateTimeException notOnTheCalendar) {
            return Double.NaN;
        }
    }
}
