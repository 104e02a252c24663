package dev.mullion.engine.scalar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.SqlTypes;
import dev.mullion.engine.scalar.text.Texts;
import dev.mullion.engine.scalar.time.Calendar;
import dev.mullion.engine.scalar.time.Gregorian;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Test;

/** The calendar's fast paths against java.time, which defines each function. */
class CalendarLoopsTest {
    private static final List<String> UNITS = List.of(
            "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond");

    /** Among them are changes of half an hour, at midnight and of a whole day. */
    private static final List<ValueType> MOMENTS = List.of(
            ValueType.DATE32,
            ValueType.of(new ArrowType.Date(DateUnit.MILLISECOND)),
            ValueType.timestamp(TimeUnit.MICROSECOND, null),
            ValueType.timestamp(TimeUnit.NANOSECOND, null),
            ValueType.timestamp(TimeUnit.SECOND, "UTC"),
            ValueType.timestamp(TimeUnit.MILLISECOND, "-03:30"),
            ValueType.timestamp(TimeUnit.MICROSECOND, "Europe/Amsterdam"),
            ValueType.timestamp(TimeUnit.NANOSECOND, "America/Sao_Paulo"),
            ValueType.timestamp(TimeUnit.SECOND, "Australia/Lord_Howe"),
            ValueType.timestamp(TimeUnit.MILLISECOND, "Pacific/Apia"));

    private final Sample sample = new Sample(1, 300);

    @Test
    void everyDayHasTheDateThatJavaGivesIt() {
        for (LocalDate date = LocalDate.of(1, 1, 1); date.getYear() < 10_000; date = date.plusDays(1)) {
            long packed = Gregorian.date(date.toEpochDay());
            assertEquals(12 * date.getYear() + date.getMonthValue() - 1, Gregorian.monthOf(packed));
            assertEquals(date.getDayOfMonth(), Gregorian.dayOf(packed));
            assertEquals(date.toEpochDay(), Gregorian.days(date.getYear(), date.getMonthValue(), date.getDayOfMonth()));
        }
    }

    @Test
    void everyDayInAndAroundTheTablesHasItsParts() {
        long first = LocalDate.of(1899, 1, 1).toEpochDay();
        long end = LocalDate.of(2081, 1, 1).toEpochDay();
        Sample days = new Sample(5, (int) (end - first) * 11 / 10);
        BoundExpr dates = days.longs(
                ValueType.DATE32, LongStream.iterate(first, day -> day + 1).iterator()::nextLong);
        Calendar.partNames().forEach(part -> days.checkFastPaths(Sample.call(part, dates)));
        days.checkFastPaths(Sample.call("date_trunc", "quarter", dates));
        days.checkFastPaths(Casts.to(dates, ValueType.TEXT));
    }

    @Test
    void partsTruncationsAndDifferences() {
        for (ValueType type : MOMENTS) {
            BoundExpr time = moments(type);
            Calendar.partNames().forEach(part -> check(part, time));
            for (String unit : UNITS) {
                check("date_trunc", unit, time);
                check("date_diff", unit, time, moments(type));
                check("date_sub", unit, time, moments(type));
            }
            check("last_day", time);
        }
        for (TimeUnit unit : TimeUnit.values()) {
            BoundExpr duration = sample.longs(ValueType.duration(unit), sample::anyLong);
            UNITS.subList(UNITS.indexOf("day"), UNITS.size()).forEach(part -> check(part, duration));
            Stream.of(TimeUnit.values())
                    .forEach(to -> sample.checkFastPaths(Casts.to(duration, ValueType.duration(to))));
        }
    }

    @Test
    void bucketsAndAdditions() {
        BoundExpr steps = integers(-30, 30);
        for (ValueType type : MOMENTS) {
            BoundExpr time = moments(type);
            for (String width : List.of("7 minutes", "1 day", "10 days", "1 month", "5 months", "9000 years")) {
                check("time_bucket", width, time);
                check("time_bucket", width, time, LocalDate.of(2021, 3, 1));
            }
            check("time_bucket", "5 hours", time, moments(type));
            check("add_months", time, steps);
            check("add_calendar_days", time, steps);
        }
        check("+", moments(ValueType.DATE32), steps);
        check("-", moments(ValueType.DATE32), steps);
        check("make_date", integers(-5, 10_005), integers(0, 14), integers(25, 33));
    }

    @Test
    void castsAndText() {
        for (ValueType type : MOMENTS) {
            BoundExpr time = moments(type);
            BoundExpr text = Casts.orNull(time, ValueType.TEXT);
            sample.checkFastPaths(text);
            check("strftime", time, "%Y %y %m %b %B %d %j %a %A %u %G %V %H %I %p %M %S %f é %%F %");
            MOMENTS.forEach(to -> sample.checkFastPaths(Casts.to(time, to)));
            if (type.kind() == Kind.TIMESTAMP) {
                sample.checkFastPaths(Casts.to(time, SqlTypes.named("time")));
            }
            sample.checkFastPaths(Casts.to(sample.texts(() -> spelling(type)), type));
        }
    }

    private void check(String name, Object... arguments) {
        sample.checkFastPaths(Sample.call(name, arguments));
    }

    private BoundExpr integers(int least, int limit) {
        return sample.longs(
                ValueType.INT64,
                () -> sample.random.nextInt(10) == 0 ? sample.anyLong() : sample.random.nextInt(least, limit));
    }

    private BoundExpr moments(ValueType type) {
        if (type.kind() == Kind.DATE) {
            long perDay = ValueType.NANOS_PER_DAY / type.nanosPerTick();
            return sample.longs(
                    type, () -> perDay * sample.oneOf((long) (int) sample.anyLong(), second(type) / 86_400));
        }
        long perSecond = ValueType.NANOS_PER_SECOND / type.nanosPerTick();
        return sample.longs(
                type,
                () -> sample.random.nextInt(8) == 0
                        ? sample.anyLong()
                        : second(type) * perSecond + sample.oneOf(0L, -1L, sample.random.nextLong(perSecond)));
    }

    /** Often beside a change of the clocks, or a whole number of days from one. */
    private long second(ValueType type) {
        long second = sample.random.nextLong(-2_300_000_000L, sample.oneOf(2_000_000_000L, 7_400_000_000L));
        ZoneOffsetTransition next = type.zone().getRules().nextTransition(Instant.ofEpochSecond(second));
        return next == null || sample.random.nextInt(4) == 0
                ? second
                : next.toEpochSecond() + 1800L * sample.random.nextInt(-3, 4) + 86_400L * sample.oneOf(0, 0, 1, -1, 30);
    }

    /** A local time, cut short or with one character changed at times. */
    private String spelling(ValueType type) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(
                second(type), 0, type.zone().getRules().getOffset(Instant.EPOCH));
        StringBuilder text = new StringBuilder(
                Texts.format(time) + sample.oneOf("", "", "Z", ".", ".5", ".123456Z", ".123456789", ".1234567891"));
        text.setLength(sample.oneOf(text.length(), text.length(), 10, sample.random.nextInt(1, text.length())));
        if (sample.random.nextInt(3) == 0) {
            text.setCharAt(
                    sample.random.nextInt(text.length()), sample.oneOf('0', '3', '6', '9', 'T', ' ', '/', ':', 'é'));
        }
        return text.toString();
    }
}
