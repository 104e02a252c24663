package dev.mullion.dialect;

import static dev.mullion.dialect.Checks.assertRefused;
import static dev.mullion.dialect.Checks.run;
import static dev.mullion.dialect.Checks.text;
import static dev.mullion.testing.Values.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PulseTest {
    private static final String INVALID = "PULSE_WINDOW_INVALID";
    private static final String VALIDATION = "SERVICE_VALIDATION";
    private static final String CONFIG = "PROCESSING_CONFIG";

    private static final TestTable ORDERS = Tables.of("t uint8", 1, 2, 2, 4, 5)
            .with("x uint32", 5, 0, 4, null, 10)
            .with("s utf8", "b", "a", "b", null, "a")
            .with("tags list<int32>", list(1), list(), null, list(2), list(3));

    /** A request of one entry, ordered by t unless it has an order of its own. */
    private static WindowPlan entry(String keys) {
        return Mullion.pulse("{windows: [{order_by: [{field: 't'}], label: 'r', " + keys + "}]}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WIN_ROW_NUMBER  |                                                    | int64   | 1 2 3 4 5
            WIN_RANK        |                                                    | int64   | 1 2 2 4 5
            WIN_DENSE_RANK  |                                                    | int64   | 1 2 2 3 4
            WIN_LAG         |                                                    | float64 | null 5 0 4 null
            WIN_LAG         | params: {offset: 0}                                | float64 | 5 0 4 null 10
            WIN_LAG         | params: {offset: null, default: -1, unheard: 1}    | float64 | -1 5 0 4 null
            WIN_LEAD        | params: {offset: 2, default: 0.5}                  | float64 | 4 null 10 0.5 0.5
            WIN_LEAD        | params: {offset: 1e12}                             | float64 | null null null null null
            WIN_DELTA       | frame: null                                        | float64 | null -5 4 null null
            WIN_DELTA       | params: {periods: 2}                               | float64 | null null -1 null 6
            WIN_DELTA       | partition_by: ['s']                                | float64 | null null -1 null 10
            WIN_PCT_CHANGE  |                                                    | float64 | null -1 null null null
            WIN_PCT_CHANGE  | params: {periods: 2}                               | float64 | null null -0.2 null 1.5
            WIN_RUNNING_SUM | frame: {mode: 'rows', following: 0}                | float64 | 5 5 9 9 19
            WIN_RUNNING_SUM | frame: {mode: 'rows'}                              | float64 | 19 19 19 19 19
            WIN_RUNNING_SUM | frame: {mode: 'rows', preceding: 0, following: 0}  | float64 | 5 0 4 null 10
            WIN_RUNNING_AVG | frame: {mode: 'rows', preceding: 0, following: null} | float64 | 4.75 4.66667 7 10 10
            WIN_MOVING_AVG  | frame: {mode: 'rows', preceding: 1, following: 1}  | float64 | 2.5 3 2 7 10
            WIN_EWMA        | frame: {mode: 'rows', preceding: 0}, params: {alpha: 0.5} | float64 | 5 2.5 3.25 null 6.625
            WIN_EWMA        | frame: {mode: 'rows'}, params: {alpha: 1}          | float64 | 5 0 4 null 10
            WIN_EWMA        | frame: {mode: 'rows'}, params: {decay: 0.75}       | float64 | 5 3.75 3.8125 null 5.35938
            WIN_EWMA        | frame: {mode: 'rows'}, params: {alpha: 1, decay: 0.5} | float64 | 5 0 4 null 10
            WIN_RANK        | order_by: [{field: 's', desc: true}], _comment: 'c' | int64  | 1 3 1 5 3
            WIN_SHARE       | order_by: [], partition_by: ['s']                  | float64 | 0.555556 0 0.444444 null 1
            WIN_SHARE       | params: {cumulative: true}                         | float64 | 0.263158 0.263158 0.473684 0.473684 1
            WIN_SHARE       | partition_by: ['x']                                | float64 | 1 null 1 null 1
            WIN_LIFT        | params: {base: 't'}                                | float64 | 3.68421 0 1.47368 null 1.47368
            WIN_LIFT        | params: {base: 'x'}                                | float64 | 1 null 1 null 1
            WIN_LIFT        | params: {base: 't', cumulative: true}              | float64 | 3.68421 1.22807 1.32632 0.736842 1
            WIN_DISTRIBUTED_LAG | params: {kernel: 'geometric', decay: 0.5, max_lag: 2, normalize: false} | float64 | 5 2.5 5.25 null 11
            WIN_DISTRIBUTED_LAG | params: {kernel: 'geometric', decay: 0.5, max_lag: 10000} | float64 | 2.5 1.25 2.625 null 5.65625
            WIN_DISTRIBUTED_LAG | params: {kernel: 'delayed', decay: 0.5, peak: 1, max_lag: 2} | float64 | 1.25 2.5 2.25 null 3.5
            WIN_DISTRIBUTED_LAG | params: {kernel: 'weibull_cdf', shape: 2, scale: 2, max_lag: 1, normalize: false} | float64 | 5 3.894 4 null 10
            WIN_DISTRIBUTED_LAG | params: {kernel: 'weibull_pdf', shape: 2, scale: 2, max_lag: 1, normalize: false} | float64 | 1.947 1.8394 1.5576 null 3.894
            """)
    void operators(String operator, String keys, String type, String expected) {
        TestTable result = run(entry("type: '" + operator + "', field: 'x', " + (keys == null ? "" : keys)), ORDERS);
        assertThat(text(result, "r")).isEqualTo(expected);
        assertThat(result.type("r")).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            u4            | 15                   | 3                    | -12
            int8          | 127                  | -128                 | -255
            uint64        | 18446744073709551615 | 18446744073709551612 | -3
            int64         | 9007199254740993     | 9007199254740994     | 1
            float32       | 1.5                  | -1                   | -2.5
            float64       | NaN                  | 1                    | null
            float64       | 1                    | Infinity             | Infinity
            date32        | 2024-02-28           | 2024-03-01           | 2
            date64        | 2024-02-28           | 2024-03-01           | 2
            timestamp[ms] | 2024-01-01T00:00:00  | 2024-01-01T00:01:00.5 | 60.5
            """)
    void deltaOfEachAdmittedType(String type, String before, String after, String delta) {
        TestTable input = Tables.of("t int32", 2, 1).with("x " + type, after, before);
        assertThat(text(run(entry("type: 'WIN_DELTA', field: 'x'"), input), "r"))
                .isEqualTo(delta + " null");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date32        | 1970-01-03          | 1970-01-05            | 2 | 6   | 1
            timestamp[ms] | 1970-01-01T00:00:02 | 1970-01-01T00:00:02.5 | 2 | 4.5 | 0.25
            """)
    void datesCountDaysAndTimestampsSeconds(
            String type, String first, String second, String lag, String sum, String change) {
        TestTable result = run(Mullion.pulse("""
                {windows: [{type: 'WIN_LAG', field: 't', order_by: [{field: 't'}]},
                           {type: 'WIN_PCT_CHANGE', field: 't', order_by: [{field: 't'}]},
                           {type: 'WIN_RUNNING_SUM', field: 't', order_by: [{field: 't'}], frame: {mode: 'rows'}}]}"""), Tables.of("t " + type, first, second));
        assertThat(text(result, "WIN_LAG_t")).isEqualTo("null " + lag);
        assertThat(text(result, "WIN_PCT_CHANGE_t")).isEqualTo("null " + change);
        assertThat(text(result, "WIN_RUNNING_SUM_t")).isEqualTo(sum + " " + sum);
    }

    @Test
    void nanIsNullAndNullsComeLastInBothDirections() {
        TestTable input = Tables.of("t float64", "NaN", 0.0, null, -0.0, 1);
        assertThat(text(run(entry("type: 'WIN_RANK'"), input), "r")).isEqualTo("4 1 4 1 3");
        assertThat(text(run(entry("type: 'WIN_RANK', order_by: [{field: 't', desc: true}]"), input), "r"))
                .isEqualTo("4 2 4 2 1");
        assertThat(text(run(entry("type: 'WIN_ROW_NUMBER', partition_by: ['t']"), input), "r"))
                .isEqualTo("1 1 2 2 1");
    }

    @Test
    void anInfinityStopsMatteringOnceItLeavesTheFrame() {
        TestTable input = Tables.of("t int32", 1, 2, 3, 4).with("x float64", "Infinity", 1, "NaN", 3);
        WindowPlan plan =
                entry("type: 'WIN_MOVING_AVG', field: 'x', frame: {mode: 'rows', preceding: 1, following: 0}");
        assertThat(text(run(plan, input), "r")).isEqualTo("Infinity Infinity 1 3");
    }

    @Test
    void laterEntriesAndTheSortReadDefaultLabels() {
        TestTable result = run(Mullion.pulse("""
                {windows: [{type: 'WIN_DELTA', field: 'x', label: '', order_by: [{field: 't'}]},
                           {type: 'WIN_RANK', order_by: [{field: 'WIN_DELTA_x', desc: true}]},
                           {type: 'WIN_LAG', field: 'WIN_RANK', partition_by: ['WIN_RANK'], order_by: [{field: 't'}]}],
                 sort: [{field: 'WIN_DELTA_x', desc: true}]}"""), ORDERS);
        assertThat(result.names()).endsWith("WIN_DELTA_x", "WIN_RANK", "WIN_LAG_WIN_RANK");
        assertThat(text(result, "x")).isEqualTo("4 0 5 null 10");
        assertThat(text(result, "WIN_RANK")).isEqualTo("1 2 3 3 3");
        assertThat(text(result, "WIN_LAG_WIN_RANK")).isEqualTo("null null null 3 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"WIN_ROW_NUMBER", "WIN_RANK", "WIN_DENSE_RANK", "WIN_LAG", "WIN_LEAD", "WIN_PCT_CHANGE"})
    void aForbiddenFrameIsOnlyAWarningOfExplain(String operator) {
        WindowPlan plain = entry("type: '" + operator + "', field: 'x'");
        WindowPlan framed =
                entry("type: '" + operator + "', field: 'x', frame: {mode: 'rows', preceding: 0, following: 0}");
        assertThat(run(framed, ORDERS)).isEqualTo(run(plain, ORDERS));
        assertThat(Checks.explain(plain, ORDERS)).doesNotContain("Warning");
        assertThat(Checks.explain(framed, ORDERS))
                .contains("Warning: " + INVALID + ": $.windows[0].frame: " + operator + " takes no frame");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: 'WIN_RANK', order_by: []                                      | at least one order_by
            type: 'WIN_RANK', order_by: [{desc: true}]                          | order_by[0].field
            type: 'WIN_RANK', partitionby: ['s']                                | partition_by
            type: 'WIN_RUNNING_SUM', field: 'x'                                 | needs a frame
            type: 'WIN_EWMA', field: 'x', params: {alpha: 0.5}                  | needs a frame
            type: 'WIN_RUNNING_AVG', field: 'x', frame: {mode: 'range'}         | "range"
            type: 'WIN_RUNNING_AVG', field: 'x', frame: {preceding: 1}          | "rows"
            type: 'WIN_RUNNING_SUM', field: 'x', frame: {mode: 'rows', preceding: -1} | at least 0
            type: 'WIN_MOVING_AVG', field: 'x', frame: {mode: 'rows', preceding: 1}   | both preceding and following
            type: 'WIN_LAG', field: 'x', params: {offset: -1}                   | params.offset
            type: 'WIN_DELTA', field: 'x', params: {periods: 0}                 | params.periods
            type: 'WIN_PCT_CHANGE', field: 'x', params: {periods: -2}           | params.periods
            type: 'WIN_EWMA', field: 'x', frame: {mode: 'rows'}, params: {decay: 1} | below 1
            type: 'WIN_SHARE'                                                   | needs a field
            type: 'WIN_SHARE', field: 'x', frame: {mode: 'rows'}                | takes no frame
            type: 'WIN_SHARE', field: 'x', order_by: [], params: {cumulative: true} | at least one order_by
            type: 'WIN_LIFT', field: 'x'                                        | params.base
            type: 'WIN_DISTRIBUTED_LAG', field: 'x'                             | params.kernel
            type: 'WIN_DISTRIBUTED_LAG', field: 'x', params: {kernel: 'geometric', decay: 0, max_lag: 10001} | at most 10000
            type: 'WIN_DISTRIBUTED_LAG', field: 'x', params: {kernel: 'geometric', decay: 0, max_lag: 1, shape: 1} | has no shape
            type: 'WIN_DISTRIBUTED_LAG', field: 'x', params: {kernel: 'delayed', decay: 0, max_lag: 1, peak: 0.5} | no finite weight
            """)
    void invalidWindowsAreRefusedWithoutASchema(String keys, String cause) {
        assertRefused(() -> entry(keys), RequestException.class, INVALID, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: 'WIN_DELTA', field: 'x', frame: {mode: 'rows'}                     | takes no frame
            type: 'WIN_DELAT', field: 'x'                                            | WIN_DELTA
            type: 'win_rank'                                                         | unknown window type
            field: 'x'                                                               | type
            type: 'WIN_LAG', field: 'x', params: 3                                   | an object
            type: 'WIN_LAG', field: 'x', params: {offset: '1'}                       | params.offset
            type: 'WIN_LAG', field: 'x', params: {default: 'none'}                   | params.default
            type: 'WIN_DELTA', field: 'x', params: {periods: 1.5}                    | params.periods
            type: 'WIN_EWMA', field: 'x', frame: {mode: 'rows'}                      | alpha
            type: 'WIN_EWMA', field: 'x', frame: {mode: 'rows'}, params: {alpha: 0}  | alpha
            type: 'WIN_EWMA', field: 'x', frame: {mode: 'rows'}, params: {alpha: 1.1} | alpha
            """)
    void faultsOfConfigurationAreRefusedWithoutASchema(String keys, String cause) {
        assertRefused(() -> entry(keys), RequestException.class, CONFIG, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PULSE_WINDOW_INVALID | type: 'WIN_RANK', order_by: [{field: 'gone'}] | unknown column "gone"
            PULSE_WINDOW_INVALID | type: 'WIN_RANK', order_by: [{field: 'tags'}] | "tags" is a list
            PULSE_FIELD_TYPE_UNSUPPORTED | type: 'WIN_LIFT', field: 'x', params: {base: 's'} | "s" is text
            PULSE_WINDOW_INVALID | type: 'WIN_RANK', partition_by: ['gone']      | unknown column "gone"
            PULSE_WINDOW_INVALID | type: 'WIN_RANK', partition_by: ['tags']      | "tags" is a list
            PULSE_WINDOW_INVALID | type: 'WIN_LAG', field: 's'                   | "s" is text
            SERVICE_VALIDATION   | type: 'WIN_LAG'                               | needs a field
            SERVICE_VALIDATION   | type: 'WIN_LAG', field: 'X'                   | unknown column "X"
            SERVICE_VALIDATION   | type: 'WIN_RANK', label: 'x'                  | already a column named "x"
            """)
    void columnsAreChecked(String code, String keys, String cause) {
        assertRefused(() -> ORDERS.apply(entry(keys)), RequestException.class, code, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bool             | true
            decimal128(5, 2) | 1.25
            dictionary<utf8> | a
            """)
    void otherScalarsServeOnlyAsKeys(String type, String value) {
        TestTable input = Tables.of("t int32", 1, 2, 3).with("x " + type, value, null, value);
        assertThat(text(run(entry("type: 'WIN_RANK', partition_by: ['x']"), input), "r"))
                .isEqualTo("1 1 2");
        assertThat(text(run(entry("type: 'WIN_RANK', order_by: [{field: 'x'}]"), input), "r"))
                .isEqualTo("1 3 1");
        assertRefused(
                () -> input.apply(entry("type: 'WIN_DELTA', field: 'x'")), RequestException.class, INVALID, "\"x\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PROCESSING_CONFIG  | weight: 'x'                       | weight
            SERVICE_VALIDATION | sort: [{field: 'gone'}]           | unknown column "gone"
            SERVICE_VALIDATION | sort: [{desc: true}]              | sort[0].field
            SERVICE_VALIDATION | sort: [{field: 'tags'}]           | cannot be sorted
                               | filterers: [{type: 'FILTER_RANGE'}] | "filterers" is not supported
                               | aggregations: [{type: 'AGG_SUM'}] | "aggregations" is not supported
                               | compose: {}                       | "compose" is not supported
            """)
    void theRestOfARequestIsNeverDropped(String code, String part, String cause) {
        String request = "{windows: [{type: 'WIN_RANK', order_by: [{field: 't'}]}], " + part + "}";
        assertRefused(() -> ORDERS.apply(Mullion.pulse(request)), RequestException.class, code, cause);
    }

    @Test
    void aLabelIsUsedOnce() {
        String rank = "{type: 'WIN_RANK', order_by: [{field: 't'}]}";
        assertRefused(
                () -> ORDERS.apply(Mullion.pulse("{windows: [" + rank + ", " + rank + "]}")),
                RequestException.class,
                VALIDATION,
                "$.windows[1]");
    }

    @Test
    void notesTheCohortAndOutputsChangeNothing() {
        WindowPlan plan = Mullion.pulse("""
                {_meta: {name: 'ranks', tags: ['a']}, _comment: 'by time', cohort: {filename: 'shop.pulse'},
                 outputs: [{format: 'csv'}], windows: [{type: 'WIN_RANK', label: 'r', order_by: [{field: 't'}]}]}""");
        assertThat(run(plan, ORDERS)).isEqualTo(run(entry("type: 'WIN_RANK'"), ORDERS));
        assertThat(Checks.explain(plan, ORDERS)).containsOnlyOnce("Warning").contains("\"outputs\" is ignored");
    }

    @Test
    void aDecayIsTakenFromOneInDecimal() {
        String smoothing = "type: 'WIN_EWMA', field: 'x', frame: {mode: 'rows'}, params: ";
        assertThat(ORDERS.apply(entry(smoothing + "{decay: 0.7}")))
                .isEqualTo(ORDERS.apply(entry(smoothing + "{alpha: 0.3}")));
    }

    @Test
    void theLagsOfARequestAreLimited() {
        String longest =
                "{type: 'WIN_DISTRIBUTED_LAG', field: 'x', order_by: [{field: 't'}], params: {kernel: 'geometric', decay: 0, max_lag: 10000}},";
        assertRefused(
                () -> Mullion.pulse("{windows: [" + longest.repeat(101) + "]}"),
                RequestException.class,
                INVALID,
                "1,000,000 lags");
    }
}
