package dev.mullion.dialect;

import static dev.mullion.dialect.Checks.assertRefused;
import static dev.mullion.dialect.Checks.run;
import static dev.mullion.dialect.Checks.text;
import static dev.mullion.testing.Values.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GgactionTest {
    private static final String ROW_NUMBER = "operations: [{op: 'rowNumber', as: 'r'}]";
    private static final String LAST_DAY =
            "{op: 'movingSum', field: 'x', as: 'r', frame: {duration: {preceding: 1, unit: 'day'}}}";

    private static final TestTable SALES = Tables.of("t int32", 0, 3, 3, 11)
            .with("x int32", 1, 2, 6, 5)
            .with("gaps float64", 1, null, null, 4)
            .with("s utf8", "a", "b", null, "a")
            .with("ok bool", true, false, true, null)
            .with("tags list<int32>", list(1), list(), null, list(2));

    private static WindowPlan call(String keys) {
        return Mullion.ggaction("{id: 'out', " + keys + "}");
    }

    private static WindowPlan operation(String keys) {
        return call("sortBy: [{field: 't'}], operations: [{as: 'r', " + keys + "}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            op: 'rowNumber'                                                                     | 1 2 3 4
            op: 'rank'                                                                          | 1 2 2 4
            op: 'denseRank'                                                                     | 1 2 2 3
            op: 'cumulativeSum', field: 'x'                                                     | 1 3 9 14
            op: 'movingSum', field: 'x', frame: {preceding: 1}                                  | 1 3 8 11
            op: 'movingSum', field: 'x', frame: {preceding: 0, following: 1}, minPeriods: 2     | 3 8 11 null
            op: 'movingSum', field: 'x', frame: {preceding: 1}, minPeriods: 9007199254740991    | null null null null
            op: 'movingSum', field: 'gaps', frame: {preceding: 1}, missing: 'skip'              | 1 1 null 4
            op: 'movingMean', field: 'x', frame: {preceding: 1, following: null}, missing: null | 1 1.5 4 5.5
            op: 'movingMean', field: 'gaps', frame: {preceding: 3}, missing: 'skip', minPeriods: 2 | null null null 2.5
            op: 'movingMean', field: 'x', frame: {duration: {preceding: 3, unit: 'millisecond'}}   | 1 3 3 5
            op: 'movingSum', field: 'x', frame: {duration: {preceding: 2.5, unit: 'millisecond'}}  | 1 8 8 5
            op: 'movingSum', field: 'x', frame: {duration: {preceding: 0, following: 0.008, unit: 'second'}} | 9 13 13 5
            """)
    void computedNumbersAreFloats(String keys, String expected) {
        TestTable result = run(operation(keys), SALES);
        assertThat(text(result, "r")).isEqualTo(expected);
        assertThat(result.type("r")).isEqualTo("float64");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            op: 'lag', field: 'x', offset: null              | null 1 2 6
            op: 'lag', field: 'x', default: 0.5              | 0.5 1 2 6
            op: 'lag', field: 'gaps', default: -1            | -1 1 null null
            op: 'lead', field: 's', offset: 2, default: '?'  | null a ? ?
            op: 'lead', field: 'ok', default: false          | false true null false
            op: 'lead', field: 'tags'                        | [] null [2] null
            """)
    void lagAndLeadMoveAnything(String keys, String expected) {
        assertThat(text(run(operation(keys), SALES), "r")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sortBy: [{field: 's'}]                                   | 1 3 4 2
            sortBy: [{field: 's', order: 'descending'}]              | 3 2 1 4
            sortBy: [{field: 'ok', order: null}, {field: 'x', order: 'descending'}] | 3 1 2 4
            partitionBy: 's'                                         | 1 1 1 2
            partitionBy: ['t', 'gaps']                               | 1 1 2 1
            """)
    void nullIsTheLargestKey(String keys, String expected) {
        assertThat(text(run(call(keys + ", " + ROW_NUMBER), SALES), "r")).isEqualTo(expected);
    }

    @Test
    void textSortsByUtf16AndADotMeansNothing() {
        TestTable input = Tables.of("a.b utf8", "\uFF21", "\uD83D\uDE00", "z");
        assertThat(text(run(call("sortBy: [{field: 'a.b'}], " + ROW_NUMBER), input), "r"))
                .isEqualTo("3 2 1");
    }

    /** The second time is exactly a day after the first, and the third just later. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                      | date32             | 2024-02-28           | 2024-02-29             | 2024-03-01
                      | timestamp[ns]      | 2024-02-28T00:00:00  | 2024-02-29T00:00:00    | 2024-02-29T00:00:00.000000001
                      | timestamp[s, UTC]  | 2024-02-28T00:00:00Z | 2024-02-29T00:00:00Z   | 2024-02-29T00:00:01Z
                      | utf8               | 2024/02/28           | 2024-02-29 00:00       | 2024-02-29T00:00:00.001
            auto      | utf8               | 2024                 | 2024-01-02T02:00+02:00 | 2024-01-01T23:00:01-01:00
            auto      | dictionary<utf8>   | 2024                 | 2024-01-02T00:00Z      | 2024/01/03
            auto      | int64              | 1970                 | 86400000               | 86400001
            timestamp | int64              | 1970                 | 86401970               | 86401971
            timestamp | float64            | -0.5                 | 86399999.5             | 86399999.75
            """)
    void durationsHaveClosedEnds(String unit, String type, String first, String second, String third) {
        TestTable input = Tables.of("t " + type, third, first, second).with("x int32", 4, 1, 2);
        String keys = (unit == null ? "" : "temporalUnit: '" + unit + "', ") + "sortBy: [{field: 't'}]";
        assertThat(text(run(call(keys + ", operations: [" + LAST_DAY + "]"), input), "r"))
                .isEqualTo("6 1 3");
    }

    @ParameterizedTest
    @CsvSource({"day, 365", "hour, 8760", "minute, 525600", "second, 31536000", "millisecond, 31536000000"})
    void yearsStartInJanuaryAndUnitsAreFixed(String unit, String year) {
        WindowPlan plan =
                call("temporalUnit: 'year', sortBy: [{field: 't'}], operations: [{op: 'movingSum', field: 'x',"
                        + " as: 'r', frame: {duration: {preceding: " + year + ", unit: '" + unit + "'}}}]");
        TestTable values = Tables.of("x int32", 1, 2, 4);
        assertThat(text(run(plan, values.with("t int32", 3, 4, 5)), "r")).isEqualTo("1 3 4");
        assertThat(text(run(plan, values.with("t utf8", "2023", "2024", "2025")), "r"))
                .isEqualTo("1 3 4");
    }

    @Test
    void aDurationMakesEveryOperationOrderByTime() {
        TestTable input =
                Tables.of("t utf8", "2024/01/01", "2024-06-01", "2024").with("x int32", 1, 2, 4);
        TestTable result =
                run(call("sortBy: [{field: 't'}], operations: [{op: 'rank', as: 'n'}, " + LAST_DAY + "]"), input);
        assertThat(text(result, "n")).isEqualTo("1 3 1");
        assertThat(text(result, "r")).isEqualTo("5 2 5");
    }

    @Test
    void onlyATrueOverflowIsAnError() {
        TestTable input = Tables.of("t int32", 1, 2, 3).with("x float64", 1e308, 1e308, -1e308);
        assertThat(run(operation("op: 'movingMean', field: 'x', frame: {preceding: 1}"), input)
                        .values("r"))
                .containsExactly(1e308, 1e308, 0.0);
        assertThat(run(operation("op: 'movingSum', field: 'x', frame: {preceding: 2, following: 2}"), input)
                        .values("r"))
                .containsOnly(1e308);
        for (String keys : List.of("op: 'movingSum', frame: {preceding: 1}", "op: 'cumulativeSum'")) {
            assertRefused(
                    () -> input.apply(operation(keys + ", field: 'x'")), DataException.class, "RangeError", "row 2");
        }
    }

    @Test
    void sqlHasTheScaledMeanOnRunningFramesToo() {
        WindowPlan plan = Mullion.sql("scaled_avg(x) OVER (ROWS UNBOUNDED PRECEDING) AS r");
        assertThat(run(plan, Tables.of("x float64", null, 1, 0x1p1023, 0x1p1023, 0))
                        .values("r"))
                .containsExactly(null, 1.0, 0x1p1022, 0x1p1023 / 1.5, 0x1p1022);
    }

    @Test
    void aZeroSumIsPositive() {
        TestTable input = Tables.of("t int32", 1).with("x float64", -0.0);
        assertThat(run(operation("op: 'cumulativeSum', field: 'x'"), input).values("r"))
                .containsExactly(0.0);
        assertThat(run(operation("op: 'movingSum', field: 'x', frame: {preceding: 0}"), input)
                        .values("r"))
                .containsExactly(0.0);
    }

    @Test
    void anOperationReadsEarlierOnes() {
        String request =
                "operations: [{op: 'lag', field: 'x', as: 'before'%s}, {op: 'cumulativeSum', field: 'before', as: 'r'}]";
        assertThat(text(run(call(request.replace("%s", ", default: 0")), SALES), "r"))
                .isEqualTo("0 1 3 9");
        assertRefused(() -> SALES.apply(call(request.replace("%s", ""))), DataException.class, "TypeError", "not null");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                             | a b c
            source: 'first', | a c
            source: 'sales', | c
            """)
    void theLastCallIsTheResult(String source, String added) {
        TestTable result = run(
                Mullion.ggaction("[{id: 'first', operations: [{op: 'rowNumber', as: 'a'}]},"
                        + "{id: 'second', sortBy: [{field: 'a', order: 'descending'}], operations: [{op: 'rank', as: 'b'}]},"
                        + "{id: 'third', " + (source == null ? "" : source)
                        + " operations: [{op: 'cumulativeSum', field: 'x', as: 'c'}]}]"),
                Tables.of("x int32", 1, 2));
        assertThat(String.join(" ", result.names())).isEqualTo("x " + added);
        assertThat(text(result, "c")).isEqualTo("1 3");
    }

    @Test
    void anIdIsUsedOnce() {
        String call = "{id: 'twice', " + ROW_NUMBER + "}";
        assertRefused(
                () -> Mullion.ggaction("[" + call + ", " + call + "]"),
                RequestException.class,
                "Error",
                "\"twice\" is used twice");
        assertRefused(() -> Mullion.ggaction("[]"), RequestException.class, "TypeError", "createWindowData");
    }

    /** A key that comes later replaces the sound one before it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TypeError | id: 'a b'                                   | $.id
            TypeError | id: null                                    | $.id
            TypeError | partitionBy: ['s', 1]                       | partitionBy[1]
            TypeError | partitionBy: ''                             | partitionBy
            TypeError | sortBy: {field: 't'}                        | an array
            TypeError | sortBy: ['t']                               | an object
            TypeError | sortBy: [{order: 'ascending'}]              | sortBy[0].field
            TypeError | operations: []                              | at least one operation
            TypeError | operations: null                            | at least one operation
            TypeError | operations: ['rank']                        | an object
            TypeError | partitionBy: 'tags'                         | "tags" is a list
            TypeError | sortBy: [{field: 'tags'}]                   | "tags" is a list
            Error     | groupBy: 's'                                | unknown key "groupBy"
            Error     | sortBy: [{field: 't', desc: true}]          | unknown key "desc"
            Error     | sortBy: [{field: 't', order: 'down'}]       | unknown order "down"
            Error     | partitionBy: ['s', 's']                     | "s" is used twice
            Error     | sortBy: [{field: 't'}, {field: 't'}]        | "t" is used twice
            Error     | operations: [{op: 'rowNumber', as: 'r'}, {op: 'rowNumber', as: 'r'}] | "r" is used twice
            Error     | operations: [{op: 'rank', as: 'r'}]         | rank needs a sortBy
            Error     | operations: [{op: 'denseRank', as: 'r'}]    | denseRank needs a sortBy
            Error     | temporalUnit: 'year'                        | only with a duration frame
            Error     | partitionBy: 'gone'                         | unknown column "gone"
            Error     | sortBy: [{field: 'r'}]                      | unknown column "r"
            """)
    void faultsOfACall(String code, String keys, String cause) {
        assertRefused(() -> SALES.apply(call(ROW_NUMBER + ", " + keys)), RequestException.class, code, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TypeError  | op: 'rank', as: ''                                      | operations[0].as
            TypeError  | op: 'lag'                                               | operations[0].field
            TypeError  | op: 'lag', field: 'x', default: [1]                     | operations[0].default
            TypeError  | op: 'movingSum', field: 'x'                             | operations[0].frame
            TypeError  | op: 'movingSum', field: 'x', frame: {duration: 3}       | frame.duration
            TypeError  | op: 'cumulativeSum', field: 's'                         | which is text
            TypeError  | op: 'movingMean', field: 'ok', frame: {preceding: 1}    | which is a boolean
            Error      | op: 'ntile'                                             | unknown op "ntile"
            Error      | op: 'rank', field: 'x'                                  | unknown key "field"
            Error      | op: 'cumulativeSum', field: 'x', missing: 'skip'        | unknown key "missing"
            Error      | op: 'movingSum', field: 'x', frame: {preceding: 1, rows: 1}          | unknown key "rows"
            Error      | op: 'movingSum', field: 'x', frame: {preceding: 1}, missing: 'zero'  | "zero"
            Error      | op: 'movingSum', field: 'x', frame: {duration: {preceding: 1, unit: 'week'}} | unknown unit "week"
            Error      | op: 'movingSum', field: 'x', frame: {preceding: 1, duration: {}}     | not both
            Error      | op: 'lag', field: 'gone'                                | unknown column "gone"
            Error      | op: 'rank', as: 'x'                                     | already a column named "x"
            RangeError | op: 'lag', field: 'x', offset: 0                        | offset
            RangeError | op: 'lead', field: 'x', offset: 1.5                     | offset
            RangeError | op: 'movingSum', field: 'x', frame: {preceding: 1}, minPeriods: 0    | minPeriods
            RangeError | op: 'movingSum', field: 'x', frame: {preceding: 1}, minPeriods: 1e16 | minPeriods
            RangeError | op: 'movingSum', field: 'x', frame: {following: 1}      | frame.preceding
            RangeError | op: 'movingSum', field: 'x', frame: {preceding: -1}     | frame.preceding
            RangeError | op: 'movingSum', field: 'x', frame: {preceding: 1, following: 0.5}           | frame.following
            RangeError | op: 'movingSum', field: 'x', frame: {duration: {unit: 'day'}}                | duration.preceding
            RangeError | op: 'movingSum', field: 'x', frame: {duration: {preceding: -1, unit: 'day'}} | duration.preceding
            RangeError | op: 'movingSum', field: 'x', frame: {duration: {preceding: Infinity, unit: 'day'}} | finite
            RangeError | op: 'movingSum', field: 'x', frame: {duration: {preceding: 1e305, unit: 'day'}}    | finite in milliseconds
            """)
    void faultsOfAnOperation(String code, String keys, String cause) {
        assertRefused(() -> SALES.apply(operation(keys)), RequestException.class, code, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Error     | sortBy: []                                        | exactly one ascending sort key
            Error     | sortBy: [{field: 't'}, {field: 'x'}]              | exactly one ascending sort key
            Error     | sortBy: [{field: 't', order: 'descending'}]       | exactly one ascending sort key
            Error     | sortBy: [{field: 't'}], temporalUnit: 'month'     | unknown temporalUnit "month"
            Error     | sortBy: [{field: 't'}], temporalUnit: null        | temporalUnit
            TypeError | sortBy: [{field: 's'}], temporalUnit: 'timestamp' | "s", which is text
            TypeError | sortBy: [{field: 'ok'}]                           | "ok", which is a boolean
            """)
    void faultsOfADurationsKey(String code, String keys, String cause) {
        assertRefused(
                () -> SALES.apply(call(keys + ", operations: [" + LAST_DAY + "]")),
                RequestException.class,
                code,
                cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TypeError  | auto      | utf8    | March 3, 2024
            TypeError  | auto      | utf8    | 2023-02-29
            TypeError  | auto      | date32  |
            TypeError  | year      | int32   | 10000
            TypeError  | year      | utf8    | 999
            TypeError  | timestamp | float64 | NaN
            TypeError  | timestamp | int64   | 8640000000000001
            RangeError | timestamp | int64   | -8640000000000000
            """)
    void aBadTimeIsQuoted(String code, String unit, String type, String time) {
        TestTable input = Tables.of("x int32", 1).with("t " + type, time);
        WindowPlan plan = call("temporalUnit: '" + unit + "', sortBy: [{field: 't'}], operations: [" + LAST_DAY + "]");
        assertRefused(
                () -> input.apply(plan),
                DataException.class,
                code,
                String.valueOf(time).replace("NaN", "nan"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                      | operations: [{op: 'cumulativeSum', field: 'x', as: 'r'}]
                      | operations: [{op: 'movingMean', field: 'x', as: 'r', frame: {preceding: 0}, minPeriods: 5}]
            NaN       | operations: [{op: 'movingSum', field: 'x', as: 'r', frame: {preceding: 0}, missing: 'skip'}]
            -Infinity | operations: [{op: 'cumulativeSum', field: 'x', as: 'r'}]
            NaN       | operations: [{op: 'rowNumber', as: 'r'}], partitionBy: 'x'
            Infinity  | operations: [{op: 'rowNumber', as: 'r'}], sortBy: [{field: 'x'}]
            """)
    void aBadValueIsReportedWithItsRow(String value, String keys) {
        TestTable input = Tables.of("x float64", 1, 2, value);
        assertRefused(() -> input.apply(call(keys)), DataException.class, "TypeError", "row 3");
    }
}
