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
import net.jqwik.api.statistics.Statistics;

/** One pass over rows that arrive in order gives the bits of sorted tiles, and what the slow evaluator does. */
class ArrivalOrderPropertyTest {
    private static final List<String> AGGREGATES = List.of(
            "count", "sum", "sum", "avg", "avg", "min", "max", "arg_max", "product", "var_pop", "stddev_samp", "corr");
    private static final FrameCase RUNNING =
            new FrameCase(FrameCase.Unit.ROWS, null, 0L, FrameCase.Exclusion.NO_OTHERS);
    private static final FrameCase WHOLE =
            new FrameCase(FrameCase.Unit.ROWS, null, null, FrameCase.Exclusion.NO_OTHERS);

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1")
    void recurrencesAndTotals(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(
                random.pick(List.of(), List.of("b"), List.of("b"), List.of("p0"), List.of("p0"), List.of("b", "p0")),
                random.pick(List.of(), List.of(random.key("k0")), List.of(new KeyCase("id", false, false))));
        Map<String, String> types = Map.of("p0", random.pick("bool", "utf8"), "k0", "int32");
        TestTable shuffled = random.table(random.rows(), types, type -> true, List.of(Spread.values()));
        TestTable numbered = random.arranged(shuffled, new WindowCase(window.partitionBy(), List.of()));
        TestTable table = numbered.take(KeyCase.sortedRows(window.orderBy(), numbered));
        boolean typed = random.oneIn(2);
        List<CallCase> calls = Stream.generate(() -> random.oneIn(3)
                        ? random.call(
                                random.pick("row_number", "rank", "lag", "delta", "ewm_mean", "ewm_stddev"),
                                table,
                                window,
                                typed)
                        : random.call(random.pick(AGGREGATES), table, window, typed)
                                .over(window, random.pick(RUNNING, WHOLE, FrameCase.DEFAULT)))
                .filter(call -> SlowEvaluator.evaluate(table, call).isPresent())
                .limit(random.pick(1, 1, 3))
                .toList();
        WindowPlan plan = CallCase.plan(calls, typed);
        Run run = random.run().withTileRows(random.pick(2, 7, 16));

        new Trial(table, calls, typed, run).check();
        // A table that is one tile is always sorted.
        assertThat(run.apply(plan, table)).as("%s", calls).isEqualTo(Run.DEFAULT.apply(plan, table));
        String explanation =
                table.asRoot((root, dictionaries, allocator) -> plan.explain(root.getSchema(), dictionaries));
        Statistics.collect(explanation.contains("one pass"));
        Statistics.coverage(onePass -> onePass.check(true).percentage(share -> share > 60));
    }
}
