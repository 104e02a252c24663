package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampSecTZVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every calendar function around every change of the clocks in every zone, up to 2030. The start of a period is found
 * the slow way: as the first instant at which the clocks show a time in it.
 */
class ClockChangesTest {
    private static final Instant LAST = Instant.parse("2030-01-01T00:00:00Z");
    private static final LocalDateTime ORIGIN = LocalDateTime.parse("2001-02-03T02:30");
    private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuuMMddHHmmss");
    private static final Map<String, ToLongFunction<ZonedDateTime>> EXPECTED = new LinkedHashMap<>();

    static {
        Map<String, UnaryOperator<LocalDate>> periods = Map.of(
                "day", date -> date,
                "week", date -> date.with(DayOfWeek.MONDAY),
                "month", date -> date.withDayOfMonth(1),
                "quarter", date -> date.with(IsoFields.DAY_OF_QUARTER, 1),
                "year", date -> date.withDayOfYear(1));
        periods.forEach((unit, first) -> {
            ToLongFunction<ZonedDateTime> start =
                    t -> firstAt(first.apply(t.toLocalDate()).atStartOfDay(), t.getZone());
            EXPECTED.put("epoch(date_trunc('" + unit + "', t))", start);
            EXPECTED.put("epoch(time_bucket(INTERVAL 1 " + unit + ", t))", start);
        });
        EXPECTED.put("epoch(date_trunc('hour', t))", t -> startOf(ChronoUnit.HOURS, t));
        EXPECTED.put("epoch(date_trunc('minute', t))", t -> startOf(ChronoUnit.MINUTES, t));
        EXPECTED.put("epoch(date_trunc('second', t))", ZonedDateTime::toEpochSecond);
        EXPECTED.put(
                "epoch(time_bucket(INTERVAL 1 CALENDAR DAY, t, '" + ORIGIN + "'))",
                t -> LongStream.of(1, 0, -1, -2)
                        .map(days -> t.toLocalDate()
                                .plusDays(days)
                                .atTime(ORIGIN.toLocalTime())
                                .atZone(t.getZone())
                                .toEpochSecond())
                        .filter(start -> start <= t.toEpochSecond())
                        .findFirst()
                        .orElseThrow());
        Map.of(
                        "year", ChronoField.YEAR,
                        "isoyear", IsoFields.WEEK_BASED_YEAR,
                        "quarter", IsoFields.QUARTER_OF_YEAR,
                        "month", ChronoField.MONTH_OF_YEAR,
                        "week", IsoFields.WEEK_OF_WEEK_BASED_YEAR,
                        "day", ChronoField.DAY_OF_MONTH,
                        "doy", ChronoField.DAY_OF_YEAR,
                        "isodow", ChronoField.DAY_OF_WEEK)
                .forEach((part, field) -> EXPECTED.put(part + "(t)", t -> t.getLong(field)));
        EXPECTED.put(
                "hour(t) * 3600 + minute(t) * 60 + second(t)",
                t -> t.toLocalTime().toSecondOfDay());
        EXPECTED.put("epoch(t::time)", t -> t.toLocalTime().toSecondOfDay());
        EXPECTED.put("epoch(date(t))", t -> t.toLocalDate().toEpochDay() * 86_400);
        EXPECTED.put("epoch(t AT TIME ZONE 'ZONE')", t -> t.toLocalDateTime().toEpochSecond(ZoneOffset.UTC));
        EXPECTED.put(
                "epoch(t::timestamp AT TIME ZONE 'ZONE')",
                t -> t.withEarlierOffsetAtOverlap().toEpochSecond());
        EXPECTED.put("strftime(t, '%Y%m%d%H%M%S')::bigint", t -> Long.parseLong(FORMAT.format(t)));
        EXPECTED.put("epoch(t + INTERVAL 1 DAY)", t -> t.plusHours(24).toEpochSecond());
        EXPECTED.put("epoch(t + INTERVAL 1 CALENDAR DAY)", t -> t.plusDays(1).toEpochSecond());
        EXPECTED.put("epoch(t - INTERVAL 1 CALENDAR DAY)", t -> t.minusDays(1).toEpochSecond());
        EXPECTED.put("epoch(add_months(t, 1))", t -> t.plusMonths(1).toEpochSecond());
        EXPECTED.put(
                "date_diff('day', t - INTERVAL 2 HOUR, t)",
                t -> ChronoUnit.DAYS.between(t.minusHours(2).toLocalDate(), t.toLocalDate()));
        EXPECTED.put(
                "date_diff('hour', t - INTERVAL 2 HOUR, t)",
                t -> (startOf(ChronoUnit.HOURS, t) - startOf(ChronoUnit.HOURS, t.minusHours(2))) / 3600);
    }

