package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.WindowPlan;
import dev.mullion.model.Aggregate;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Any request, cut at any rows, with its state written and read back, gives the bits of the uncut run. */
class StopAndGoOnPropertyTest {
    /** Their last bits show the order in which rows were combined. */
    private static final List<String> ROUNDED =
            List.of("stddev_samp", "var_pop", "kurtosis", "corr", "product", "ewm_mean", "ewm_stddev", "sum", "avg");

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1")
    void oneCallAgreesWithTheSlowEvaluator(@ForAll("seeds") long seed) {
        check(new Scenarios(seed), Scenarios.FUNCTIONS, 1);
    }

    @Property(seed = "2")
    void callsThatKeepDifferentRows(@ForAll("seeds") long seed) {
        check(new Scenarios(seed), Scenarios.FUNCTIONS, 4);
    }

    @Property(seed = "3")
    void picksOfAnyType(@ForAll("seeds") long seed) {
        List<String> picks = Stream.of(
                        Scenarios.SHIFTS, Scenarios.POSITIONS, Scenarios.EXTREMES, List.of("list", "count"))
                .flatMap(List::stream)
                .toList();
        check(new Scenarios(seed), picks, 2);
    }

    @Property(seed = "4")
    void floatsCombineInTheSameOrder(@ForAll("seeds") long seed) {
        check(new Scenarios(seed), ROUNDED, 2);
    }

    @Property(seed = "5", tries = 60)
    void aUsersAggregateGoesOnFromACopy(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(List.of(), random.window().orderBy());
        TestTable table = sorted(random, window);
        CallCase model = random.call("product", table, window, false);
        CallCase own = new CallCase("own", model.arguments(), model.modifiers(), 0, window, model.frame());
        WindowPlan plan = CallCase.plan(List.of(own), false).withAggregate("own", new Grouped());

        assertThat(cuts(random, false).apply(plan, table).values("r0"))
                .as("%s", own)
                .isEqualTo(table.apply(plan).values("r0"));
    }

    /** Not associative, and so it shows any change in how rows are grouped. */
    record Grouped() implements Aggregate<Integer> {
        @Override
        public Integer empty() {
            return 0;
        }

        @Override
        public Integer add(Integer state, double[] arguments) {
            return 31 * state + Double.hashCode(arguments[0]);
        }

        @Override
        public Integer combine(Integer earlier, Integer later) {
            return 17 * earlier + 13 * later;
        }

        @Override
        public Double finish(Integer state) {
            return (double) state;
        }
    }

    private static void check(Scenarios random, List<String> functions, int count) {
        WindowCase window = new WindowCase(List.of(), random.window().orderBy());
        TestTable table = sorted(random, window);
        boolean typed = random.oneIn(3);
        List<CallCase> calls = new ArrayList<>();
        List<List<Object>> expected = new ArrayList<>();
        while (calls.size() < count) {
            CallCase call = random.call(random.pick(functions), table, window, typed);
            SlowEvaluator.evaluate(table, call).ifPresent(values -> {
                calls.add(call);
                expected.add(values);
            });
        }
        WindowPlan plan = CallCase.plan(calls, typed);

        TestTable uncut = Run.DEFAULT.withThreads(1).apply(plan, table);
        TestTable cut = cuts(random, true).apply(plan, table);
        for (int i = 0; i < count; i++) {
            assertThat(cut.values("r" + i))
                    .as("%s among %s", calls.get(i), calls)
                    .isEqualTo(uncut.values("r" + i));
            Trial.assertResult(table, calls.get(i), expected.get(i), cut.column("r" + i));
        }
    }

    /** An ordered dictionary is written in the order of first appearance, so sorting may have changed it. */
    static TestTable sorted(Scenarios random, WindowCase window) {
        while (true) {
            TestTable shuffled = random.table(1 + random.rows());
            TestTable table = shuffled.take(KeyCase.sortedRows(window.orderBy(), shuffled));
            List<Integer> rows = KeyCase.sortedRows(window.orderBy(), table);
            if (rows.equals(rows.stream().sorted().toList())) {
                return table;
            }
        }
    }

    static CutRun cuts(Scenarios random, boolean writes) {
        int longest = random.pick(1, 3, 10, 50);
        Run run = Run.DEFAULT.withThreads(random.pick(1, 1, 3)).withTileRows(random.pick(2, 5, 8192));
        return new CutRun(run, () -> 1 + random.below(longest), writes);
    }
}
