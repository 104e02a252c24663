package dev.mullion.dialect;

import static dev.mullion.dialect.Checks.assertRefused;
import static dev.mullion.dialect.Checks.run;
import static dev.mullion.dialect.Checks.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists of transforms, and the specifications that hold them. */
class VegaChartsTest {
    private static final TestTable SALES = Tables.of("shop utf8", "b", "a", "b", null, "a", "c")
            .with("day utf8", "2.1.2024", "1.2.2024", "1.2.2024", "2.1.2024", "3.1.2024", "3.1.2024")
            .with("sold int32", 4, 1, 6, 2, null, 7);

    private static TestTable vega(String request) {
        return run(Mullion.vega(request), SALES);
    }

    @Test
    void dailyTotalsAndTheirMovingMean() {
        TestTable result = vega("""
                {data: {url: 'sales.csv', format: {parse: {day: "date:'%d.%m.%Y'", sold: 'number'}}}, mark: 'line',
                 transform: [
                   {aggregate: [{op: 'sum', field: 'sold', as: 'sold'}, {op: 'count', as: 'n'}], groupby: ['day']},
                   {window: [{op: 'mean', field: 'sold', as: 'mean'}], sort: [{field: 'day'}], frame: [-1, 0]}]}""");
        assertThat(result.names()).containsExactly("day", "sold", "n", "mean");
        assertThat(text(result, "day")).isEqualTo("2024-01-02T00:00 2024-02-01T00:00 2024-01-03T00:00");
        assertThat(text(result, "sold")).isEqualTo("6 7 7");
        assertThat(text(result, "mean")).isEqualTo("6 7 6.5");
    }

    @Test
    void aCumulativeHistogram() {
        TestTable result = vega("""
                [{bin: {maxbins: 3}, field: 'sold', as: 'b'}, {aggregate: [{op: 'count', as: 'n'}], groupby: ['b', 'b_end']},
                 {filter: 'datum.b !== null'}, {window: [{op: 'sum', field: 'n', as: 'all'}], sort: [{field: 'b'}]}]""");
        assertThat(text(result, "b")).isEqualTo("4 0 6 2");
        assertThat(text(result, "b_end")).isEqualTo("6 2 8 4");
        assertThat(text(result, "all")).isEqualTo("3 1 5 2");
        assertThat(text(vega("{type: 'bin', field: 'sold', extent: [2, 6], step: 2}"), "bin0"))
                .isEqualTo("4 -Infinity 4 2 null Infinity");
    }

    @Test
    void sharesOfAGroupSorted() {
        TestTable result = vega("""
                [{type: 'joinaggregate', groupby: ['shop'], ops: ['sum'], fields: ['sold']},
                 {type: 'formula', expr: 'datum.sold / datum.sum_sold', as: 'share'},
                 {type: 'filter', expr: 'datum.share'},
                 {type: 'collect', sort: {field: ['share', 'shop'], order: ['descending']}}]""");
        assertThat(text(result, "shop")).isEqualTo("null a c b b");
        assertThat(text(result, "share")).isEqualTo("1 1 1 0.6 0.4");
    }

    @Test
    void anAggregateCountsByDefaultAndMakesNoGroupOfNoRows() {
        assertThat(text(vega("{type: 'aggregate', groupby: ['shop']}"), "count"))
                .isEqualTo("2 2 1 1");
        assertThat(text(vega("{type: 'aggregate'}"), "count")).isEqualTo("6");
        assertThat(vega("[{filter: 'datum.sold > 9'}, {type: 'aggregate'}]").values("count"))
                .isEmpty();
    }

