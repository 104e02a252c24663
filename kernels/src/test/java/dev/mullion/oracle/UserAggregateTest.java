package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Aggregate;
import dev.mullion.model.RequestException;
import dev.mullion.oracle.CallCase.Modifier;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.Values;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A user's aggregate sees exactly the rows of each frame, in their order. */
class UserAggregateTest {
    private static final TestTable TABLE = Tables.of("x int32", 1, 2, null, 4).with("y float64", 10, null, 30, 40);

    /** A hash of all arguments that changes with their order. */
    private record Fingerprint(int arity) implements Aggregate<Fingerprint.State> {
        private record State(int hash, int weight) {}

        @Override
        public State empty() {
            return new State(0, 1);
        }

        @Override
        public State add(State state, double[] arguments) {
            for (double argument : arguments) {
                if (argument == -13.13) {
                    throw new IllegalStateException("unlucky");
                }
                if (argument == -17.17) {
                    throwUndeclared(new IOException("no rates"));
                }
                state = combine(state, new State(Double.hashCode(argument + 0.1), 31));
            }
            return state;
        }

        @Override
        public State combine(State earlier, State later) {
            return new State(earlier.hash * later.weight + later.hash, earlier.weight * later.weight);
        }

        @Override
        public Double finish(State state) {
            return (double) state.hash;
        }

        static Double of(double... values) {
            Fingerprint fingerprint = new Fingerprint(values.length);
            return fingerprint.finish(fingerprint.add(fingerprint.empty(), values));
        }
    }

    /** Throws as Kotlin and Scala may. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwUndeclared(Throwable checked) throws T {
        throw (T) checked;
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1")
    void seesWhatTheSlowEvaluatorLists(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        TestTable table = random.arranged(random.table(random.rows()), window);
        boolean typed = random.oneIn(2);
        CallCase model = random.oneIn(2)
                ? random.call("product", table, window, typed)
                : OwnOrderAndDistinctTest.call(random, "product", table, window, typed);
        Set<Modifier> modifiers = random.oneIn(3) ? Set.of() : model.modifiers();
        CallCase list = new CallCase("list", model.arguments(), modifiers, 0, window, model.frame(), model.order());
        CallCase own = new CallCase(
                "own", model.arguments(), modifiers, model.minCount(), window, model.frame(), model.order());

        List<Double> expected = SlowEvaluator.evaluate(table, list).orElseThrow().stream()
                .map(frame -> numbers(frame == null ? List.of() : (List<?>) frame))
                .map(numbers -> numbers.length < own.minCount() ? null : Fingerprint.of(numbers))
                .toList();
        WindowPlan plan = CallCase.plan(List.of(own), typed).withAggregate("own", new Fingerprint(1));
        assertThat(random.run().apply(plan, table).values("r0")).as("%s", own).isEqualTo(expected);
    }

    private static double[] numbers(List<?> values) {
        return values.stream()
                .filter(Objects::nonNull)
                .mapToDouble(value -> value instanceof Double number
                        ? number
                        : Values.exact(value).doubleValue())
                .toArray();
    }

    @Example
    void skipsRowsWithAnyNullArgument() {
        WindowPlan plan = Mullion.sql("Pairs(x, y) OVER () AS r").withAggregate("PAIRS", new Fingerprint(2));
        assertThat(TABLE.apply(plan).values("r")).containsOnly(Fingerprint.of(1, 10, 4, 40));
    }

    @Example
    void belongsToItsPlanAlone() {
        WindowPlan builtIn = Mullion.sql("sum(x) OVER () AS r");
        assertThat(TABLE.apply(builtIn.withAggregate("sum", new Fingerprint(1))).values("r"))
                .containsOnly(Fingerprint.of(1, 2, 4));
        assertThat(TABLE.apply(builtIn).values("r")).containsOnly(7L);
    }

    @Example
    void itsArgumentsAreChecked() {
        for (String call : List.of("own(x, y)", "own('text')")) {
            WindowPlan plan = Mullion.sql(call + " OVER ()").withAggregate("own", new Fingerprint(1));
            assertThatThrownBy(() -> TABLE.apply(plan))
                    .isInstanceOf(RequestException.class)
                    .hasMessageContaining("own");
        }
    }

    @Example
    void whatItThrowsReachesTheCaller() {
        WindowPlan plan =
                Mullion.sql("own(x * 0 - 13.13) OVER (PARTITION BY y)").withAggregate("own", new Fingerprint(1));
        assertThatThrownBy(() -> Run.DEFAULT.withTileRows(2).withThreads(3).apply(plan, TABLE))
                .hasMessage("unlucky")
                .hasNoSuppressedExceptions();
    }

    @Example
    void aCheckedExceptionEndsTheRunOnEveryThread() {
        WindowPlan plan = Mullion.sql(
                        "own(x * 0 - 17.17) OVER (ROWS 1 PRECEDING), sum(x) OVER (ROWS UNBOUNDED PRECEDING)")
                .withAggregate("own", new Fingerprint(1));
        TestTable table = Tables.of("x int32", IntStream.range(0, 500).boxed().toArray());
        assertThatThrownBy(() -> Run.DEFAULT.withTileRows(2).withThreads(3).apply(plan, table))
                .isInstanceOf(UndeclaredThrowableException.class)
                .hasRootCauseMessage("no rates")
                .hasNoSuppressedExceptions();
    }
}
