package dev.mullion.io.text;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.function.LongFunction;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Dates, times and durations in ISO 8601. */
final class Times {
    private static final long MILLIS_PER_DAY = 86_400_000;

    private Times() {}

    /** The format of a temporal type's stored integers. One that no calendar holds is written as the integer. */
    static LongFunction<String> format(ArrowType type) {
        LongFunction<String> format = strictFormat(type);
        return ticks -> {
            try {
                return format.apply(ticks);
            } catch (DateTimeException | ArithmeticException outOfRange) {
                return Long.toString(ticks);
            }
        };
    }

    private static LongFunction<String> strictFormat(ArrowType type) {
        if (type instanceof ArrowType.Date date) {
            long perDay = date.getUnit() == DateUnit.DAY ? 1 : MILLIS_PER_DAY;
            return ticks -> LocalDate.ofEpochDay(Math.floorDiv(ticks, perDay)).toString();
        } else if (type instanceof ArrowType.Time time) {
            return ticks -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(
                    Duration.of(ticks, unit(time.getUnit())).toNanos()));
        } else if (type instanceof ArrowType.Duration duration) {
            return ticks -> Duration.of(ticks, unit(duration.getUnit())).toString();
        }
        ArrowType.Timestamp stamp = (ArrowType.Timestamp) type;
        boolean local = stamp.getTimezone() == null || stamp.getTimezone().isEmpty();
        DateTimeFormatter format = local
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.withZone(ZoneOffset.UTC)
                : DateTimeFormatter.ISO_OFFSET_DATE_TIME.withZone(zone(stamp.getTimezone()));
        return ticks -> format.format(Instant.EPOCH.plus(ticks, unit(stamp.getUnit())));
    }

    /** An instant is as true in UTC when the zone is unknown to Java. */
    static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            return ZoneOffset.UTC;
        }
    }

    private static ChronoUnit unit(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
        };
    }
}
