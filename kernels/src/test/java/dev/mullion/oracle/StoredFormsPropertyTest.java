package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.WindowIndex;
import dev.mullion.model.DataException;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.StoredForms;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Runs, and decimals of every width, give what the slow evaluator gives for the same values stored plainly. */
class StoredFormsPropertyTest {
    private static final List<String> DECIMALS =
            List.of("decimal128(9, 2)", "decimal128(18, 4)", "decimal128(38, 0)", "dictionary<decimal128(25, 6)>");

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1", tries = 200)
    void inAPlan(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        checkPlan(random, random.run());
    }

    @Property(seed = "2", tries = 60)
    void underAMemoryLimit(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        Run run = random.run().withBatches(10 + random.below(60));
        checkPlan(random, run.withOptions(run.options().withMemoryLimit(random.pick(1, 4_000, 30_000))));
    }

    @Property(seed = "3", tries = 60)
    void inAnIndex(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        TestTable plain = plain(random, window);
        TestTable stored = stored(plain, random);
        Run run = random.run();
        run.withTiles(() -> stored.asRoot((root, dictionaries, allocator) -> {
            try (WindowIndex index = WindowIndex.build(window.typed(), root, dictionaries, allocator, run.options())) {
                for (int i = 0; i < 3; i++) {
                    CallCase call = random.call(random.pick(Scenarios.FUNCTIONS), plain, window, true);
                    check(plain, stored, call, () -> {
                        try (FieldVector result = call.frame().equals(FrameCase.DEFAULT)
                                ? index.evaluate(call.typedCall())
                                : index.evaluate(call.typedCall(), call.frame().typed())) {
                            return Tables.read(result, dictionaries);
                        }
                    });
                }
            }
            return null;
        }));
    }

    private static void checkPlan(Scenarios random, Run run) {
        WindowCase window = random.window();
        TestTable plain = plain(random, window);
        TestTable stored = stored(plain, random);
        boolean typed = random.oneIn(3);
        for (int i = 0; i < 3; i++) {
            CallCase call = random.call(random.pick(Scenarios.FUNCTIONS), plain, window, typed);
            check(plain, stored, call, () -> {
                TestTable result = run.apply(CallCase.plan(List.of(call), typed), stored);
                for (TestColumn column : stored.columns()) {
                    assertThat(result.values(column.name())).isEqualTo(column.values());
                    assertThat(result.type(column.name())).isEqualTo(column.type());
                }
                return result.column("r0");
            });
        }
    }

    private static void check(TestTable plain, TestTable stored, CallCase call, Supplier<TestColumn> evaluation) {
        Optional<List<Object>> expected = SlowEvaluator.evaluate(plain, call);
        if (expected.isEmpty()) {
            assertThatThrownBy(evaluation::get, "%s overflows", call)
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("overflow");
            return;
        }
        TestColumn actual = evaluation.get();
        assertThat(actual.type()).as("type of %s", call).isEqualTo(resultType(plain, stored, call));
        Trial.assertValues(call, expected.get(), actual.values());
    }

    /** What is picked keeps its stored type. */
    private static String resultType(TestTable plain, TestTable stored, CallCase call) {
        String computed = SlowEvaluator.resultType(plain, call);
        if (call.has(CallCase.Modifier.AS_FLOAT64) || call.columns().isEmpty()) {
            return computed;
        }
        String own = stored.type(call.columns().get(0));
        if (call.function().matches("lag|lead") && call.columns().size() > 1) {
            String values = own.replaceAll(".*(decimal\\d+\\(.*\\)).*", "$1");
            return own.contains("decimal") ? values.replace("decimal256(76", "decimal128(38") : computed;
        } else if (call.function().equals("list")) {
            return "list<" + own.replaceAll("^dictionary<(.*)>$", "$1") + ">";
        }
        return call.function().matches("lag|lead|.*_value|fill_.*|.*min|.*max|mode|quantile_disc") ? own : computed;
    }

    private static TestTable plain(Scenarios random, WindowCase window) {
        Map<String, String> decimals = new HashMap<>();
        for (String name : List.of("p0", "k0", "x", "c")) {
            if (random.oneIn(3)) {
                decimals.put(name, random.pick(DECIMALS));
            }
        }
        return random.arranged(random.table(random.rows(), decimals, type -> true, List.of(Spread.values())), window);
    }

    private static TestTable stored(TestTable plain, Scenarios random) {
        TestTable table = Tables.empty();
        for (TestColumn column : plain.columns()) {
            TestColumn stored = column;
            if (column.field().getType() instanceof ArrowType.Decimal decimal && decimal.getBitWidth() == 128) {
                int narrowest = decimal.getPrecision() <= 9 ? 32 : decimal.getPrecision() <= 18 ? 64 : 256;
                stored = StoredForms.withBits(column, random.pick(narrowest, 256));
            }
            boolean hasChildren = !column.field().getChildren().isEmpty();
            table = table.with(
                    hasChildren || random.oneIn(3) ? stored : StoredForms.inRuns(stored, random.pick(16, 32, 64)));
        }
        return table;
    }
}
