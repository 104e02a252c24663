package dev.mullion.testing;

import dev.mullion.model.tree.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The Java values that stand for Arrow's. Results always have these forms; a literal may also be anything whose text
 * reads as one, such as {@code 1} for a float, {@code "NaN"} or {@code "2024-02-29"}.
 *
 * <ul>
 *   <li>Integers are Long, but uint64 and the raw bits of an interval BigInteger. Floats are Double, decimals BigDecimal.
 *   <li>LocalDate, LocalTime, Duration; a timestamp is an Instant if it has a zone, else a LocalDateTime.
 *   <li>Text is a String, and binary a String of lower-case hex digits.
 *   <li>Lists and structs are a List, a map is a List of two-element Lists, and a union {@code List.of(member, value)}.
 *   <li>Dictionaries, run-end encoding and extension types have the values of what they hold.
 * </ul>
 */
public final class Values {
    private static final BigInteger BILLION = BigInteger.TEN.pow(9);

    private Values() {}

    /** A list that may hold nulls. */
    public static List<Object> list(Object... values) {
        return Arrays.asList(values);
    }

    /** The value that a literal stands for in a column. */
    public static Object of(Field field, Object literal) {
        if (literal == null) {
            return null;
        }
        List<Field> children = field.getChildren();
        if (field.getType() instanceof ArrowType.RunEndEncoded) {
            return of(children.get(1), literal);
        }
        if (children.isEmpty()) {
            return scalar(field.getType(), literal.toString());
        }
        List<?> parts = (List<?>) literal;
        if (field.getType() instanceof ArrowType.Union) {
            return List.of(parts.get(0), of(children.get((Integer) parts.get(0)), parts.get(1)));
        }
        boolean struct = field.getType() instanceof ArrowType.Struct;
        return IntStream.range(0, parts.size())
                .mapToObj(i -> of(children.get(struct ? i : 0), parts.get(i)))
                .toList();
    }

    private static Object scalar(ArrowType type, String text) {
        return switch (type.getTypeID()) {
            case Bool -> Boolean.valueOf(text);
            case Int, Interval -> fromBits(type, new BigInteger(text));
            case FloatingPoint -> fromBits(type, toBits(type, Double.valueOf(text)));
            case Decimal ->
                new BigDecimal(text).setScale(((ArrowType.Decimal) type).getScale(), RoundingMode.UNNECESSARY);
            case Date -> LocalDate.parse(text);
            case Time -> LocalTime.parse(text);
            case Duration -> Duration.parse(text);
            case Timestamp ->
                ((ArrowType.Timestamp) type).getTimezone() == null
                        ? LocalDateTime.parse(text)
                        : text.endsWith("Z")
                                ? Instant.parse(text)
                                : LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
            default -> text;
        };
    }

    /** The bytes of one value of a fixed-width type. */
    public static int width(ArrowType type) {
        return TypeLayout.getTypeLayout(type).getBufferLayouts().get(1).getTypeBitWidth() / 8;
    }

    /** The value of a fixed-width type whose bytes, read as an integer, are these. */
    public static Object fromBits(ArrowType type, BigInteger bits) {
        if (type instanceof ArrowType.Int integer) {
            int width = integer.getBitWidth();
            BigInteger value = integer.getIsSigned() ? bits : bits.mod(BigInteger.ONE.shiftLeft(width));
            return width == 64 && !integer.getIsSigned() ? value : (Object) value.longValueExact();
        } else if (type instanceof ArrowType.FloatingPoint floating) {
            return switch (floating.getPrecision()) {
                case HALF -> (double) Float16.toFloat(bits.shortValue());
                case SINGLE -> (double) Float.intBitsToFloat(bits.intValue());
                case DOUBLE -> Double.longBitsToDouble(bits.longValue());
            };
        } else if (type instanceof ArrowType.Decimal decimal) {
            return new BigDecimal(bits, decimal.getScale());
        } else if (type instanceof ArrowType.Interval) {
            return bits;
        }
        BigInteger[] parts = bits.multiply(nanosPerTick(type)).divideAndRemainder(BILLION);
        Duration time = Duration.ofSeconds(parts[0].longValueExact(), parts[1].longValue());
        if (type instanceof ArrowType.Timestamp stamp) {
            Instant instant = Instant.EPOCH.plus(time);
            return stamp.getTimezone() == null ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
        }
        return switch (type.getTypeID()) {
            case Date -> LocalDate.ofInstant(Instant.EPOCH.plus(time), ZoneOffset.UTC);
            case Time -> LocalTime.ofNanoOfDay(time.toNanos());
            default -> time;
        };
    }

    static BigInteger toBits(ArrowType type, Object value) {
        if (type instanceof ArrowType.FloatingPoint floating) {
            Double number = (Double) value;
            return BigInteger.valueOf(
                    switch (floating.getPrecision()) {
                        case HALF -> Float16.toFloat16(number.floatValue());
                        case SINGLE -> Float.floatToIntBits(number.floatValue());
                        case DOUBLE -> Double.doubleToLongBits(number);
                    });
        } else if (value instanceof Number) {
            return exact(value).unscaledValue();
        }
        return exact(value)
                .movePointRight(9)
                .divide(new BigDecimal(nanosPerTick(type)))
                .toBigIntegerExact();
    }

    /** A finite number or a boolean without rounding, or the seconds of a temporal value from its origin. */
    public static BigDecimal exact(Object value) {
        if (value instanceof Long number) {
            return BigDecimal.valueOf(number);
        } else if (value instanceof Double number) {
            return new BigDecimal(number);
        } else if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        } else if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (value instanceof LocalDate date) {
            return BigDecimal.valueOf(date.toEpochDay() * 86_400);
        } else if (value instanceof LocalTime time) {
            return BigDecimal.valueOf(time.toNanoOfDay(), 9);
        } else if (value instanceof LocalDateTime stamp) {
            return exact(stamp.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant instant) {
            return BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), 9));
        } else if (value instanceof Duration time) {
            return BigDecimal.valueOf(time.toSeconds()).add(BigDecimal.valueOf(time.toNanosPart(), 9));
        }
        return (BigDecimal) value;
    }

    /** What 1 stands for in a temporal type. */
    public static BigInteger nanosPerTick(ArrowType type) {
        if (type instanceof ArrowType.Date date) {
            return BigInteger.valueOf(date.getUnit() == DateUnit.DAY ? 86_400_000_000_000L : 1_000_000);
        }
        TimeUnit unit = type instanceof ArrowType.Time time
                ? time.getUnit()
                : type instanceof ArrowType.Timestamp stamp ? stamp.getUnit() : ((ArrowType.Duration) type).getUnit();
        return BigInteger.TEN.pow(9 - 3 * unit.getFlatbufID());
    }

    static boolean isText(ArrowType type) {
        return type instanceof ArrowType.Utf8
                || type instanceof ArrowType.LargeUtf8
                || type instanceof ArrowType.Utf8View;
    }

    /** The bytes of a text or binary value. */
    public static byte[] toBytes(ArrowType type, Object value) {
        return isText(type)
                ? ((String) value).getBytes(StandardCharsets.UTF_8)
                : HexFormat.of().parseHex((String) value);
    }

    static String fromBytes(ArrowType type, byte[] bytes) {
        return isText(type)
                ? new String(bytes, StandardCharsets.UTF_8)
                : HexFormat.of().formatHex(bytes);
    }
}