    /** The first second at which the clocks show this time or a later one. */
    private static long firstAt(LocalDateTime local, ZoneId zone) {
        ZoneRules rules = zone.getRules();
        return rules.getValidOffsets(local).stream()
                .mapToLong(local::toEpochSecond)
                .min()
                .orElseGet(() -> rules.getTransition(local).toEpochSecond());
    }

    /** An hour or a minute that the clocks repeat from its start is two. */
    private static long startOf(ChronoUnit unit, ZonedDateTime time) {
        LocalDateTime start = time.toLocalDateTime().truncatedTo(unit);
        long result = time.getZone().getRules().isValidOffset(start, time.getOffset())
                ? start.toEpochSecond(time.getOffset())
                : firstAt(start, time.getZone());
        if (result > time.toEpochSecond()) {
            throw new AssertionError(time + " is before its own start");
        }
        return result;
    }

    @Test
    void everyFunctionAgreesWithJavaTime() {
        Set<ZoneRules> seen = new HashSet<>();
        List<ZoneId> zones = ZoneId.getAvailableZoneIds().stream()
                .sorted()
                .map(ZoneId::of)
                .filter(zone -> !zone.getRules().isFixedOffset() && seen.add(zone.getRules()))
                .toList();
        assertThat(zones).hasSizeGreaterThan(300);
        zones.forEach(ClockChangesTest::check);
    }

    /**
     * Both sides of each change, the end of what it skips or repeats, and times that a day or a month moves into that.
     */
    private static List<ZonedDateTime> around(ZoneId zone) {
        List<ZonedDateTime> times = new ArrayList<>();
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("1800-01-01T00:00:00Z"));
        while (change != null && change.getInstant().isBefore(LAST)) {
            ZonedDateTime at = change.getInstant().atZone(zone);
            LocalDateTime inside =
                    change.getDateTimeBefore().plus(change.getDuration().dividedBy(2));
            times.addAll(
                    List.of(at.minusSeconds(1), at, at.plus(change.getDuration().abs())));
            Stream.of(inside.minusDays(1), inside.plusDays(1), inside.minusMonths(1))
                    .forEach(local -> times.add(local.atZone(zone)));
            change = zone.getRules().nextTransition(change.getInstant());
        }
        return times;
    }

    private static void check(ZoneId zone) {
        List<ZonedDateTime> times = around(zone);
        WindowPlan plan = Mullion.sql(EXPECTED.keySet().stream()
                .map(expression -> "(" + expression.replace("'ZONE'", "'" + zone + "'") + ")::bigint")
                .collect(Collectors.joining(", ", "SELECT ", "")));
        try (BufferAllocator allocator = Mullion.newAllocator();
                TimeStampSecTZVector vector = new TimeStampSecTZVector("t", allocator, zone.getId())) {
            for (int row = 0; row < times.size(); row++) {
                vector.setSafe(row, times.get(row).toEpochSecond());
            }
            vector.setValueCount(times.size());
            try (VectorSchemaRoot result = plan.apply(VectorSchemaRoot.of(vector), allocator)) {
                Iterator<FieldVector> columns = result.getFieldVectors().iterator();
                EXPECTED.forEach((expression, expected) -> {
                    BigIntVector found = (BigIntVector) columns.next();
                    assertThat(IntStream.range(0, times.size())
                                    .filter(row -> found.get(row) != expected.applyAsLong(times.get(row)))
                                    .mapToObj(times::get))
                            .as("times where %s is wrong", expression)
                            .isEmpty();
                });
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            America/Havana    | day  | 2023-11-05T17:00:00Z | 2023-11-05T04:00:00Z
            America/Havana    | day  | 2023-11-05T05:30:00Z | 2023-11-05T04:00:00Z
            America/Havana    | hour | 2023-11-05T05:30:00Z | 2023-11-05T05:00:00Z
            America/Sao_Paulo | day  | 2018-11-04T15:00:00Z | 2018-11-04T03:00:00Z
            America/Toronto   | day  | 1919-03-31T04:40:00Z | 1919-03-31T04:30:00Z
            Pacific/Chatham   | hour | 2023-09-23T14:05:00Z | 2023-09-23T14:00:00Z
            """)
    void aPeriodStartsAtItsFirstInstant(String zone, String unit, String time, Instant start) {
        TestTable result = Tables.of("t timestamp[s, " + zone + "]", time).sql("date_trunc('" + unit + "', t) AS r");
        assertThat(result.values("r")).containsExactly(start);
    }
}
