package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.Run;
import dev.mullion.testing.StoredForms;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Columns of every Arrow type pass through, are picked from, and follow their rows through filters and sorts.
 * In runs, or as decimals of another width, they compute as they do without.
 */
class EveryTypeTest {
    private static final int ROWS = 70;
    private static final List<Run> RUNS =
            List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(2).withBatches(9, 0, 20));

    static List<String> types() {
        return RandomColumns.ALL;
    }

    @ParameterizedTest
    @MethodSource("types")
    void isPicked(String type) {
        TestTable table = table(type);
        List<Object> a = table.values("a");
        for (Run run : RUNS) {
            TestTable result = run.apply(Mullion.sql("""
                    lead(a, 2) OVER (ORDER BY id DESC) AS shifted, last_value(a) OVER (PARTITION BY id % 10) AS latest,
                    arg_min(a, id) OVER (ROWS CURRENT ROW) AS own, count(a) OVER () AS n"""), table);

            assertThat(result.column("a")).isEqualTo(readBack(table).column("a"));
            assertThat(result.values("shifted")).isEqualTo(each(row -> row < 2 ? null : a.get(row - 2)));
            assertThat(result.values("latest")).isEqualTo(each(row -> a.get(60 + row % 10)));
            assertThat(result.values("own")).isEqualTo(a);
            assertThat(result.values("n"))
                    .containsOnly(a.stream().filter(Objects::nonNull).count());
            assertThat(result.type("shifted")).isEqualTo(table.type("a"));
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    void followsItsRows(String type) {
        TestTable table = table(type);
        Map<String, List<Integer>> rowsByRequest = Map.of(
                "SELECT * WHERE id % 13 = 1", List.of(1, 14, 27, 40, 53, 66),
                "SELECT * WHERE id < 0", List.of(),
                "SELECT * QUALIFY row_number() OVER (PARTITION BY id % 3 ORDER BY id DESC) = 2", List.of(64, 65, 66),
                "SELECT * ORDER BY id DESC",
                        IntStream.range(0, ROWS).mapToObj(row -> ROWS - 1 - row).toList(),
                "SELECT * ORDER BY id % 30 LIMIT 5", List.of(0, 30, 60, 1, 31),
                "SELECT * LIMIT 11", IntStream.range(0, 11).boxed().toList());
        for (Run run : RUNS) {
            rowsByRequest.forEach((request, rows) -> {
                TestTable result = run.apply(Mullion.sql(request), table);
                assertThat(result.values("a"))
                        .as("%s with %s", request, run)
                        .isEqualTo(table.take(rows).values("a"));
                assertThat(result.type("a")).isEqualTo(table.type("a"));
            });
        }
    }

    static List<String> keyTypes() {
        return RandomColumns.KEYS.stream().distinct().toList();
    }

    @ParameterizedTest
    @MethodSource("keyTypes")
    void computesInRuns(String type) {
        TestTable plain = table(type);
        for (int bits : List.of(16, 32, 64)) {
            assertComputesAs(plain, StoredForms.inRuns(plain.column("a"), bits));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64, 256})
    void decimalsComputeAtEveryWidth(int bits) {
        for (String type : List.of("decimal128(9, 2)", "dictionary<decimal128(9, 2)>")) {
            TestTable plain = table(type);
            TestColumn stored = StoredForms.withBits(plain.column("a"), bits);
            assertComputesAs(plain, stored);
            assertComputesAs(plain, StoredForms.inRuns(stored, 32));
        }
    }

    private static void assertComputesAs(TestTable plain, TestColumn stored) {
        TestTable table = Tables.empty().with(stored).with(plain.column("id"));
        List<String> requests = List.of("""
                lag(a) OVER () AS before, rank() OVER (ORDER BY a DESC) AS place, sum(id) OVER (PARTITION BY a) AS ids,
                max(a) OVER (ROWS 3 PRECEDING) AS most, count(DISTINCT a) OVER () AS n, a < before AS falls,
                coalesce(a, before) AS filled, lead(a, 1, a) OVER () AS next""", "SELECT DISTINCT a ORDER BY a", "SELECT * QUALIFY a = min(a) OVER ()");
        for (String request : requests) {
            TestTable expected = plain.sql(request);
            for (Run run : RUNS) {
                TestTable result = run.apply(Mullion.sql(request), table);
                for (String name : expected.names()) {
                    assertThat(result.values(name))
                            .as("%s in %s", name, request)
                            .isEqualTo(expected.values(name));
                    if (name.matches("a|before|most")) {
                        assertThat(result.type(name)).isEqualTo(stored.type());
                    }
                }
            }
        }
    }

    private static TestTable table(String type) {
        TestColumn column = new RandomColumns(new Random(7), RandomColumns.Spread.EXTREME, 30)
                .column(TypeText.parse("a", type, 0), ROWS, 0.2);
        return Tables.empty().with(column).withColumn("id", "int32", each(row -> row));
    }

    private static TestTable readBack(TestTable table) {
        return table.asRoot((root, dictionaries, allocator) -> Tables.read(root, dictionaries));
    }

    private static List<Object> each(IntFunction<Object> value) {
        return IntStream.range(0, ROWS).mapToObj(value).toList();
    }
}