    /** The window's operations have tests of their own. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "count",
                "valid",
                "missing",
                "distinct",
                "sum",
                "product",
                "mean",
                "variance",
                "variancep",
                "stdev",
                "stdevp",
                "stderr",
                "median",
                "q1",
                "q3",
                "ci0",
                "ci1",
                "min",
                "max",
                "argmin",
                "argmax",
                "values",
                "exponential",
                "exponentialb"
            })
    void aGroupHasTheAggregateOfItsWholeWindow(String op) {
        String keys = "groupby: ['shop'], ops: ['" + op + "'], fields: ['sold'], aggregate_params: [0.5], as: ['r']}";
        String firsts = ", {ops: ['row_number'], groupby: ['shop']}, {filter: 'datum.row_number == 1'}]";
        String expected = text(vega("[{type: 'window', frame: [null, null], " + keys + firsts), "r");
        assertThat(text(vega("[{type: 'joinaggregate', " + keys + firsts), "r")).isEqualTo(expected);
        assertThat(text(vega("{type: 'aggregate', " + keys), "r")).isEqualTo(expected);
    }

    @Test
    void theChainWithTheWindowIsRunWithItsSignals() {
        WindowPlan plan = Mullion.vega("""
                {signals: [{name: 'k', value: 2}, {name: 'op', value: 'sum'}, {name: 'back', update: '1 - k'}],
                 data: [
                   {name: 'table', transform: [{type: 'filter', expr: 'datum.shop != null'}]},
                   {name: 'alias', source: 'table'},
                   {name: 'top', source: 'alias', transform: [
                     {type: 'aggregate', groupby: ['shop'], ops: [{signal: 'op'}], fields: ['sold'], as: ['total']},
                     {type: 'window', sort: {field: 'total', order: 'descending'}, frame: {signal: '[back, 0]'},
                      ops: ['rank', 'sum'], fields: [null, 'total']},
                     {type: 'filter', expr: 'datum.rank <= k'}]},
                   {name: 'other', source: 'table', transform: [{type: 'pie'}]}]}""");
        TestTable result = run(plan, SALES);
        assertThat(text(result, "shop")).isEqualTo("b c");
        assertThat(text(result, "sum_total")).isEqualTo("10 17");
        assertThat(SALES.warnings(plan))
                .singleElement()
                .asString()
                .contains("$.data[2].transform; not run: $.data[3].transform");
    }

    @Test
    void paramsHaveTheirInitialValuesAndLayersAreNotRun() {
        WindowPlan plan = Mullion.vega("""
                {params: [{name: 'by', value: 'sold'}, {name: 'least', value: {sold: 5}}, {name: 'brush', select: 'interval'}],
                 transform: [{filter: 'datum[by] > least[by]'}], layer: [{transform: [{filter: {param: 'brush'}}]}]}""");
        assertThat(text(run(plan, SALES), "sold")).isEqualTo("6 7");
        assertThat(SALES.warnings(plan)).singleElement().asString().contains("not run: $.layer[0].transform");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            {mark: 'bar'}                                                @ has no transforms
            {layer: [{transform: [{filter: 'true'}]}]}                   @ such as $.layer[0].transform
            {data: [{name: 'a', transform: [{type: 'collect'}]}, {name: 'b', transform: [{type: 'collect'}]}]} @ "b", "a" each end a chain
            {data: [{name: 'a', source: 'a', transform: [{type: 'collect'}]}]} @ its source must come before it
            {data: [{name: 'a'}, {name: 'b', source: ['a', 'a'], transform: [{type: 'collect'}]}]} @ several sources
            {transform: [{field: 'sold', density: 'sold'}]}           @ $.transform[0]: the transform "density"
            {params: [{name: 'p', select: 'point'}], transform: [{filter: {param: 'p'}}]} @ the selection "p"
            {params: [{name: 'p', expr: 'p + 1'}], transform: [{filter: 'p'}]} @ depends on itself
            {type: 'window', ops: ['count'], frame: {signal: 'abs(1)'}}  @ must be a constant
            {type: 'aggregate', cross: true}                             @ the option "cross"
            {joinaggregate: [{op: 'rank'}]}                              @ unknown aggregate operation "rank"
            {filter: {field: 'sold'}}                                    @ needs one of equal
            {type: 'timeunit', field: 'day'}                             @ must be named
            {timeUnit: 'monthday', field: 'day', as: 'u'}                @ do not go together
            {calculate: '1'}                                             @ $.as
            """)
    void refusalsNameTheirCause(String request, String cause) {
        assertRefused(() -> vega(request), RequestException.class, null, cause);
    }

    @Test
    void limitsHoldThroughSignalsAndAcrossTransforms() {
        assertThat(vega(doubling(60)).values("r")).containsOnly(0x1p62);
        assertRefused(() -> vega(doubling(5000)), RequestException.class, null, "limit of 200");
        assertRefused(
                () -> vega("[" + "{filter: '1'},".repeat(10_001) + "]"),
                RequestException.class,
                null,
                "limit of 10,000");
        assertThat(text(vega("[" + "{calculate: 'datum.sold + 1', as: 'sold'},".repeat(500) + "]"), "sold"))
                .startsWith("504 ");
    }

    private static String doubling(int times) {
        return IntStream.range(0, times)
                .mapToObj(i -> "{name: 'p" + (i + 1) + "', expr: 'p" + i + " + p" + i + "'}")
                .collect(Collectors.joining(
                        ",",
                        "{params: [{name: 'p0', expr: 'abs(4)'},",
                        "], transform: [{calculate: 'p" + times + "', as: 'r'}]}"));
    }
}
