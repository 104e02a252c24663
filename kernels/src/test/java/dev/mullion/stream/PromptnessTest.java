package dev.mullion.stream;

import static dev.mullion.stream.Streams.byId;
import static dev.mullion.stream.Streams.open;
import static dev.mullion.stream.Streams.range;
import static dev.mullion.stream.Streams.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestStream;
import dev.mullion.testing.TestTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A row comes out of the first call after which nothing can change it, and of no earlier one. */
class PromptnessTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "row_number() OVER w",
                "rank() OVER w",
                "dense_rank() OVER w",
                "lag(x, 2) OVER w",
                "lag(g) OVER w",
                "lag(x IGNORE NULLS) OVER w",
                "delta(x) OVER w",
                "first_value(g) OVER w",
                "fill_forward(x) OVER w",
                "fill_backward(x) OVER w",
                "ewm_mean(x, 0.5) OVER w",
                "conditional_change_event(x) OVER w",
                "sum(x) OVER (w ROWS UNBOUNDED PRECEDING)",
                "median(x) OVER (w ROWS 5 PRECEDING)",
                "count(DISTINCT x) OVER (w ROWS x PRECEDING)",
                "sum(x) OVER (w RANGE BETWEEN 5 PRECEDING AND 1 PRECEDING)",
                "mode(x) OVER (w GROUPS BETWEEN 2 PRECEDING AND 1 PRECEDING)",
                "lag(lag(x) OVER w) OVER (ORDER BY t)",
                "sum(x) OVER (PARTITION BY g ROWS 1 PRECEDING)"
            })
    void aRowWithNothingAheadComesOutOfItsOwnPush(String call) {
        try (TestStream stream = open(call + " AS r")) {
            assertThat(stream.push(rows("a", 2, 1, "b", 2, 2, "a", 1, 3)).values("x"))
                    .containsExactly(1L, 2L, 3L);
            assertThat(stream.push(rows("a", 2, 4)).values("x")).containsExactly(4L);
            assertThat(stream.push(rows("a", 9, 5)).values("x")).containsExactly(5L);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lead(x) OVER w | 1",
                "lead(g, 2) OVER w | 2",
                "sum(x) OVER w | 1",
                "fill(x) OVER w | 2",
                "median(x) OVER (w ROWS BETWEEN 1 PRECEDING AND 3 FOLLOWING) | 3",
                "sum(x) OVER (w RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) | 2",
                "sum(x) OVER (w GROUPS BETWEEN CURRENT ROW AND 1 FOLLOWING) | 2",
                "lead(lead(x) OVER w) OVER w | 2"
            })
    void aRowWaitsForNoMoreRowsThanItNeeds(String call, long later) {
        try (TestStream stream = open(call + " AS r")) {
            for (long t = 0; t < 6; t++) {
                assertThat(stream.push(rows("a", t, 1)).values("t"))
                        .isEqualTo(t < later ? List.of() : List.of(t - later));
            }
        }
    }

    /** The type of the key, its order and frame's end, a row's key, a watermark that is too early, and one that is not. */
    static Stream<Arguments> watermarks() {
        String peers = " RANGE BETWEEN CURRENT ROW AND CURRENT ROW";
        Function<String, String> ahead = offset -> " RANGE BETWEEN CURRENT ROW AND " + offset + " FOLLOWING";
        Instant noon = Instant.parse("2024-01-31T12:00:00Z");
        LocalDateTime local = LocalDateTime.parse("2024-01-31T12:00:00");
        Instant first = Instant.ofEpochMilli(Long.MIN_VALUE);
        return Stream.of(
                Arguments.of("timestamp[ms, UTC]", "DESC" + peers, first, first.plusNanos(1), first),
                Arguments.of("int8", peers, 5, 4.9, 5),
                Arguments.of("int8", peers, 127, -1e30, BigInteger.TEN.pow(50)),
                Arguments.of("int32", "DESC" + peers, 5, 5.1, "5"),
                Arguments.of("int32", ahead.apply("2"), 5, 6, 7),
                Arguments.of("int32", ahead.apply("2.5"), 5, 6, 7),
                Arguments.of("int32", "DESC" + ahead.apply("2"), 5, 4, 3),
                Arguments.of("int32", "GROUPS CURRENT ROW", 5, 4, 5),
                Arguments.of("uint64", peers, "18446744073709551614", Long.MAX_VALUE, "18446744073709551614"),
                Arguments.of("float64", peers, 0.1, Math.nextDown(0.1), 0.1),
                Arguments.of("float64", ahead.apply("2"), 1, Math.nextDown(3.0), 3),
                Arguments.of("float64", "DESC" + ahead.apply("0.1"), 0.3, 0.2, 0.3 - 0.1),
                Arguments.of("float32", ahead.apply("0.2"), 0.1, 0.29, 0.1f + 0.2f),
                Arguments.of("decimal128(30, 2)", ahead.apply("0.25"), "1.50", 1.749, new BigDecimal("1.75")),
                Arguments.of("decimal128(30, 2)", "DESC" + peers, "-1.50", "-1.499", -1.5),
                Arguments.of("bool", peers, true, false, "true"),
                Arguments.of("utf8", peers, "b", "azz", "b"),
                Arguments.of("dictionary<utf8>", "DESC" + peers, "b", "ba", "b"),
                Arguments.of("binary", peers, "80", new byte[] {127}, new byte[] {-128}),
                Arguments.of("date32", peers, "2024-01-31", noon.minus(Duration.ofDays(1)), LocalDate.of(2024, 1, 31)),
                Arguments.of("date32", "DESC" + peers, "2024-01-31", local, "2024-01-31"),
                Arguments.of("date64", ahead.apply("INTERVAL 2 DAYS"), "2024-01-31", "2024-02-01", "2024-02-02"),
                Arguments.of("date32", ahead.apply("INTERVAL 1 MONTH"), "2024-01-31", "2024-02-28", "2024-02-29"),
                Arguments.of("time[ms]", peers, "09:30", LocalTime.of(9, 29), "09:30"),
                Arguments.of("duration[s]", "DESC" + peers, "PT5S", Duration.ofMillis(5001), "5 seconds"),
                Arguments.of("timestamp[s]", peers, local, local.minusNanos(1), noon.getEpochSecond()),
                Arguments.of("timestamp[s, UTC]", "DESC" + peers, noon, noon.plusMillis(1), noon),
                Arguments.of(
                        "timestamp[ms, Europe/Oslo]",
                        peers,
                        noon,
                        local,
                        OffsetDateTime.parse("2024-01-31T07:00-05:00")),
                Arguments.of(
                        "timestamp[us]",
                        ahead.apply("INTERVAL 1 MONTH"),
                        local,
                        local.plusMonths(1).minusNanos(1),
                        local.plusMonths(1)),
                Arguments.of(
                        "timestamp[s, Europe/Oslo]",
                        ahead.apply("INTERVAL '1 calendar day'"),
                        "2024-03-30T11:00:00Z",
                        "2024-03-31 11:59:59",
                        "2024-03-31 12:00:00"));
    }

    @ParameterizedTest
    @MethodSource("watermarks")
    void aWatermarkEndsTheWaitAsSoonAsItHasPassed(String type, String frame, Object key, Object early, Object enough) {
        TestTable row = Tables.of("t " + type, key).with("x int32", 7);
        for (String function : List.of("sum", "median")) {
            WindowPlan plan = Mullion.sql(function + "(x) OVER (ORDER BY t " + frame + ") AS r");
            try (TestStream stream = new TestStream(plan, row, Options.defaults())) {
                assertThat(stream.push(row).rowCount()).isZero();
                assertThat(stream.advance(early).rowCount()).isZero();
                stream.restart();
                assertThat(stream.advance(enough).values("r"))
                        .isEqualTo(row.apply(plan).values("r"));
                assertThatThrownBy(() -> stream.push(row)).hasMessageContaining("the row is late");
            }
        }
    }

    @Test
    void aCalendarFrameMayEndBeforeThatOfAnEarlierRow() {
        WindowPlan plan =
                Mullion.sql("count(*) OVER (ORDER BY t RANGE BETWEEN CURRENT ROW AND INTERVAL 1 MONTH FOLLOWING) AS r");
        TestTable table = Tables.of(
                "t timestamp[s]", "2024-01-30T23:00", "2024-01-31T01:00", "2024-02-29T12:00", "2024-02-29T22:00");
        try (TestStream stream = new TestStream(plan, table, Options.defaults())) {
            assertThat(stream.push(range(table, 0, 3)).rowCount()).isZero();
            assertThat(stream.push(range(table, 3, 4)).rowCount()).isZero();
            assertThat(stream.advance("2024-02-29 23:00:00").values("r")).containsExactly(4L, 1L);
        }
    }

    @Test
    void refusesAWatermarkOfAnotherType() {
        for (String type : List.of("int32", "float64", "date32", "time[s]", "timestamp[ms]", "duration[s]")) {
            TestTable row = Tables.of("t " + type, (Object) null);
            try (TestStream stream =
                    new TestStream(Mullion.sql("rank() OVER (ORDER BY t) AS r"), row, Options.defaults())) {
                for (Object bad : Arrays.asList(null, "soon", "", Double.NaN, true, List.of(1), Period.ofDays(1))) {
                    assertThatThrownBy(() -> stream.advance(bad), "%s on %s", bad, type)
                            .isInstanceOf(RequestException.class)
                            .hasMessageContaining("the watermark " + bad + " is no value of \"t\"");
                }
            }
        }
        try (TestStream stream = open("lag(x) OVER () AS r")) {
            assertThatThrownBy(() -> stream.advance(1)).hasMessageContaining("they have none");
            assertThat(stream.advance().rowCount()).isZero();
        }
    }

    @Test
    void aLatenessHoldsRowsForJustThatLong() {
        try (TestStream stream = open("lag(x) OVER w AS r", Options.defaults().withLateness(2))) {
            assertThat(stream.push(rows("a", 5, 50, "b", 7, 70)).rowCount()).isZero();
            assertThatThrownBy(() -> stream.push(rows("a", 4, 40))).hasMessageContaining("the row is late");
            assertThat(stream.push(rows("b", 5, 51, "a", 8, 80)).values("x")).containsExactly(50L, 51L);
            assertThat(stream.advance().rowCount()).isZero();
            assertThat(stream.advance(8).values("r")).containsExactly(51L, 50L);
        }
    }

    @Test
    void aLatenessThatComesWithAResumeRefusesNoMoreThanItMust() {
        WindowPlan plan = Mullion.sql("lag(x) OVER (ORDER BY t) AS r");
        try (TestStream first = new TestStream(plan, rows(), Options.defaults())) {
            first.push(rows("a", 5, 50));
            try (TestStream stream =
                    new TestStream(plan, first.checkpoint(), Options.defaults().withLateness(2))) {
                assertThatThrownBy(() -> stream.push(rows("a", 4, 40))).hasMessageContaining("the row is late");
                stream.push(rows("a", 5, 51));
                assertThat(stream.finish().values("r")).containsExactly(50L);
            }
        }
    }

    @Test
    void anIdleKeyIsDroppedAndComesBackWithTheSameResults() {
        WindowPlan plan = Mullion.sql("stddev(x) OVER w AS s, median(x) OVER w AS m"
                + " WINDOW w AS (PARTITION BY g ORDER BY t RANGE 5 PRECEDING)");
        List<Long> times = LongStream.range(0, 600).boxed().toList();
        TestTable table = Tables.empty()
                .withColumn("id", "int64", times)
                .withColumn("t", "int64", times)
                .withColumn(
                        "g",
                        "int64",
                        times.stream().map(t -> t / 10 % 30 * 2 + t % 2).toList())
                .withColumn(
                        "x",
                        "float64",
                        times.stream().map(t -> Math.sin(t.doubleValue())).toList());
        try (TestStream stream = new TestStream(plan, table, Options.defaults().withMemoryLimit(20_000))) {
            List<TestTable> results = new ArrayList<>();
            for (int from = 0; from < table.rowCount(); from += 10) {
                results.add(stream.push(range(table, from, from + 10)));
                results.add(stream.advance());
            }
            assertThat(byId(results)).isEqualTo(byId(List.of(table.apply(plan))));
            assertThat(stream.stream().stateBytes()).isPositive();
            stream.advance(605);
            assertThat(stream.stream().stateBytes()).isZero();
        }
    }
}
