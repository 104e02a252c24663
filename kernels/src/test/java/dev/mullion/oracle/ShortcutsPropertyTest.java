package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A plan that drops rows early, or sorts before its windows, gives what the same request does without that. */
class ShortcutsPropertyTest {
    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1", tries = 150)
    void boundedRankings(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(
                random.pick(List.of(), List.of("b"), List.of("p0"), List.of("p0", "b")),
                random.pick(List.of(random.key("k0")), List.of(random.key("x"), random.key("k1"))));
        TestTable table = random.arranged(random.table(300 + random.below(600)), window);
        String over = "() OVER (" + window.sql() + ")";
        String rankings = random.pick("row_number", "rank", "dense_rank") + over + " AS r, rank" + over + " AS other";
        int most = 1 + random.below(4);
        String bound = random.pick(
                        "# <= ?", "# < ?", "? >= #", "? > #", "# = ?", "# BETWEEN 2 AND ? AND f", "# IN (1, ?)")
                .replace("?", "" + most);
        String form = random.pick(
                "SELECT id, " + rankings + " FROM t QUALIFY ",
                "SELECT * FROM (SELECT id, f, " + rankings + " FROM t) WHERE ");

        assertShortcut(
                random, table, form + bound.replace("#", "r"), form + bound.replace("#", "r + 0"), "among the first");
    }

    @Property(seed = "2", tries = 60)
    void theFirstRowsOfASort(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase order = new WindowCase(List.of(), List.of(random.key("k0"), random.key("k1")));
        TestTable table = random.arranged(random.table(300 + random.below(600)), order);
        String sorted = "SELECT id, x FROM t " + order.sql();
        String limit = " LIMIT " + (1 + random.below(12)) + " OFFSET " + random.below(5);

        assertShortcut(random, table, sorted + limit, "SELECT * FROM (" + sorted + ")" + limit, "among the first");
    }

    @Property(seed = "3", tries = 100)
    void aSortByTheKeysOfTheWindows(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(List.of("p0"), List.of(random.key("k0")));
        TestTable table = random.arranged(random.table(random.rows()), window);
        CallCase call = Stream.generate(() -> random.call(random.pick(Scenarios.FUNCTIONS), table, window, false))
                .filter(candidate -> SlowEvaluator.evaluate(table, candidate).isPresent())
                .findFirst()
                .orElseThrow();
        String select = "SELECT id, " + call.sql() + " AS r FROM t ";
        String order = " "
                + new WindowCase(
                                List.of(),
                                List.of(random.key("p0"), window.orderBy().get(0)))
                        .sql();

        assertShortcut(random, table, select + order, select + "QUALIFY id >= 0" + order, "Stage 1: sort the result");
    }

    @Property(seed = "4", tries = 150)
    void theEndsOfAPartitionWithoutASort(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window =
                new WindowCase(random.pick(List.of(), List.of("b"), List.of("p0")), List.of(random.key("k0")));
        Map<String, String> types = Map.of("k0", random.pick("int8", "uint64", "float64", "date32", "bool"));
        TestTable table =
                random.arranged(random.table(random.rows(), types, type -> true, List.of(Spread.values())), window);
        FrameCase whole = new FrameCase(FrameCase.Unit.ROWS, null, null, FrameCase.Exclusion.NO_OTHERS);
        CallCase call = random.call(random.pick("first_value", "last_value"), table, window, false)
                .over(window, whole);

        new Trial(table, List.of(call), false, random.run()).check();
        assertThat(explain(call.sql() + " AS r", table)).contains("one pass").doesNotContain("arrive in order");
    }

    private static void assertShortcut(Scenarios random, TestTable table, String sql, String plainly, String sign) {
        assertThat(explain(sql, table)).contains(sign);
        assertThat(explain(plainly, table)).doesNotContain(sign);
        assertThat(random.run().apply(Mullion.sql(sql), table)).as(sql).isEqualTo(table.sql(plainly));
    }

    private static String explain(String sql, TestTable table) {
        return table.asRoot(
                (root, dictionaries, allocator) -> Mullion.sql(sql).explain(root.getSchema(), dictionaries));
    }
}
