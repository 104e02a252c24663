package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.RequestException;
import dev.mullion.oracle.CallCase.Modifier;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Calls with an order of their own or with DISTINCT, against the slow evaluator and DuckDB. */
class OwnOrderAndDistinctTest {
    private static final List<String> RANKINGS = List.of("row_number", "rank", "percent_rank", "cume_dist", "ntile");
    private static final List<String> PICKS = List.of("lag", "lead", "first_value", "last_value", "nth_value");
    private static final List<String> ORDERED = List.of("list", "arg_min", "arg_max", "mode");
    private static final List<String> ALL = Stream.of(RANKINGS, PICKS, ORDERED, Scenarios.AGGREGATES)
            .flatMap(List::stream)
            .toList();

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    /** The call has an own order, or DISTINCT, or both. */
    static CallCase call(Scenarios random, String function, TestTable table, WindowCase window, boolean typed) {
        boolean distinct = Scenarios.AGGREGATES.contains(function) && !(ORDERED.contains(function) && random.oneIn(2));
        CallCase plain = draw(
                () -> random.call(function, table, window, typed),
                call -> !distinct || !call.columns().contains("a"));
        Set<Modifier> modifiers = EnumSet.noneOf(Modifier.class);
        modifiers.addAll(plain.modifiers());
        List<Object> arguments = plain.arguments();
        if (distinct) {
            modifiers.add(Modifier.DISTINCT);
            arguments = function.equals("count")
                    ? random.pick(List.of("c"), List.of("c", "x"), List.of("b", "t", "c"))
                    : arguments;
        }
        List<String> keys = distinct && random.oneIn(2)
                ? List.of()
                : random.pick(List.of("k1"), List.of("c"), List.of("x"), List.of("b", "k1"), List.of("p1", "c", "y"));
        int minCount = function.matches("min|max") ? 0 : plain.minCount();
        return new CallCase(
                function,
                arguments,
                modifiers,
                minCount,
                window,
                random.frame(table, window),
                keys.stream().map(random::key).toList());
    }

    private static CallCase draw(Supplier<CallCase> calls, Predicate<CallCase> suits) {
        return Stream.generate(calls).filter(suits).findFirst().orElseThrow();
    }

