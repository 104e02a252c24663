package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowIndex;
import dev.mullion.model.DataException;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** What stands around the calls: arithmetic, later stages, filters, sorts and indexes. */
class StatementsPropertyTest {
    private static final List<String> COUNTS = List.of("row_number", "rank", "dense_rank", "ntile", "count");
    private static final List<String> EXACT = List.of("rank", "lag", "lead", "first_value", "count", "cume_dist");

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1")
    void arithmeticJoinsCallsOfDifferentWindows(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        TestTable table = random.arranged(random.table(random.rows()), window);
        CallCase first = random.call(random.pick(COUNTS), table, window, false);
        CallCase second = random.call(random.pick(COUNTS), table, random.pick(window, random.window()), false);
        List<Object> a = slow(table, first);
        List<Object> b = slow(table, second);

        String sql = "%s * 1000 - id AS r, CASE WHEN f THEN r + %s END AS s".formatted(first.sql(), second.sql());
        Run run = random.run();
        TestTable result = run.apply(Mullion.sql(sql), table);

        List<Long> r = rows(table).map(row -> (Long) a.get(row) * 1000 - row).toList();
        assertThat(result.values("r")).as("%s with %s", sql, run).isEqualTo(r);
        assertThat(result.values("s"))
                .as("%s with %s", sql, run)
                .isEqualTo(rows(table)
                        .map(row -> isTrue(table, "f", row) ? (Object) (r.get(row) + (Long) b.get(row)) : null)
                        .toList());
    }

    @Property(seed = "2")
    void aLaterCallReadsAnEarlierOne(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        TestTable table = random.arranged(random.table(random.rows()), window);
        CallCase first = random.pick(
                random.call(random.pick(COUNTS), table, window, false),
                new CallCase("lag", List.of("c"), Set.of(), 0, window, FrameCase.DEFAULT));
        if (first.function().equals("lag") && table.column("c").field().getDictionary() != null) {
            first = random.call(
                    "rank", table, window, false); // The slow evaluator cannot carry a dictionary's order over.
        }
        Field field = first.function().equals("lag") ? table.column("c").field() : TypeText.parse("", "int64", 0);
        TestTable between = table.with(new TestColumn(new Field("r0", field.getFieldType(), null), slow(table, first)));
        WindowCase later = random.pick(
                window,
                new WindowCase(List.of("r0"), window.orderBy()),
                new WindowCase(window.partitionBy(), List.of(random.key("r0"))));
        CallCase second = new CallCase(
                random.pick("max", "count", "last_value"),
                List.of(random.pick("r0", "r0", "x")),
                Set.of(),
                0,
                later,
                random.frame(between, later));

        String sql = random.pick("%s AS r0, %s AS r1", "WITH one AS (SELECT *, %s AS r0) SELECT %s AS r1 FROM one")
                .formatted(first.sql(), second.sql());
        Trial.assertResult(
                between,
                second,
                slow(between, second),
                random.run().apply(Mullion.sql(sql), table).column("r1"));
    }

    @Property(seed = "3")
    void clausesKeepAndOrderRowsOfAnyType(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        TestTable table = random.arranged(
                random.table(
                        random.rows(), type -> !type.startsWith("ordered"), List.of(RandomColumns.Spread.values())),
                window);
        CallCase call = random.call(random.pick(EXACT), table, window, false);
        CallCase rank = random.call(random.pick(COUNTS), table, random.pick(window, random.window()), false);
        StringBuilder sql = new StringBuilder("SELECT *, " + call.sql() + " AS r FROM input");

        TestTable expected = table;
        if (random.oneIn(2)) {
            sql.append(" WHERE b");
            expected = table.take(
                    rows(table).filter(row -> isTrue(table, "b", row)).toList());
        }
        List<Object> ranks = slow(expected, rank);
        expected = expected.with(new TestColumn(Field.nullable("r", ArrowType.Null.INSTANCE), slow(expected, call)));
        if (random.oneIn(2)) {
            int most = random.pick(0, 1, 3, 50);
            sql.append(" QUALIFY ").append(rank.sql()).append(" <= ").append(most);
            expected = expected.take(
                    rows(expected).filter(row -> (Long) ranks.get(row) <= most).toList());
        }
        if (random.oneIn(2)) {
            List<KeyCase> keys =
                    random.pick(List.of("k0"), List.of("c"), List.of("p0", "k1"), List.of("b", "x", "t")).stream()
                            .map(random::key)
                            .toList();
            sql.append(' ').append(new WindowCase(List.of(), keys).sql());
            expected = expected.take(KeyCase.sortedRows(keys, expected));
        }
        if (random.oneIn(3)) {
            int limit = random.pick(0, 1, 10, 100);
            sql.append(" LIMIT ").append(limit);
            expected = expected.take(rows(expected).limit(limit).toList());
        }

        Run run = random.run();
        TestTable result = run.apply(Mullion.sql(sql.toString()), table);
        assertThat(result.names()).isEqualTo(expected.names());
        for (TestColumn column : expected.columns()) {
            assertThat(result.values(column.name()))
                    .as("%s %s in %s with %s", column.name(), column.type(), sql, run)
                    .isEqualTo(column.values());
        }
    }

    @Property(seed = "4")
    void anIndexAnswersCallAfterCall(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = random.window();
        TestTable table = random.arranged(random.table(random.rows()), window);
        Run run = random.run();
        run.withTiles(() -> table.asRoot((root, dictionaries, allocator) -> {
            try (WindowIndex index = WindowIndex.build(window.typed(), root, dictionaries, allocator, run.options())) {
                for (int i = 0; i < 3; i++) {
                    CallCase call = random.call(random.pick(Scenarios.FUNCTIONS), table, window, true);
                    Supplier<FieldVector> evaluation = () -> call.frame().equals(FrameCase.DEFAULT)
                            ? index.evaluate(call.typedCall())
                            : index.evaluate(call.typedCall(), call.frame().typed());
                    Optional<List<Object>> expected = SlowEvaluator.evaluate(table, call);
                    if (expected.isEmpty()) {
                        assertThatThrownBy(evaluation::get).isInstanceOf(DataException.class);
                        continue;
                    }
                    try (FieldVector result = evaluation.get()) {
                        Trial.assertResult(table, call, expected.get(), Tables.read(result, dictionaries));
                    } catch (AssertionError e) {
                        new Trial(table, List.of(call), true, run)
                                .check(); // Shrinks a fault that is not the index's own.
                        throw e;
                    }
                }
            }
            return null;
        }));
    }

    private static List<Object> slow(TestTable table, CallCase call) {
        return SlowEvaluator.evaluate(table, call).orElseThrow();
    }

    private static Stream<Integer> rows(TestTable table) {
        return IntStream.range(0, table.rowCount()).boxed();
    }

    private static boolean isTrue(TestTable table, String column, int row) {
        return Boolean.TRUE.equals(table.values(column).get(row));
    }
}
