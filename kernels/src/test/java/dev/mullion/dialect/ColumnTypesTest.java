package dev.mullion.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.MullionException;
import dev.mullion.model.Options;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On a column x of any type, a request is either refused or has one result, however it is run. */
class ColumnTypesTest {
    private static final Run IN_PIECES =
            Run.DEFAULT.withTileRows(4).withThreads(2).withBatches(5, 0, 9);

    private static final List<WindowPlan> ON_ANY_TYPE = List.of(
            Mullion.vega(
                    "{ops: ['count', 'valid', 'missing', 'lag', 'prev_value', 'last_value'], fields: ['x', 'x', 'x', 'x', 'x', 'x']}"),
            Mullion.vega("{ops: ['values', 'argmax'], fields: ['t', 't'], frame: [-1, 0]}"),
            Mullion.ggaction("{id: 'a', operations: [{op: 'lead', field: 'x', as: 'r'}]}"),
            Mullion.tamr(
                    "WINDOW x, lag(x, 1) AS a, first(x) AS b, count(x) AS c, collect_list(x) AS d BY g ORDER BY t"));

    private static final List<WindowPlan> ON_SOME_TYPES = Stream.of(
                    plans(
                            Mullion::vega,
                            "{ops: ['@'], fields: ['x'], frame: [-2, 0]}",
                            "distinct",
                            "sum",
                            "median",
                            "min",
                            "argmin"),
                    plans(
                            Mullion::vega,
                            "{ops: ['rank'], @}",
                            "sort: {field: 'x'}",
                            "groupby: ['x']",
                            "groupby: ['x', 'g', 'g']",
                            "groupby: ['x.f1']",
                            "groupby: ['x[0]']"),
                    plans(
                            Mullion::pulse,
                            "{windows: [{field: 'x', order_by: [{field: 'x'}], @}]}",
                            "type: 'WIN_LAG'",
                            "type: 'WIN_DELTA'",
                            "type: 'WIN_RUNNING_AVG', frame: {mode: 'rows'}"),
                    plans(
                            Mullion::ggaction,
                            "{id: 'a', partitionBy: 'x', sortBy: [{field: 'x'}], operations: [{as: 'r', @}]}",
                            "op: 'rank'",
                            "op: 'movingMean', field: 'x', missing: 'skip', frame: {preceding: 1}",
                            "op: 'movingSum', field: 't', frame: {duration: {preceding: 1, unit: 'day'}}"),
                    plans(
                            Mullion::tamr,
                            "WINDOW @ AS r BY g",
                            "mode(x)",
                            "collect_set(x)",
                            "count_distinct(x)",
                            "max(x)",
                            "x = x",
                            "x IS EMPTY",
                            "array(x, null)",
                            "coalesce(x, x)",
                            "CASE WHEN t > 3 THEN x END",
                            "to_string(x)",
                            "to_long(x)",
                            "pmod(x, 3)"))
            .flatMap(Function.identity())
            .toList();

    private static Stream<WindowPlan> plans(Function<String, WindowPlan> dialect, String template, String... parts) {
        return Stream.of(parts).map(part -> dialect.apply(template.replace("@", part)));
    }

    static List<String> types() {
        return RandomColumns.ALL;
    }

    private static TestTable table(String type, int rows) {
        RandomColumns values = new RandomColumns(new Random(type.hashCode()), RandomColumns.Spread.NARROW, 6);
        return Tables.empty()
                .withColumn(
                        "t",
                        "int32",
                        IntStream.range(0, rows)
                                .map(row -> row * 7 % rows)
                                .boxed()
                                .toList())
                .withColumn(
                        "g",
                        "utf8",
                        IntStream.range(0, rows)
                                .mapToObj(row -> row % 50 == 3 ? "null" : "g" + row % (rows / 500 + 2))
                                .toList())
                .with(values.column(TypeText.parse("x", type, 100), rows, 0.2));
    }

    @ParameterizedTest
    @MethodSource("types")
    void batchesAndTilesChangeNothing(String type) {
        TestTable input = table(type, 20);
        for (WindowPlan plan : ON_ANY_TYPE) {
            assertThat(IN_PIECES.apply(plan, input)).isEqualTo(input.apply(plan));
        }
        for (int i = 0; i < ON_SOME_TYPES.size(); i++) {
            WindowPlan plan = ON_SOME_TYPES.get(i);
            assertThat(outcome(IN_PIECES, plan, input)).as("plan %d", i).isEqualTo(outcome(Run.DEFAULT, plan, input));
        }
    }

    private static Object outcome(Run run, WindowPlan plan, TestTable input) {
        try {
            return run.apply(plan, input);
        } catch (MullionException refusal) {
            return refusal.getClass();
        }
    }

    @Test
    void aMemoryLimitChangesNothing() {
        TestTable input = table("struct<int8, utf8_view>", 30_000);
        WindowPlan plan = Mullion.vega("""
                {ops: ['sum', 'max', 'argmin', 'values'], fields: ['x.f0', 'x.f1', 'x.f0', 't'],
                 groupby: ['g'], sort: {field: 't'}, frame: [-1, 0]}""");
        Run limited = Run.DEFAULT
                .withOptions(Options.defaults().withMemoryLimit(2 << 20))
                .withBatches(500);
        assertThat(limited.apply(plan, input)).isEqualTo(input.apply(plan));
    }
}
