package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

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

/** Every function against the slow evaluator, on random types, orders, frames, modifiers and ways to run. */
class FunctionsPropertyTest {
    /** The aggregates that have loops of their own for some frames. */
    private static final List<String> FUSED = List.of("count", "sum", "avg", "min", "max", "var_pop", "stddev_samp");

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1")
    void ranking(@ForAll("seeds") long seed) {
        check(seed, Scenarios.RANKING);
    }

    @Property(seed = "2")
    void shifts(@ForAll("seeds") long seed) {
        check(seed, Scenarios.SHIFTS);
    }

    @Property(seed = "3")
    void positionsInTheFrame(@ForAll("seeds") long seed) {
        check(seed, Scenarios.POSITIONS);
    }

    @Property(seed = "4")
    void totals(@ForAll("seeds") long seed) {
        check(seed, Scenarios.TOTALS);
    }

    @Property(seed = "5")
    void countsAndSums(@ForAll("seeds") long seed) {
        check(seed, List.of("count", "sum", "avg"));
    }

    @Property(seed = "6")
    void extremes(@ForAll("seeds") long seed) {
        check(seed, Scenarios.EXTREMES);
    }

    @Property(seed = "7")
    void quantiles(@ForAll("seeds") long seed) {
        check(seed, Scenarios.QUANTILES);
    }

    @Property(seed = "8")
    void moments(@ForAll("seeds") long seed) {
        check(seed, Scenarios.MOMENTS);
    }

    @Property(seed = "9")
    void exponentials(@ForAll("seeds") long seed) {
        check(seed, Scenarios.EXPONENTIALS);
    }

    @Property(seed = "10")
    void anyFunctionsTogether(@ForAll("seeds") long seed) {
        check(seed, Scenarios.FUNCTIONS);
    }

    /** Alone in a stage and on keys of a narrow range, these skip the ordering; a row number beside them forces one. */
    @Property(seed = "11", tries = 100)
    void totalsOfUnsortedPartitions(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window =
                new WindowCase(random.pick(List.of(), List.of("b"), List.of("p0"), List.of("b", "p0")), List.of());
        Map<String, String> keys = Map.of("p0", random.pick("uint8", "int32", "utf8"));
        TestTable table =
                random.arranged(random.table(random.rows(), keys, type -> true, List.of(Spread.values())), window);
        boolean typed = random.oneIn(2);
        List<CallCase> calls = Stream.generate(() ->
                        random.call(random.pick(FUSED), table, window, typed).over(window, FrameCase.DEFAULT))
                .limit(random.pick(1, 1, 3))
                .toList();
        Run run = random.run();
        new Trial(table, calls, typed, run).check();
        if (calls.stream().allMatch(call -> SlowEvaluator.evaluate(table, call).isPresent())) {
            List<CallCase> ordered = List.of(calls.get(0), random.call("row_number", table, window, typed));
            assertThat(run.apply(CallCase.plan(calls, typed), table).values("r0"))
                    .isEqualTo(run.apply(CallCase.plan(ordered, typed), table).values("r0"));
        }
    }

    @Property(seed = "12", tries = 100)
    void trailingFrames(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        TestTable table = random.arranged(
                random.table(random.rows(), Map.of("x", "float64"), type -> true, List.of(Spread.values())), window);
        long before = random.pick(0, 1, 2, random.below(12), random.below(400));
        FrameCase frame = new FrameCase(FrameCase.Unit.ROWS, -before, 0L, FrameCase.Exclusion.NO_OTHERS);
        boolean typed = random.oneIn(2);
        List<CallCase> calls = Stream.generate(() ->
                        random.call(random.pick(FUSED), table, window, typed).over(window, frame))
                .limit(3)
                .toList();
        new Trial(table, calls, typed, random.run()).check();
    }

    /** Some calls share the window that the input may be ordered for, some only its partitions, and some nothing. */
    private static void check(long seed, List<String> functions) {
        Scenarios random = new Scenarios(seed);
        WindowCase main = random.window();
        TestTable table = random.arranged(random.table(random.rows()), main);
        boolean typed = random.oneIn(3);
        List<CallCase> calls = Stream.generate(() -> random.pick(
                        main,
                        main,
                        main,
                        main,
                        new WindowCase(main.partitionBy(), random.window().orderBy()),
                        random.window()))
                .map(window -> random.call(random.pick(functions), table, window, typed))
                .limit(random.pick(1, 1, 3, 6))
                .toList();
        new Trial(table, calls, typed, random.run()).check();
    }
}
