package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.WindowPlan;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Results are bit-identical however a plan is run. Equality of Doubles compares bits, but for the payload of NaN. */
class DeterminismPropertyTest {
    private static final List<String> FLOAT_FOLDS =
            List.of("sum", "avg", "stddev_samp", "kurtosis", "corr", "product", "ewm_mean", "ewm_stddev");

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1", tries = 60)
    void anyFunction(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        check(
                random,
                random.table(random.rows(), type -> true, List.of(Spread.NARROW, Spread.EXTREME)),
                Scenarios.FUNCTIONS);
    }

    /** Fractions of many magnitudes show any change in the order of additions. */
    @Property(seed = "2", tries = 30)
    void floatsInLongPartitions(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        Predicate<String> types = type -> type.matches("float64|int32|bool|timestamp.ms.");
        check(random, random.table(500 + random.below(5000), types, List.of(Spread.WIDE)), FLOAT_FOLDS);
    }

    private static void check(Scenarios random, TestTable shuffled, List<String> functions) {
        WindowCase window = random.window();
        TestTable table = random.arranged(shuffled, window);
        List<CallCase> calls = Stream.generate(() -> random.call(random.pick(functions), table, window, false))
                .filter(call -> !call.function().equals("sum")
                        || table.type(call.columns().get(0)).matches("float.*|u?int(8|16|32)"))
                .limit(random.pick(1, 6))
                .toList();
        WindowPlan plan = CallCase.plan(calls, false);
        Run plain = Run.DEFAULT.withThreads(1);
        TestTable expected = plain.apply(plan, table);
        for (Run run : List.of(
                plain.withTileRows(random.pick(2, 16)),
                random.run().withThreads(2),
                random.run().withThreads(7).withBatches(0, 1 + random.below(200), 7))) {
            TestTable actual = run.apply(plan, table);
            for (int i = 0; i < calls.size(); i++) {
                assertSame(actual.values("r" + i), expected.values("r" + i), calls.get(i) + " with " + run);
            }
        }
        // A function may take another path alone than beside others.
        assertSame(
                table.apply(CallCase.plan(calls.subList(0, 1), false)).values("r0"),
                expected.values("r0"),
                calls.get(0) + " alone");
    }

    private static void assertSame(List<Object> actual, List<Object> expected, String what) {
        int row = Arrays.mismatch(actual.toArray(), expected.toArray());
        if (row >= 0) {
            assertThat(actual.get(row)).as("row %d of %s", row, what).isEqualTo(expected.get(row));
        }
    }
}
