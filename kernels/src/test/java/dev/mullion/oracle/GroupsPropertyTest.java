package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.WindowPlan;
import dev.mullion.model.Call;
import dev.mullion.model.DataException;
import dev.mullion.model.Functions;
import dev.mullion.model.Output;
import dev.mullion.model.SortKey;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A group has what the slow evaluator gives its first row on the whole partition: in memory, in batches and on disk. */
class GroupsPropertyTest {
    private static final List<String> ANY = Stream.concat(
                    Scenarios.AGGREGATES.stream(), Stream.of("first_value", "last_value"))
            .toList();
    private static final List<String> IN_ONE_PASS =
            List.of("count", "sum", "avg", "min", "max", "stddev_samp", "arg_max");

    private static final FrameCase WHOLE =
            new FrameCase(FrameCase.Unit.ROWS, null, null, FrameCase.Exclusion.NO_OTHERS);

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1", tries = 400)
    void anyAggregatesOnAnyKeys(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        check(random, random.window().partitionBy(), ANY, random.run());
    }

    @Property(seed = "2", tries = 200)
    void totalsOnNarrowKeys(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        check(
                random,
                random.pick(List.of(), List.of("b"), List.of("p0"), List.of("b", "f")),
                IN_ONE_PASS,
                random.run());
    }

    /** Enough rows for each group that keys are numbered by their values, and floats are split before they are added. */
    @Property(seed = "4", tries = 60)
    void fewLongGroupsOnWideKeys(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        int rows = 200 + random.below(200);
        List<Long> values = IntStream.range(0, rows)
                .mapToObj(row ->
                        random.oneIn(60) ? null : (random.oneIn(rows) ? row : random.below(3)) * 0x123456789ABCDL)
                .toList();
        TestTable table = random.table(rows, Map.of("x", "float64"), type -> true, List.of(Spread.values()))
                .withColumn("w", "int64", values);
        List<String> keys = random.pick(List.of("w"), List.of("b", "w"));
        check(
                random,
                table,
                keys,
                List.of("sum", "avg", "count", "var_pop"),
                random.run().withTileRows(random.pick(16, 32)));
    }

    @Property(seed = "3", tries = 150)
    void pastTheMemoryLimit(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        Run run = random.run().withBatches(1 + random.below(70), random.pick(0, 7, 64));
        run = run.withOptions(run.options().withMemoryLimit(random.pick(1, 2_000, 8_000, 30_000)));
        check(random, random.window().partitionBy(), random.pick(ANY, IN_ONE_PASS), run);
    }

    private static void check(Scenarios random, List<String> keys, List<String> functions, Run run) {
        TestTable table = random.table(Math.max(1, random.rows()));
        check(random, random.arranged(table, new WindowCase(keys, List.of())), keys, functions, run);
    }

    private static void check(Scenarios random, TestTable table, List<String> keys, List<String> functions, Run run) {
        WindowCase unordered = new WindowCase(keys, List.of());
        List<CallCase> calls = new ArrayList<>();
        List<List<Object>> expected = new ArrayList<>();
        for (int i = random.below(4); i < 4; i++) {
            WindowCase window =
                    random.oneIn(4) ? new WindowCase(keys, List.of(random.key(random.pick("k0", "k1")))) : unordered;
            CallCase call =
                    random.call(random.pick(functions), table, window, true).over(window, WHOLE);
            Optional<List<Object>> slow = SlowEvaluator.evaluate(
                    table,
                    new CallCase(
                            call.function(),
                            call.arguments(),
                            call.modifiers(),
                            call.minCount(),
                            unordered,
                            WHOLE,
                            window.orderBy()));
            if (slow.isEmpty()) {
                assertThatThrownBy(() -> run.apply(plan(keys, List.of(call)), table), "%s overflows", call)
                        .isInstanceOf(DataException.class)
                        .hasMessageContaining("overflow");
            } else {
                calls.add(call);
                expected.add(slow.get());
            }
        }
        if (keys.isEmpty() && calls.isEmpty()) {
            return;
        }

        TestTable result = run.apply(plan(keys, calls), table);

        Set<Integer> seen = new TreeSet<>(KeyCase.rowOrder(unordered.partitionKeys(), table));
        List<Integer> firstRows =
                IntStream.range(0, table.rowCount()).boxed().filter(seen::add).toList();
        for (String key : keys) {
            assertThat(result.values(key))
                    .as("%s with %s", keys, run)
                    .isEqualTo(table.column(key).take(firstRows).values());
        }
        for (int i = 0; i < calls.size(); i++) {
            Trial.assertResult(
                    table,
                    calls.get(i),
                    firstRows.stream().map(expected.get(i)::get).toList(),
                    result.column("r" + i));
        }
    }

    private static WindowPlan plan(List<String> keys, List<CallCase> calls) {
        return WindowPlan.groupBy(
                keys.stream().distinct().map(key -> Functions.col(key).as(key)).toList(),
                IntStream.range(0, calls.size())
                        .mapToObj(i -> withOwnOrder(calls.get(i)).perGroup().as("r" + i))
                        .toArray(Output[]::new));
    }

    private static Call withOwnOrder(CallCase call) {
        return call.typedCall()
                .orderBy(call.window().orderBy().stream().map(KeyCase::typed).toArray(SortKey[]::new));
    }
}
