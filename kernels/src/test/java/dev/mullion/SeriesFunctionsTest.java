package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Worked examples of fills, events and the statistics of times, with their result types and refusals. */
class SeriesFunctionsTest {
    private static final TestTable TABLE = Tables.of("k int32", 1, 2, 3, 5, 9)
            .with("i int8", null, 10, null, 22, null)
            .with("f float32", 1, null, "Infinity", 3, null)
            .with("d date32", "2024-01-01", "2024-01-04", null, null, null)
            .with("t timestamp[s]", "2024-01-01T00:00", "2024-01-01T00:00:01", null, null, null)
            .with("s utf8", "b", "a", null, "a", "c");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fill(i) OVER (ORDER BY k)                              | int8          | 6 10 14 22 38
            fill(i ORDER BY k) OVER ()                             | int8          | 6 10 14 22 38
            fill(i) OVER (ORDER BY k * k * k)                      | int8          | 9 10 11 22 84
            fill(i) OVER (ORDER BY k * k * k * k)                  | int8          | 10 10 11 22 null
            fill(i ORDER BY k) OVER (ORDER BY s)                   | int8          | 6 10 14 22 38
            fill(f) OVER (ORDER BY k DESC)                         | float32       | 1.0 1.5 Infinity 3.0 5.0
            quantile_disc(k, [0, 1]) OVER (ROWS k % 3 PRECEDING)   | list<int32>   | [1, 1] [1, 2] [3, 3] [2, 5] [9, 9]
            quantile_cont(i, [0.25]) OVER (ROWS k % 3 PRECEDING)   | list<float64> | null [10.0] null [13.0] null
            entropy(s) OVER (ROWS k % 3 PRECEDING)                 | float64       | 0.0 1.0 null 0.0 0.0
            conditional_change_event(s) OVER ()                    | int64         | 0 1 1 1 2
            conditional_true_event(k - lag(k) OVER () > 1) OVER () | int64         | 0 0 0 1 2
            ratio_to_report(k) OVER (ORDER BY k)                   | float64       | 0.05 0.1 0.15 0.25 0.45
            """)
    void series(String call, String type, String expected) {
        TestTable result = TABLE.sql(call + " AS r");
        assertThat(result.type("r")).isEqualTo(type);
        assertThat(result.values("r").stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            avg(d)                        | timestamp[us]       | 2024-01-02T12:00
            median(d)                     | timestamp[us]       | 2024-01-02T12:00
            mad(d)                        | duration[us]        | PT36H
            quantile_cont(d, [0.25, 1])   | list<timestamp[us]> | [2024-01-01T18:00, 2024-01-04T00:00]
            avg(t)                        | timestamp[us]       | 2024-01-01T00:00:00.500
            median(t)                     | timestamp[s]        | 2024-01-01T00:00:01
            median(t::time)               | time[us]            | 00:00:00.500
            median(s)                     | utf8                | a
            quantile_disc(s, [0, 0.6, 1]) | list<utf8>          | [a, b, c]
            quantile_disc(DISTINCT s, [0.4, 0.7]) | list<utf8>  | [b, c]
            quantile_cont(DISTINCT k // 2, [0, 0.5]) | list<float64> | [0.0, 1.5]
            entropy(DISTINCT k // 2)      | float64             | 2.0
            regr_avgx(DISTINCT k // 2, k // 2) | float64        | 1.75
            bit_xor(DISTINCT k // 2)      | int64               | 7
            entropy(s)                    | float64             | 1.5
            """)
    void totals(String call, String type, String expected) {
        TestTable result = TABLE.sql(call + " OVER () AS r");
        assertThat(result.type("r")).isEqualTo(type);
        assertThat(result.values("r")).map(String::valueOf).containsOnly(expected);
        assertThat(TABLE.sql("SELECT " + call + " AS r").values("r"))
                .map(String::valueOf)
                .containsExactly(expected);
    }

    @Test
    void theGeometricMeanIsTheRootOfTheProduct() {
        assertThat((Double) TABLE.sql("geomean(k) OVER () AS r").values("r").get(0))
                .isCloseTo(Math.pow(270, 0.2), within(1e-14));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fill(i) OVER ()                           | exactly one ORDER BY key
            fill(i) OVER (ORDER BY s)                 | a number, a date or a time
            fill(s) OVER (ORDER BY k)                 | needs a number
            ewm_mean(k) OVER ()                       | exactly one of alpha, span, com and halflife
            ewm_mean(k, 0.5, span := 3) OVER ()       | exactly one of
            ewm_mean(k, span := 0.5) OVER ()          | span of at least 1
            ewm_var(k, com := -3) OVER ()             | com of at least 0
            ewm_cov(k, i, halflife := 0) OVER ()      | halflife above 0
            ewm_mean(k, 0.5, adjust := 1) OVER ()     | true or false as its adjust
            ewm_sum(k, 0.5, adjust := true) OVER ()   | no argument named "adjust"
            quantile_cont(k, []) OVER ()              | at least one fraction
            quantile_disc(k, [0.5, 2]) OVER ()        | from 0 to 1
            quantile_cont(k, [0.5, f]) OVER ()        | constant fraction
            SELECT fill(i ORDER BY k)                 | OVER
            SELECT ratio_to_report(k) GROUP BY s      | OVER
            bit_or(f) OVER ()                         | needs integers
            conditional_true_event(k) OVER ()         | true or false values
            """)
    void refusals(String call, String cause) {
        assertThatThrownBy(() -> TABLE.sql(call))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aFloatBesideADurationIsSeconds() {
        TestTable result = Tables.of("gap duration[ms]", "PT1S", "PT4S", null)
                .sql("gap - avg(gap) OVER () AS a, median(gap) OVER () + gap AS b, epoch(gap) / avg(gap) OVER () AS c");
        assertThat(result.values("a")).containsExactly(-1.5, 1.5, null);
        assertThat(result.values("b")).containsExactly(3.5, 6.5, null);
        assertThat(result.values("c")).containsExactly(0.4, 1.6, null);
    }
}
