package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** Calls with one result for a long partition, which take its rows in runs or by a sample, match the slow evaluator. */
class WholePartitionsPropertyTest {
    private static final FrameCase WHOLE =
            new FrameCase(FrameCase.Unit.ROWS, null, null, FrameCase.Exclusion.NO_OTHERS);

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1", tries = 60)
    void totalsOfPartitionRanges(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        String function = random.pick(
                "count",
                "sum",
                "sum",
                "avg",
                "min",
                "max",
                "var_pop",
                "corr",
                "regr_slope",
                "product",
                "first_value",
                "last_value");
        WindowCase window =
                new WindowCase(List.of("b"), function.endsWith("value") ? List.of(random.key("k0")) : List.of());
        TestTable grouped = table(random, 500 + random.below(200), window);
        grouped = grouped.take(KeyCase.sortedRows(List.of(random.key("b")), grouped));
        // Turned, the rows of one partition make two runs.
        List<Integer> rows =
                new ArrayList<>(IntStream.range(0, grouped.rowCount()).boxed().toList());
        Collections.rotate(rows, random.pick(0, 70));
        TestTable table = grouped.take(rows);

        CallCase call = random.call(function, table, window, false).over(window, WHOLE);
        new Trial(table, List.of(call), false, random.run().withTileRows(random.pick(100, 300, 8192))).check();
    }

    /** The last row of a running frame is the whole partition, by loops that take no shortcut. */
    @Property(seed = "3", tries = 40)
    void aTotalHasTheBitsOfTheLastRunningResult(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        TestTable table = table(random, 500 + random.below(700), new WindowCase(List.of(), List.of()));
        String call = random.pick("corr(x, y)", "covar_pop(x, y)", "regr_intercept(x, y)", "skewness(x)", "product(x)");
        List<Object> running = table.sql("SELECT " + call + " OVER (ROWS UNBOUNDED PRECEDING) AS r")
                .values("r");

        assertThat(random.run()
                        .apply(Mullion.sql("SELECT " + call + " OVER () AS r"), table)
                        .values("r"))
                .as(call)
                .isEqualTo(Collections.nCopies(table.rowCount(), running.get(table.rowCount() - 1)));
    }

    @Property(seed = "2", tries = 80)
    void quantilesOfAllRows(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(List.of(), List.of());
        TestTable table = table(random, 70 + random.below(400), window);
        List<CallCase> calls = Stream.of(
                        random.pick("median", "quantile_cont", "quantile_disc"), random.pick("median", "max"))
                .map(function -> random.call(function, table, window, false).over(window, WHOLE))
                .toList();
        Run run = random.run().withTileRows(random.pick(2, 4));

        new Trial(table, calls, false, run).check();
        WindowPlan plan = CallCase.plan(calls, false);
        Statistics.collect(table.asRoot((root, dictionaries, allocator) -> plan.explain(root.getSchema(), dictionaries))
                .contains("after a sample"));
        Statistics.coverage(guided -> guided.check(true).percentage(share -> share > 30));
    }

    private static TestTable table(Scenarios random, int rows, WindowCase window) {
        return random.arranged(
                random.table(
                        rows, Map.of("k0", random.pick("int16", "float64")), type -> true, List.of(Spread.values())),
                window);
    }
}
