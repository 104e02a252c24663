package dev.mullion.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a column x of any type, a request has the outcome listed here, however it is run. */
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

    /** For each of {@link #ON_SOME_TYPES} in turn: + gives a result, - is a bad request, and ! meets a bad value. */
    private static final String OUTCOMES = """
            +++++ +++-- +++ ++! ++++++++++++ | u4; uint8; uint16; uint32; int8; int16; int32; int64; float16; float32
            +++++ +++-- +++ ++! ++++++++++++ | float64; dictionary<int64>; dictionary<int16, float64>; null
            +++++ +++-- +++ ++! ++++++++++++ | run_end_encoded<int16, int64>
            +++++ +++-- +++ ++! ++++++!!++++ | uint64
            +++++ +++-- --- ++! ++++++++++++ | decimal128(9, 2); decimal128(38, 0); decimal128(25, 6)
            +++++ +++-- --- ++! ++++++++++++ | dictionary<decimal128(25, 6)>; decimal256(50, 2)
            +++++ +++-- +++ +-! ++++++++++-- | date32; date64; timestamp[s]; timestamp[ms]; timestamp[us, UTC]
            +++++ +++-- +++ +-! ++++++++++-- | timestamp[ns]; timestamp[ms, America/New_York]; timestamp[ns, +05:30]
            +++++ +++-- +++ +-! ++++++++++-- | dictionary<int64, date32>
            +++++ +++-- --- +-- ++++++++++-- | time[s]; time[ms]; time[us]; time[ns]; duration[s]; duration[ns]
            +++++ +++-- --- +-- +++-+++++++- | bool
            +++++ +++-- --- +-! +++++++++++- | utf8; large_utf8; utf8_view; dictionary<utf8>
            +++++ +++-- --- +-! +++++++++++- | dictionary<uint16, utf8_view>; ordered_dictionary<utf8>
            +++++ +++-- --- +-! +++++++++++- | extension(example.label)<utf8>; run_end_encoded<int32, utf8>
            +--++ +++-- --- +-- ++++++++++-- | binary; large_binary; binary_view; fixed_size_binary(3)
            +--++ +++-- --- +-- ++++++++++-- | fixed_size_binary(16)
            +--++ ++--- --- --- +++--+------ | interval[year_month]; interval[day_time]; interval[month_day_nano]
            +---- ----- --- --- +++--+------ | map<utf8, int32>; struct<list<utf8>, struct<date32, null>>
            ----- ----- --- --- -----+------ | sparse_union<int32, utf8>
            ----- ----- --- --- -----+------ | dense_union<float64, list<int8>>
            ----- ----- --- --- -----+------ | dictionary<list<int32>>
            +---- ----+ --- --- +++-++-++++- | list<int32>; large_list<utf8>; list_view<int16>
            +---- ----+ --- --- +++-++-++++- | large_list_view<utf8_view>; fixed_size_list(2)<float32>
            +---- ----- --- --- +++-++-++++- | list<list<bool>>
            ----- ----- --- --- -------++--- | list<dictionary<utf8>>
            +---- ---+- --- --- +++--+------ | struct<int8, utf8_view>
            +---- ---+- --- --- +++--+------ | extension(example.point)<struct<float64, float64>>
            ----- ----- --- --- -----+-++--- | list<dense_union<int32, utf8>>
            """;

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
        String outcomes = outcomes(type);
        assertThat(outcomes).hasSize(ON_SOME_TYPES.size());
        for (int i = 0; i < ON_SOME_TYPES.size(); i++) {
            WindowPlan plan = ON_SOME_TYPES.get(i);
            switch (outcomes.charAt(i)) {
                case '+' ->
                    assertThat(IN_PIECES.apply(plan, input)).as("plan %d", i).isEqualTo(input.apply(plan));
                case '-' ->
                    assertThatThrownBy(
                                    () -> input.asRoot((root, dictionaries, allocator) ->
                                            plan.outputSchema(root.getSchema(), dictionaries)),
                                    "plan %d",
                                    i)
                            .isInstanceOf(RequestException.class);
                default -> {
                    for (Run run : List.of(Run.DEFAULT, IN_PIECES)) {
                        assertThatThrownBy(() -> run.apply(plan, input), "plan %d", i)
                                .isInstanceOf(DataException.class)
                                .hasMessageFindingMatch("a duration frame needs a time|does not fit int64");
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "interval[year_month]",
                "interval[day_time]",
                "interval[month_day_nano]",
                "list<list<bool>>",
                "map<utf8, int32>",
                "struct<int8, utf8_view>",
                "struct<list<utf8>, struct<date32, null>>",
                "extension(example.point)<struct<float64, float64>>"
            })
    void vegasDistinctCountsValuesAndNullAsOne(String type) {
        TestTable input = table(type, 20);
        List<Object> x = input.values("x");
        List<Double> expected = IntStream.range(0, 20)
                .mapToObj(row -> (double) x.subList(Math.max(0, row - 5), row + 1).stream()
                        .distinct()
                        .count())
                .toList();
        WindowPlan plan = Mullion.vega("{ops: ['distinct'], fields: ['x'], as: ['r'], frame: [-5, 0]}");
        assertThat(IN_PIECES.apply(plan, input).values("r")).isEqualTo(expected);
    }

    private static String outcomes(String type) {
        return OUTCOMES.lines()
                .map(line -> line.split(" \\| ", -1))
                .filter(cells -> List.of(cells[1].split("; ", -1)).contains(type))
                .map(cells -> cells[0].replace(" ", ""))
                .collect(Collectors.joining());
    }

    /** The random columns have nulls, which a duration frame refuses. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int64            | 0          | 86400000   | 259200000
            float64          | 0          | 86400000   | 259200000
            date32           | 2024-01-01 | 2024-01-02 | 2024-01-04
            utf8_view        | 2024-01-01 | 2024-01-02 | 2024-01-04
            dictionary<utf8> | 2024-01-01 | 2024-01-02 | 2024-01-04
            """)
    void aDurationFrameReadsTimesOfEachType(String type, String first, String second, String third) {
        List<?> times = Stream.of(third, first, second)
                .map(time -> time.contains("-") ? (Object) time : (Object) Long.valueOf(time))
                .toList();
        TestTable input = Tables.of("t int32", 4, 1, 2).withColumn("x", type, times);
        WindowPlan plan = Mullion.ggaction("""
                {id: 'a', sortBy: [{field: 'x'}],
                 operations: [{as: 'r', op: 'movingSum', field: 't', frame: {duration: {preceding: 1, unit: 'day'}}}]}""");
        assertThat(input.apply(plan).values("r")).containsExactly(4.0, 1.0, 3.0);
        assertThat(IN_PIECES.withBatches(1).apply(plan, input)).isEqualTo(input.apply(plan));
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
