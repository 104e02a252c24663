package dev.mullion.dialect;

import static dev.mullion.dialect.Checks.assertRefused;
import static dev.mullion.dialect.Checks.run;
import static dev.mullion.dialect.Checks.text;
import static dev.mullion.testing.Values.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VegaTest {
    private static final TestTable POINTS = Tables.of("k int32", 1, 1, 2, 3, 4).with("v float64", 4, null, 1, "NaN", 7);
    private static final TestTable POWERS =
            Tables.of("k int32", 1, 1, 2, 2, 2, 3).with("v int32", 1, 2, 4, 8, 16, 32);

    private static WindowPlan window(String keys) {
        return Mullion.vega("{type: 'window', " + keys + "}");
    }

    private static String column(String op, String keys, TestTable input) {
        return text(run(window("ops: ['" + op + "'], fields: ['v'], as: ['r'], " + keys), input), "r");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"count", "values", "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile"})
    void aFieldThatIsNotReadNeedNotExist(String op) {
        String keys = "ops: ['" + op + "'], params: [2], sort: {field: 'k'}, fields: ";
        assertThat(run(window(keys + "['absent']"), POWERS).values(op + "_absent"))
                .isEqualTo(run(window(keys + "['v']"), POWERS).values(op + "_v"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            row_number   |     | 1 2 3 4 5
            rank         |     | 1 1 3 4 5
            dense_rank   |     | 1 1 2 3 4
            percent_rank |     | 0 0 0.5 0.75 1
            cume_dist    |     | 0.4 0.4 0.6 0.8 1
            ntile        | 3   | 2 2 2 3 3
            ntile        | 10  | 4 4 6 8 10
            lag          |     | null 4 null 1 NaN
            lag          | 0   | null 4 null 1 NaN
            lead         | 2   | 1 NaN 7 null null
            first_value  |     | 4 4 4 4 4
            last_value   |     | null null 1 NaN 7
            nth_value    | 3   | null null 1 1 1
            prev_value   |     | 4 4 1 NaN 7
            next_value   |     | 4 1 1 NaN 7
            count        |     | 2 2 3 4 5
            valid        |     | 1 1 2 2 3
            missing      |     | 1 1 1 1 1
            distinct     |     | 2 2 3 4 5
            sum          |     | 4 4 5 5 12
            product      |     | 4 4 4 4 28
            mean         |     | 4 4 2.5 2.5 4
            average      |     | 4 4 2.5 2.5 4
            variance     |     | null null 4.5 4.5 9
            variancep    |     | 0 0 2.25 2.25 6
            stdev        |     | null null 2.12132 2.12132 3
            stdevp       |     | 0 0 1.5 1.5 2.44949
            stderr       |     | null null 1.5 1.5 1.73205
            q1           |     | 4 4 1.75 1.75 2.5
            median       |     | 4 4 2.5 2.5 4
            q3           |     | 4 4 3.25 3.25 5.5
            min          |     | 4 4 1 1 1
            max          |     | 4 4 4 4 7
            argmin       |     | [1,4] [1,4] [2,1] [2,1] [2,1]
            argmax       |     | [1,4] [1,4] [1,4] [1,4] [4,7]
            exponential  | 0.5 | 4 4 2 2 4.85714
            exponential  |     | NaN NaN NaN NaN NaN
            exponential  | 1   | NaN NaN NaN NaN NaN
            exponentialb | 0.5 | 2 2 1.5 1.5 4.25
            """)
    void operations(String op, String param, String expected) {
        assertThat(column(op, "sort: {field: 'k'}, params: [" + param + "], aggregate_params: [" + param + "]", POINTS))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "rank, 1 2 3 4 5",
        "dense_rank, 1 2 3 4 5",
        "percent_rank, 0 0.25 0.5 0.75 1",
        "cume_dist, 0.2 0.4 0.6 0.8 1",
        "count, 1 2 3 4 5"
    })
    void withoutASortNoRowsArePeers(String op, String expected) {
        assertThat(column(op, "", POINTS)).isEqualTo(expected);
    }

    @Test
    void thePercentRankOfASingleRowIsNan() {
        assertThat(column("percent_rank", "groupby: ['k'], sort: {field: 'v'}", POINTS))
                .isEqualTo("1 0 NaN NaN NaN");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [null, 0]  | 3 3 31 31 31 63               | 1 3 7 15 31 63
            [-1, 0]    | 3 3 31 28 28 60               | 1 3 6 12 24 48
            [-1, 1, 9] | 3 31 31 28 60 60              | 3 7 14 28 56 48
            [0]        | 63 63 60 60 60 32             | 63 62 60 56 48 32
            [1, 3]     | 31 28 60 60 32 null           | 14 28 56 48 32 null
            [-3, -1]   | null 3 3 31 31 28             | null 1 3 7 14 28
            [1, 0]     | null null null null null null | null null null null null null
            [1, -1]    | null null null null null null | null null null null null null
            """)
    void framesAreClippedAndThenWidened(String frame, String withPeers, String withoutPeers) {
        assertThat(column("sum", "sort: {field: 'k'}, frame: " + frame, POWERS)).isEqualTo(withPeers);
        assertThat(column("sum", "sort: {field: 'k'}, ignorePeers: true, frame: " + frame, POWERS))
                .isEqualTo(withoutPeers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count valid missing distinct                                             | 0
            values                                                                   | []
            first_value last_value sum product mean stdev median ci0 min argmax exponential | null
            """)
    void anEmptyFrame(String ops, String expected) {
        for (String op : ops.split(" ", -1)) {
            assertThat(column(op, "frame: [-1, -1]", POWERS)).as(op).startsWith(expected + " ");
        }
    }

    /** Without any tie the engine takes the shorter way of a ROWS frame, which must not show. */
    @ParameterizedTest
    @ValueSource(strings = {"[-6, 0]", "[-2, 3]", "[4, 9]", "[-5, -2]"})
    void tiesInAnotherPartitionChangeNoBit(String frame) {
        Random random = new Random(1);
        List<Integer> untied = IntStream.range(0, 300).boxed().toList();
        TestTable input = Tables.empty()
                .withColumn(
                        "g",
                        "int32",
                        IntStream.range(0, 302).mapToObj(row -> row / 300).toList())
                .withColumn(
                        "k",
                        "int32",
                        IntStream.range(0, 302)
                                .mapToObj(row -> Math.min(row, 300) * 7 % 300)
                                .toList())
                .withColumn("v", "float64", random.doubles(302).boxed().toList());
        String keys = "groupby: ['g'], sort: {field: 'k'}, frame: " + frame
                + ", ops: ['mean', 'stdev', 'product', 'max', 'median', 'distinct', 'last_value'], fields: ["
                + "'v',".repeat(7) + "]";
        TestTable expected = input.apply(window(keys)).take(untied);
        assertThat(Run.DEFAULT.withTileRows(4).apply(window(keys), input.take(untied)))
                .isEqualTo(expected);
        assertThat(input.take(untied).apply(window(keys + ", ignorePeers: true")))
                .isEqualTo(expected);
    }

    /** Vega itself gets each of these wrong. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum          | float64 | Infinity;1;2  | Infinity Infinity 3
            mean         | float64 | Infinity;1;2  | Infinity Infinity 1.5
            stdev        | float64 | 1e9;0.1;0.1   | null 707107000 0
            product      | int32   | 0;2;3         | 0 0 6
            exponential  | int32   | 1;2;4         | 1 1.66667 3.33333
            exponentialb | int32   | 1;2;4         | 0.5 1.25 2.5
            exponential  | utf8    | 1;2;4         | 1 1.66667 3.33333
            median       | float64 | -Infinity;1;2 | -Infinity -Infinity 1.5
            argmin       | utf8    | a;;b          | [a] [a] [b]
            min          | utf8    | a;;b          | a a b
            values       | int32   | 1;2;3         | [[1]] [[1],[2]] [[2],[3]]
            """)
    void eachFrameGetsTheResultOfItsOwnValues(String op, String type, String values, String expected) {
        TestTable input = Tables.empty().withColumn("v", type, List.of(values.split(";", -1)));
        assertThat(column(op, "frame: [-1, 0], aggregate_params: [0.5]", input)).isEqualTo(expected);
    }

    @Test
    void operationsOnOneFieldDoNotDisturbEachOther() {
        TestTable result = run(window("""
                ops: ['exponential', 'exponential', 'median', 'min'], fields: ['v', 'v', 'v', 'v'], as: ['half', 'quarter'],
                aggregate_params: [0.5, 0.25], frame: [-1, 0]"""), Tables.of("v int32", 1, 6, 11));
        assertThat(text(result, "half")).isEqualTo("1 4.33333 9.33333");
        assertThat(text(result, "quarter")).isEqualTo("1 5 10");
        assertThat(text(result, "min_v")).isEqualTo("1 1 6");
    }

    @Test
    void confidenceIntervalsAreRepeatableAndNearTheNormalOnes() {
        TestTable input = Tables.empty()
                .withColumn("v", "int32", IntStream.range(0, 100).boxed().toList());
        String keys = "ops: ['ci0', 'ci1'], fields: ['v', 'v'], frame: [null, null]";
        TestTable result = run(window(keys), input);
        double margin = 1.96 * Math.sqrt((100 * 100 - 1) / 12.0 / 100);
        assertThat((Double) result.values("ci0_v").get(0)).isCloseTo(49.5 - margin, within(0.75));
        assertThat((Double) result.values("ci1_v").get(0)).isCloseTo(49.5 + margin, within(0.75));
        assertThat(input.apply(window(keys))).isEqualTo(result);
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf8", "dictionary<utf8>", "utf8_view"})
    void textIsReadAsJavaScriptReadsIt(String type) {
        TestTable input = Tables.of("v " + type, "0x10", "", " 2 ", null, "pear");
        assertThat(column("sum", "", input)).isEqualTo("16 16 18 18 NaN");
        assertThat(column("median", "", input)).isEqualTo("16 16 9 9 9");
        assertThat(column("valid", "", input)).isEqualTo("1 1 2 2 3");
        assertThat(column("missing", "", input)).isEqualTo("0 1 1 2 2");
        assertThat(column("distinct", "", input)).isEqualTo("1 2 3 4 5");
        assertThat(column("max", "", input)).isEqualTo("0x10 0x10 0x10 0x10 pear");
    }

    @Test
    void resultTypes() {
        TestTable result = run(
                window(
                        "ops: ['rank', 'count', 'sum', 'mean', 'max', 'lag', 'argmin', 'values'], fields: [null, 'v', 'v', 'b', 'v', 'v', 'v', 'v']"),
                Tables.of("v int8", 1, 2).with("b bool", true, false));
        assertThat(result.columns())
                .extracting(column -> column.name() + " " + column.type())
                .endsWith(
                        "rank float64",
                        "count_v float64",
                        "sum_v float64",
                        "mean_b float64",
                        "max_v int8",
                        "lag_v int8",
                        "argmin_v struct<int8, bool>",
                        "values_v list<struct<int8, bool>>");
        assertThat(result.column("argmin_v").field().getChildren())
                .extracting(Field::getName)
                .containsExactly("v", "b");
        assertThat(text(result, "mean_b")).isEqualTo("1 0.5");
    }

    @Test
    void ascendingOrderIsNullThenNanThenValues() {
        assertThat(column("rank", "sort: {field: 'v', order: 'upward'}", POINTS))
                .isEqualTo("4 1 3 2 5");
        assertThat(column("rank", "sort: {field: ['v'], order: ['descending']}", POINTS))
                .isEqualTo("2 5 3 4 1");
        assertThat(column("rank", "sort: {field: 'v'}", Tables.of("v utf8", "\uFF21", "\uD83D\uDE00", null)))
                .isEqualTo("3 2 1");
    }

    @Test
    void groupsCompareAsText() {
        assertThat(column("row_number", "groupby: ['v']", Tables.of("v utf8", null, "null", "")))
                .isEqualTo("1 2 1");
        TestTable pairs = Tables.of("v utf8", "a|b", "a", "a").with("w utf8", "c", "b|c", "b");
        assertThat(column("row_number", "groupby: ['v', 'w']", pairs)).isEqualTo("1 2 1");
    }

    @Test
    void anOutputReplacesItsNamesakeAndTheNextTransformReadsIt() {
        TestTable result = run(Mullion.vega("""
                [{type: 'window', ops: ['prev_value', 'count', 'row_number', 'lag'], fields: ['v', null, null, 'v'], as: ['v', 'v', 'a', 'a']},
                 {window: [{op: 'sum', field: 'v'}, {op: 'lead', field: 'k', param: 2, as: 'b'}], frame: [0, 0],
                  sort: [{field: 'k', order: 'descending'}, {field: 'a'}], groupby: [], ignorePeers: true}]"""), POINTS);
        assertThat(result.names()).containsExactly("k", "v", "a", "sum_v", "b");
        assertThat(text(result, "a")).isEqualTo("null 4 null 1 NaN");
        assertThat(text(result, "sum_v")).isEqualTo("4 4 1 null 7");
        assertThat(text(result, "b")).isEqualTo("null null 1 1 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p.f0       | sum_p.f0       | 1 1 4
            p['f0']    | sum_p['f0']    | 1 1 4
            p.f1[1]    | sum_p.f1[1]    | 20 20 20
            p\\\\.f0   | sum_p.f0       | 5 11 18
            """)
    void fieldPaths(String path, String name, String expected) {
        TestTable input = Tables.of("p struct<int32, list<int32>>", list(1, list(10, 20)), null, list(3, list(30)))
                .with("p.f0 int32", 5, 6, 7);
        assertThat(text(run(window("ops: ['sum'], fields: [\"" + path + "\"], unheard: true"), input), name))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ops: ['ntile']                                   | ntile needs a param greater than zero
            ops: ['ntile'], params: [0]                      | ntile needs a param greater than zero
            ops: ['nth_value'], fields: ['v'], params: [-1]  | nth_value needs a param greater than zero
            ops: ['nth_value'], fields: ['v'], params: [1.5] | $.params[0]
            ops: ['lag'], fields: ['v'], params: [-1]        | $.params[0]
            ops: ['lead'], fields: ['v'], params: [0.5]      | $.params[0]
            ops: ['count'], frame: [-0.5, 0]                 | $.frame[0]
            ops: ['sum']                                     | sum needs a field
            ops: ['lag']                                     | lag needs a field
            ops: ['meen'], fields: ['v']                     | "mean"
            ops: ['sum'], fields: ['v[0']                    | unbalanced
            ops: ['sum'], fields: ['v["a]']                  | unbalanced
            ops: ['sum'], fields: ['V']                      | "V"
            ops: ['sum'], fields: ['v.x']                    | only a struct
            ops: ['rank'], groupby: ['gone']                 | "gone"
            sort: {field: 'gone'}                            | "gone"
            type: 'stack'                                    | "stack" is not supported
            """)
    void refusalsNameTheirCause(String keys, String cause) {
        assertRefused(() -> POINTS.apply(window(keys)), RequestException.class, null, cause);
    }

    @Test
    void otherVegaLiteTransformsAreRefusedByName() {
        assertRefused(
                () -> Mullion.vega("[{window: []}, {as: 'b', fold: ['v']}]"),
                RequestException.class,
                null,
                "$[1]: the transform \"fold\"");
    }
}
