package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.time.Instant;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Ranges whose length is not an ordinary number, against the slow evaluator: calendar days, and infinite or huge ones.
 */
class RangeOffsetsTest {
    private static final int ROUNDS = 12;
    private static final int ROWS = 60;

    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timestamp[s, Europe/Berlin]        | 2024-03-31T01:00:00Z
            timestamp[ns, Europe/Berlin]       | 2024-10-27T01:00:00Z
            timestamp[ms, America/Havana]      | 2023-11-05T05:00:00Z
            timestamp[us, Australia/Lord_Howe] | 2024-04-06T15:00:00Z
            timestamp[s, Pacific/Apia]         | 2011-12-30T10:00:00Z
            timestamp[s, +05:30]               | 2024-03-31T01:00:00Z
            """)
    void calendarDaysAroundAClockChange(String type, Instant change) {
        check(
                type,
                () -> change.plusSeconds(86_400L * pick(-31, -7, -2, -1, -1, 0, 0, 1, 1, 2, 7, 30)
                                + 1800L * (random.nextInt(7) - 3))
                        .toString(),
                () -> pick(Period.ZERO, Period.ofDays(1), Period.ofDays(2), Period.ofWeeks(1), Period.of(0, 1, 1))
                        .multipliedBy(pick(-1, 1)));
    }

    @Test
    void calendarDaysOnDates() {
        check("date32", () -> "2024-02-" + (10 + random.nextInt(20)), () -> Period.ofDays(random.nextInt(17) - 8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            float64           | -Infinity Infinity NaN -1.7e308 1.7e308 -2 0 5
            float32           | -Infinity Infinity NaN -3.4e38 3.4e38 -2 0 5
            int64             | -9223372036854775808 9223372036854775807 -2 0 5
            uint64            | 18446744073709551615 0 5
            decimal128(38, 0) | -99999999999999999999999999999999999999 99999999999999999999999999999999999999 -85000000000000000000000000000000000000 0
            """)
    void infiniteAndHugeOffsets(String type, String keys) {
        check(
                type,
                () -> pick(keys.split(" ", -1)),
                () -> pick(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, 1.8e38, 1.9e38, 4e38, 1e300, 2.0)
                        * pick(-1, 1));
    }

    @Test
    void anInfiniteOffsetReachesEveryNumberButNoNullOrNaN() {
        TestTable result = Tables.of("k float64", "-Infinity", -2, "Infinity", "NaN", null)
                .with("x int64", 1, 2, 4, 8, 16)
                .sql("sum(x) OVER (ORDER BY k RANGE BETWEEN 'inf'::double PRECEDING AND 'inf'::double FOLLOWING) AS r");
        assertThat(result.values("r")).containsExactly(7L, 7L, 7L, 8L, 16L);
    }

    private void check(String type, Supplier<String> key, Supplier<Object> offset) {
        for (int round = 0; round < ROUNDS; round++) {
            List<String> keys =
                    new ArrayList<>(Stream.generate(key).limit(ROWS - 2).toList());
            keys.addAll(Collections.nCopies(2, null));
            TestTable table = Tables.empty()
                    .withColumn("k", type, keys)
                    .withColumn(
                            "x",
                            "int64",
                            LongStream.range(0, ROWS)
                                    .map(i -> i * i % 47)
                                    .boxed()
                                    .toList());
            List<CallCase> calls = new ArrayList<>();
            for (String function : List.of("sum", "max", "median", "mode", "first_value", "list")) {
                WindowCase window = new WindowCase(
                        List.of(), List.of(new KeyCase("k", random.nextBoolean(), random.nextBoolean())));
                FrameCase frame = new FrameCase(
                        FrameCase.Unit.RANGE, offset.get(), offset.get(), pick(FrameCase.Exclusion.values()));
                calls.add(new CallCase(function, List.of("x"), Set.of(), 0, window, frame));
            }
            new Trial(table, calls, round % 2 == 0, Run.DEFAULT.withTileRows(pick(2, 8192))).check();
        }
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