    private static void check(long seed, List<String> functions) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        TestTable table = random.arranged(random.table(random.rows()), window);
        boolean typed = random.oneIn(2);
        List<CallCase> calls = Stream.generate(() -> call(random, random.pick(functions), table, window, typed))
                .limit(3)
                .toList();
        new Trial(table, calls, typed, random.run()).check();
    }

    @Property(seed = "1", tries = 80)
    void rankings(@ForAll("seeds") long seed) {
        check(seed, RANKINGS);
    }

    @Property(seed = "2", tries = 80)
    void picks(@ForAll("seeds") long seed) {
        check(seed, PICKS);
    }

    @Property(seed = "3", tries = 80)
    void aggregatesThatOrderChanges(@ForAll("seeds") long seed) {
        check(seed, ORDERED);
    }

    @Property(seed = "4", tries = 120)
    void everyAggregate(@ForAll("seeds") long seed) {
        check(seed, Scenarios.AGGREGATES);
    }

    @Property(seed = "5", tries = 120)
    void aCutRunGivesTheSameBits(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(List.of(), List.of(random.key(random.pick("k0", "t"))));
        TestTable table = StopAndGoOnPropertyTest.sorted(random, window);
        List<CallCase> calls = Stream.generate(() -> call(random, random.pick(ALL), table, window, false))
                .filter(call -> !call.function().equals("sum")
                        || SlowEvaluator.evaluate(table, call).isPresent())
                .limit(3)
                .toList();
        CallCase model = call(random, "product", table, window, false);
        Set<Modifier> modifiers = random.pick(model.modifiers(), Set.of());
        CallCase own = new CallCase("own", model.arguments(), modifiers, 0, window, model.frame(), model.order());
        List<CallCase> all = Stream.concat(calls.stream(), Stream.of(own)).toList();
        WindowPlan plan = CallCase.plan(all, false).withAggregate("own", new StopAndGoOnPropertyTest.Grouped());
        TestTable uncut = Run.DEFAULT.withThreads(1).apply(plan, table);
        TestTable cut = StopAndGoOnPropertyTest.cuts(random, false).apply(plan, table);
        for (int i = 0; i < all.size(); i++) {
            assertThat(cut.values("r" + i)).as("%s among %s", all.get(i), all).isEqualTo(uncut.values("r" + i));
        }
    }

    @Property(seed = "8", tries = 120)
    void framesAndOffsetsFromColumns(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        PerRowScenario scenario =
                new PerRowScenario(random, random.arranged(random.table(random.rows()), window), window, true);
        List<CallCase> calls = new ArrayList<>();
        for (List<String> functions : List.of(ALL, ALL, List.of("count", "sum", "lag", "lead", "nth_value", "ntile"))) {
            String function = random.pick(functions);
            CallCase call = call(random, function, scenario.table(), window, false);
            List<Object> arguments = function.matches("lag|lead|nth_value|ntile")
                    ? scenario.call(function, false).arguments()
                    : call.arguments();
            calls.add(new CallCase(function, arguments, call.modifiers(), 0, window, scenario.frame(), call.order()));
        }
        new Trial(scenario.table(), calls, false, random.run()).check();
    }

    @Property(seed = "6", tries = 12)
    void agreesWithDuckDb(@ForAll("seeds") long seed) throws Exception {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window().thenBy("id");
        List<String> types = List.of("int32", "float64", "decimal128(25, 6)", "timestamp[ms]", "bool", "utf8");
        TestTable table = random.arranged(
                random.table(40, Map.of("x", "float64"), types::contains, List.of(Spread.NARROW)),
                new WindowCase(List.of(), List.of()));
        try (DuckDb duckDb = new DuckDb(table)) {
            for (String function : ALL.stream()
                    .filter(name -> !name.matches("weighted_avg|sem|skewness|kurtosis|regr_.*|corr"))
                    .toList()) {
                CallCase call =
                        draw(() -> call(random, function, table, window, false), OwnOrderAndDistinctTest::isShared);
                // DuckDB leaves the order of ties open.
                String sql =
                        call.order().isEmpty() || function.matches(".*rank|cume_dist") || call.has(Modifier.DISTINCT)
                                ? call.sql()
                                : call.sql().replaceFirst("( IGNORE NULLS)?\\)", ", id$0");
                assertAgrees(table, duckDb, sql);
            }
        }
    }

    /** DuckDB takes no exclusion for rankings and shifts, fails on some without their row, and miscounts nulls in shifts. */
    private static boolean isShared(CallCase call) {
        FrameCase frame = call.frame();
        long start =
                frame.start() == null ? -1 : FrameCase.amount(frame.start()).signum();
        long end = frame.end() == null ? 1 : FrameCase.amount(frame.end()).signum();
        if (start > end || call.sql().matches(".*\\d{10}.*") || call.columns().size() > 2) {
            return false;
        } else if (call.function().matches("lag|lead") || RANKINGS.contains(call.function())) {
            return start <= 0
                    && end >= 0
                    && frame.exclusion() == FrameCase.Exclusion.NO_OTHERS
                    && !call.has(Modifier.IGNORE_NULLS);
        } else if (ORDERED.contains(call.function())) {
            return !call.has(Modifier.DISTINCT);
        }
        return !call.has(Modifier.DISTINCT)
                || (call.order().isEmpty()
                        && (!call.function().equals("count") || call.columns().size() == 1));
    }

    private static void assertAgrees(TestTable table, DuckDb duckDb, String sql) throws Exception {
        List<Object> ours = table.sql(sql + " AS r").values("r");
        List<Object> theirs = duckDb.evaluate(sql);
        assertThat(IntStream.range(0, ours.size()).allMatch(row -> DuckDb.agrees(ours.get(row), theirs.get(row))))
                .as("%s is %s, but %s in DuckDB", sql, ours, theirs)
                .isTrue();
    }

    @Property(seed = "7", tries = 60)
    void nestedValuesAreDistinctAsTheirContentsAre(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        String type = random.pick(
                "list<int32>",
                "list<list<utf8>>",
                "struct<list<utf8>, struct<date32, null>>",
                "map<utf8, int32>",
                "list<struct<bool, list<int8>>>");
        WindowCase window = random.window();
        TestTable table = random.arranged(
                random.table(random.rows(), Map.of("a", type), any -> true, List.of(Spread.NARROW)), window);
        CallCase list = new CallCase("list", List.of("a"), Set.of(), 0, window, random.frame(table, window));
        List<List<Object>> expected = SlowEvaluator.evaluate(table, list).orElseThrow().stream()
                .map(frame -> frame == null
                        ? null
                        : ((List<?>) frame)
                                .stream().<Object>map(value -> value).distinct().toList())
                .toList();
        String distinct = list.sql().replace("(a)", "(DISTINCT a)");
        TestTable result = random.run()
                .apply(Mullion.sql(distinct + " AS l, " + distinct.replace("list", "count") + " AS n"), table);

        assertThat(result.values("l")).isEqualTo(expected);
        assertThat(result.values("n"))
                .isEqualTo(expected.stream()
                        .map(values -> values == null
                                ? 0
                                : values.stream().filter(Objects::nonNull).count())
                        .toList());
    }

    @Example
    void aRowCountsWithItsNullsAndSeveralColumnsDoNot() {
        TestTable result = Tables.of("a int32", 1, 1, null, null, 1)
                .with("b utf8", "x", "x", "x", "x", null)
                .sql(
                        "count(DISTINCT (a, b)) OVER (ROWS 4 PRECEDING) AS r, count(DISTINCT a, b) OVER (ROWS 4 PRECEDING) AS c");

        assertThat(result.values("r")).containsExactly(1L, 1L, 2L, 2L, 3L);
        assertThat(result.values("c")).containsOnly(1L);
    }

    @Example
    void anyValueIsTheFirstInTheOwnOrder() {
        TestTable table = Tables.of("x utf8", "a", null, "c", "d").with("k int32", 2, 1, 3, 0);

        assertThat(table.sql("any_value(x ORDER BY k) OVER (ROWS 1 PRECEDING) AS r")
                        .values("r"))
                .containsExactly("a", "a", "c", "d");
    }

    @Example
    void firstAndLastTakeAFilterAndKeepNulls() {
        TestTable result = Tables.of("x utf8", "a", null, "c", "d")
                .with("k int32", 2, 1, 3, 0)
                .sql(
                        "first(DISTINCT x) FILTER (k <> 2) OVER (ROWS 1 PRECEDING) AS f, last(x ORDER BY k) FILTER (k < 3) OVER () AS l");

        assertThat(result.values("f")).containsExactly(null, null, null, "c");
        assertThat(result.values("l")).containsOnly("a");
    }

    @Example
    void listsOfQuantilesOfDistinctValuesSpanTiles() {
        TestTable table = Tables.of(
                "x int32",
                IntStream.range(0, 200).mapToObj(row -> row < 5 ? row : 4).toArray());
        WindowPlan plan = Mullion.sql(
                "quantile_cont(DISTINCT x, [0.25, 0.5]) OVER () AS c, quantile_disc(DISTINCT x, [0.5, 1]) OVER () AS d");

        TestTable result = Run.DEFAULT.withTileRows(4).apply(plan, table);

        assertThat(result.values("c")).containsOnly(List.of(1.0, 2.0));
        assertThat(result.values("d")).containsOnly(List.of(2L, 4L));
    }

    @Example
    void functionsThatFollowTheWindowRefuseAnotherOrder() {
        for (String call : List.of("dense_rank(ORDER BY x)", "delta(x ORDER BY x)", "ewm_mean(x, 0.5 ORDER BY x)")) {
            assertThatThrownBy(() -> Tables.of("x int32", 1).sql(call + " OVER (ORDER BY x)"))
                    .isInstanceOf(RequestException.class)
                    .hasMessageContaining("no order and no frame");
        }
    }
}
