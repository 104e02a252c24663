package dev.mullion.oracle;

import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Every function against the slow evaluator, on random types, orders, frames, modifiers and ways to run. */
class FunctionsPropertyTest {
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
