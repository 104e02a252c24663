package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.model.tree.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as text and back, as {@code CAST} and literals write them. */
public final class Texts {
    private static final int LONGEST_NUMBER = 1000;
    private static final int LONGEST_QUOTED = 60;
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(-?\\d{4,9})[-/](\\d\\d?)[-/](\\d\\d?)(?:[T ](\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|UTC|[+-][\\d:]{2,5})?)?");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ISO_LOCAL_TIME;

    private Texts() {}

    public static Object parse(String written, Kind kind) {
        String text = written.strip();
        return switch (kind) {
            case BOOLEAN ->
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "true", "t", "yes", "y", "1" -> true;
                    case "false", "f", "no", "n", "0" -> false;
                    default -> throw new IllegalArgumentException();
                };
            case DATE, TIMESTAMP -> moment(text);
            case TIME -> time(text);
            case DURATION -> Interval.parse(text).orElseThrow(IllegalArgumentException::new);
            default -> number(text, kind == Kind.FLOAT);
        };
    }

    private static Object number(String text, boolean isFloat) {
        if (text.length() > LONGEST_NUMBER) {
            throw new IllegalArgumentException();
        }
        return switch (isFloat ? text.toLowerCase(Locale.ROOT) : "") {
            case "nan" -> Double.NaN;
            case "inf", "infinity", "+inf", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> {
                BigDecimal number = new BigDecimal(text);
                yield isFloat ? (Object) Double.valueOf(text) : number;
            }
        };
    }

    private static LocalTime time(String text) {
        return LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text);
    }

    /** A date, a date and time, or with an offset an instant. */
    private static Object moment(String text) {
        Matcher parts = TIMESTAMP.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException(text);
        }
        LocalDate date = LocalDate.of(
                Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
        if (parts.group(4) == null) {
            return date;
        }
        LocalDateTime local = date.atTime(time(parts.group(4)));
        return parts.group(5) == null
                ? local
                : local.atZone(ZoneId.of(parts.group(5))).toInstant();
    }

    public static String format(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof Double number) {
            return format(number, Double.toString(number));
        } else if (value instanceof Float number) {
            return format(number, Float.toString(number));
        } else if (value instanceof LocalTime time) {
            return TIME.format(time);
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + TIME.format(time);
        } else if (value instanceof ZonedDateTime time) {
            return format(time.toLocalDateTime())
                    + time.getOffset().getId().replace("Z", "+00").replaceFirst(":00$", "");
        } else if (value instanceof Instant instant) {
            return format(instant.atZone(ZoneOffset.UTC));
        } else if (value instanceof byte[] bytes) {
            return new String(bytes, StandardCharsets.UTF_8);
        }
        return value.toString();
    }

    private static String format(double number, String digits) {
        if (!Double.isFinite(number)) {
            return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
        }
        if (!digits.contains("E")) {
            return digits;
        }
        BigDecimal exact = new BigDecimal(digits).stripTrailingZeros();
        int exponent = exact.precision() - exact.scale() - 1;
        return exponent >= -4 && exponent < 16
                ? exact.setScale(Math.max(1, exact.scale()), RoundingMode.UNNECESSARY)
                        .toPlainString()
                : exact.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                        + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    /** A value for a message. */
    public static String quote(Object value) {
        String text = format(value);
        String shown = text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
        return value instanceof String ? "'" + shown + "'" : shown;
    }
}
