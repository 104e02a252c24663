package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Every function against the slow evaluator, on random types, orders, frames, modifiers and ways to run. */
class FunctionsPropertyTest {
    /** The aggregates that have loops of their own for some frames. */
    private static final List<String> FUSED = List.of("count", "sum", "avg", "min", "max", "var_pop", "stddev_samp");

    /** The types with more digits than a float64 can square. */
    private static final List<String> WIDE_NUMBERS =
            List.of("float64", "float64", "float64", "int64", "uint64", "decimal128(38, 0)", "decimal128(38, 10)");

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

    /** Alone in a stage and on keys of a narrow range, these skip the ordering; a cume_dist beside them forces one. */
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
            List<CallCase> ordered = List.of(calls.get(0), random.call("cume_dist", table, window, typed));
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

    @Property(seed = "13")
    void floatSumsAreRoundedOnce(@ForAll("seeds") long seed) {
        checkArithmetic(seed, List.of("sum", "avg"), List.of("float64", "float64", "float64", "float32"));
    }

    @Property(seed = "14", tries = 100)
    void meansAndProductsOfWideNumbers(@ForAll("seeds") long seed) {
        checkArithmetic(seed, List.of("sum", "avg", "avg", "weighted_avg", "product"), WIDE_NUMBERS);
    }

    @Property(seed = "15")
    void momentsSurviveOffsetsAndScales(@ForAll("seeds") long seed) {
        checkArithmetic(seed, Scenarios.MOMENTS, WIDE_NUMBERS);
    }

    @Property(seed = "16", tries = 100)
    void exponentialsSurviveOffsetsAndScales(@ForAll("seeds") long seed) {
        checkArithmetic(seed, Scenarios.EXPONENTIALS, WIDE_NUMBERS);
    }

    @Property(seed = "17", tries = 50)
    void sumsAndMeansOfDurations(@ForAll("seeds") long seed) {
        checkArithmetic(
                seed,
                List.of("sum", "avg"),
                List.of("duration[s]", "duration[ms]", "duration[ns]"),
                List.of(Spread.WIDE, Spread.EXTREME));
    }

    @Property(seed = "18", tries = 100)
    void halfLives(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(random.pick(List.of(), List.of("b")), List.of(random.key("t")));
        TestTable all = random.table(
                random.rows(), Map.of("x", random.pick(WIDE_NUMBERS)), type -> true, List.of(Spread.values()));
        List<Integer> timed = IntStream.range(0, all.rowCount())
                .filter(row -> all.values("t").get(row) != null)
                .boxed()
                .toList();
        TestTable table = random.arranged(all.take(timed), window);
        boolean typed = random.oneIn(3);
        List<CallCase> calls = Scenarios.EXPONENTIALS.stream()
                .map(function -> random.call(function, table, window, typed))
                .toList();
        new Trial(table, calls, typed, random.run()).check();
    }

    /** Any frames over the numbers that arithmetic in floats gets wrong. */
    private static void checkArithmetic(long seed, List<String> functions, List<String> types) {
        checkArithmetic(seed, functions, types, Spread.OF_NUMBERS);
    }

    private static void checkArithmetic(long seed, List<String> functions, List<String> types, List<Spread> spreads) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        Map<String, String> numbers = Map.of("x", random.pick(types), "y", random.pick(types));
        TestTable table = random.arranged(random.table(random.rows(), numbers, type -> true, spreads), window);
        boolean typed = random.oneIn(3);
        List<CallCase> calls = Stream.generate(() -> random.call(random.pick(functions), table, window, typed))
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
