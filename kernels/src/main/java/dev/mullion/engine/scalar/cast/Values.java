package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.Texts;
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
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * One row of a lane as an object of the classes that literals have, or as {@code byte[]}. It serves constants, messages
 * and the conversions that have no loop of their own.
 */
public final class Values {
    private static final long SECONDS_PER_DAY = 86_400;

    private Values() {}

    /** The value of a row that is not null. */
    public static Object get(ValueType type, Lane lane, int row) {
        long value = lane.values()[row];
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case INTEGER -> value;
            case UNSIGNED -> value >= 0 ? (Object) value : Int128.toBigDecimal(0, value, 0);
            case FLOAT -> Lane.toDouble(value);
            case DECIMAL -> Int128.toBigDecimal(lane.high()[row], value, type.scale());
            case DATE -> LocalDate.ofEpochDay(Math.floorDiv(value, ValueType.NANOS_PER_DAY / type.nanosPerTick()));
            case TIME -> LocalTime.MIDNIGHT.plus(duration(type, value));
            case TIMESTAMP -> {
                Instant instant = Instant.EPOCH.plus(duration(type, value));
                yield type.hasZone() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            }
            case DURATION -> Interval.of(duration(type, value));
            case TEXT -> text(lane, row);
            case BINARY ->
                Arrays.copyOfRange(lane.bytes(), Lane.spanStart(value), Lane.spanStart(value) + Lane.spanLength(value));
            case NULL, OPAQUE -> throw new IllegalArgumentException(type.toString());
        };
    }

    public static String text(Lane lane, int row) {
        long span = lane.values()[row];
        return new String(lane.bytes(), Lane.spanStart(span), Lane.spanLength(span), StandardCharsets.UTF_8);
    }

    public static void setText(String text, Lane lane, int row) {
        setBytes(text.getBytes(StandardCharsets.UTF_8), lane, row);
    }

    private static void setBytes(byte[] bytes, Lane lane, int row) {
        lane.values()[row] = lane.append(bytes, 0, bytes.length);
    }

    /**
     * Stores a value, converted to the type as {@code CAST} does.
     *
     * @throws ArithmeticException if it does not fit
     * @throws DateTimeException if text is not a date or a time
     * @throws IllegalArgumentException if text is not what the type needs
     */
    public static void set(Object value, ValueType type, Lane lane, int row) {
        Object given = value instanceof String text && !type.kind().isBytes() ? Texts.parse(text, type.kind()) : value;
        switch (type.kind()) {
            case BOOLEAN -> lane.values()[row] = toDouble(given) != 0 ? 1 : 0;
            case FLOAT -> lane.values()[row] = Lane.toBits(narrow(toDouble(given), type));
            case INTEGER, UNSIGNED, DECIMAL -> setExact(given, type, lane, row);
            case TEXT -> setText(Texts.format(given), lane, row);
            case BINARY ->
                setBytes(
                        given instanceof byte[] bytes ? bytes : given.toString().getBytes(StandardCharsets.UTF_8),
                        lane,
                        row);
            default -> lane.values()[row] = ticks(given, type);
        }
    }

    private static double toDouble(Object value) {
        return value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).doubleValue();
    }

    private static double narrow(double value, ValueType type) {
        double narrowed = type.bitWidth() == 64
                ? value
                : type.bitWidth() == 32 ? (float) value : Float16.toFloat(Float16.toFloat16((float) value));
        if (Double.isInfinite(narrowed) && !Double.isInfinite(value)) {
            throw new ArithmeticException();
        }
        return narrowed;
    }

    private static void setExact(Object value, ValueType type, Lane lane, int row) {
        BigDecimal number = value instanceof BigDecimal decimal
                ? decimal
                : value instanceof Long integer
                        ? BigDecimal.valueOf(integer)
                        : type.kind() == Kind.DECIMAL
                                ? BigDecimal.valueOf(toDouble(value))
                                : new BigDecimal(Math.rint(toDouble(value)));
        // Checked before rescaling, which takes as long as an exponent is large.
        long magnitude = (long) number.precision() - number.scale() + type.scale();
        if (magnitude > Int128.PRECISION && number.signum() != 0) {
            throw new ArithmeticException();
        }
        BigDecimal rounded = magnitude < 0 || number.signum() == 0
                ? BigDecimal.ZERO
                : number.setScale(type.scale(), RoundingMode.HALF_UP);
        BigInteger unscaled = rounded.unscaledValue();
        boolean fits = type.arrow() instanceof ArrowType.Decimal decimal
                ? rounded.precision() <= decimal.getPrecision()
                : unscaled.bitLength() <= type.valueBits() && (type.isSigned() || unscaled.signum() >= 0);
        if (!fits) {
            throw new ArithmeticException();
        }
        lane.values()[row] = unscaled.longValue();
        if (type.kind() == Kind.DECIMAL) {
            lane.high()[row] = unscaled.shiftRight(Long.SIZE).longValue();
        }
    }

    private static Duration duration(ValueType type, long ticks) {
        long perSecond = ValueType.NANOS_PER_SECOND / type.nanosPerTick();
        return Duration.ofSeconds(
                Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, perSecond) * type.nanosPerTick());
    }

    /** What a date or timestamp shows on the clocks of its zone. */
    public static ZonedDateTime zoned(ValueType type, ZoneId zone, long ticks) {
        return (type.nanosPerTick() == ValueType.NANOS_PER_DAY
                        ? Instant.ofEpochSecond(Math.multiplyExact(ticks, SECONDS_PER_DAY))
                        : Instant.EPOCH.plus(duration(type, ticks)))
                .atZone(zone);
    }

    /** A temporal value in the ticks of a type, rounded down. One without a zone is read in the type's. */
    public static long ticks(Object value, ValueType type) {
        if (value instanceof Interval interval) {
            if (interval.followsCalendar()) {
                throw new ArithmeticException();
            }
            return ticks(interval.time().getSeconds(), interval.time().getNano(), type);
        }
        if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / type.nanosPerTick();
        }
        ZonedDateTime time = value instanceof LocalDate date
                ? date.atStartOfDay(type.zone())
                : value instanceof LocalDateTime local
                        ? local.atZone(type.zone())
                        : value instanceof Instant instant ? instant.atZone(ZoneOffset.UTC) : (ZonedDateTime) value;
        if (type.kind() == Kind.DATE) {
            long days = time.toLocalDate().toEpochDay();
            return type.nanosPerTick() == ValueType.NANOS_PER_DAY
                    ? Math.toIntExact(days)
                    : Math.multiplyExact(days, SECONDS_PER_DAY * 1000);
        }
        if (type.kind() == Kind.TIME) {
            return ticks(time.toLocalTime(), type);
        }
        return ticks(
                time.toEpochSecond() + (type.hasZone() ? 0 : time.getOffset().getTotalSeconds()), time.getNano(), type);
    }

    private static long ticks(long seconds, int nanos, ValueType type) {
        long perSecond = ValueType.NANOS_PER_SECOND / type.nanosPerTick();
        long borrowed = seconds < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(seconds + borrowed, perSecond), nanos / type.nanosPerTick() - borrowed * perSecond);
    }
}
