package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.WindowPlan;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Frames and offsets from columns, against the slow evaluator, and cut at any rows against the uncut run. */
class PerRowPropertyTest {
    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1")
    void anyFunction(@ForAll("seeds") long seed) {
        check(new Scenarios(seed), PerRowScenario.FUNCTIONS, Map.of());
    }

    @Property(seed = "2", tries = 100)
    void offsetsOfFunctions(@ForAll("seeds") long seed) {
        check(new Scenarios(seed), List.of("lag", "lead", "nth_value", "ntile"), Map.of());
    }

    @Property(seed = "3", tries = 100)
    void sumsAndQuantilesOfFloats(@ForAll("seeds") long seed) {
        check(
                new Scenarios(seed),
                List.of("sum", "avg", "median", "quantile_cont", "quantile_disc"),
                Map.of("x", "float64"));
    }

    private static void check(Scenarios random, List<String> functions, Map<String, String> types) {
        WindowCase window = random.window();
        TestTable table =
                random.arranged(random.table(random.rows(), types, type -> true, List.of(Spread.values())), window);
        PerRowScenario scenario = new PerRowScenario(random, table, window, true);
        boolean typed = random.oneIn(3);
        List<CallCase> calls = Stream.generate(() -> scenario.call(random.pick(functions), typed))
                .limit(3)
                .toList();
        new Trial(scenario.table(), calls, typed, random.run()).check();
    }

    @Property(seed = "4")
    void cutAnywhere(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(List.of(), random.window().orderBy());
        PerRowScenario scenario =
                new PerRowScenario(random, StopAndGoOnPropertyTest.sorted(random, window), window, true);
        List<CallCase> calls = Stream.generate(() -> scenario.call(random.pick(PerRowScenario.FUNCTIONS), false))
                .filter(call -> SlowEvaluator.evaluate(scenario.table(), call).isPresent())
                .limit(random.pick(1, 1, 3))
                .toList();
        WindowPlan plan = CallCase.plan(calls, false);

        TestTable cut = StopAndGoOnPropertyTest.cuts(random, true).apply(plan, scenario.table());

        TestTable uncut = Run.DEFAULT.withThreads(1).apply(plan, scenario.table());
        for (int i = 0; i < calls.size(); i++) {
            assertThat(cut.values("r" + i))
                    .as("%s among %s", calls.get(i), calls)
                    .isEqualTo(uncut.values("r" + i));
        }
    }

    @Property(seed = "5", tries = 100)
    void aUsersAggregateIsGroupedAlikeInAnyTile(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        PerRowScenario scenario = new PerRowScenario(random, random.table(random.rows()), window, true);
        CallCase model = scenario.call("product", false);
        CallCase own = new CallCase("own", model.arguments(), model.modifiers(), 0, window, model.frame());
        WindowPlan plan =
                CallCase.plan(List.of(own), false).withAggregate("own", new StopAndGoOnPropertyTest.Grouped());

        assertThat(random.run().apply(plan, scenario.table()).values("r0"))
                .as("%s", own)
                .isEqualTo(scenario.table().apply(plan).values("r0"));
    }
}
