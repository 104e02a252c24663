package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.DataException;
import dev.mullion.model.FunctionInfo;
import dev.mullion.model.MullionException;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestStream;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Random pushes, watermarks, peeks and checkpoints give, taken together, the bits of one run on the whole table. */
class StreamPropertyTest {
    private static final List<String> INCREMENTAL = List.of(
            "sum",
            "avg",
            "count",
            "min",
            "max",
            "stddev_samp",
            "corr",
            "product",
            "lag",
            "lead",
            "rank",
            "dense_rank",
            "ewm_mean");

    private static final List<String> NEED_THE_END = List.of("percent_rank", "cume_dist", "ntile", "ratio_to_report");

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1", tries = 200)
    void anyCallsOfOneWindow(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        TestTable table = table(random, Map.of(), List.of(Spread.values()));
        WindowCase window = random.window();
        List<String> functions = random.oneIn(2) ? Scenarios.FUNCTIONS : INCREMENTAL;
        List<String> items = new ArrayList<>();
        for (int calls = 1 + random.below(3); calls > 0; calls--) {
            items.add(call(random, functions, table, window) + " AS r" + calls);
        }

        new Script(random, String.join(", ", items), table, window.orderBy()).run();
    }

    @Property(seed = "2", tries = 120)
    void trailingFrames(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        TestTable table =
                table(random, Map.of("k0", random.pick("int8", "int64", "uint8", "float64")), List.of(Spread.values()));
        WindowCase window =
                new WindowCase(random.pick(List.of(), List.of("p0"), List.of("p0")), List.of(random.key("k0")));
        String unit = random.pick("ROWS", "RANGE", "RANGE");
        List<String> items = new ArrayList<>();
        for (int calls = 1 + random.below(3); calls > 0; calls--) {
            items.add(random.pick(
                            "sum(x)",
                            "avg(x)",
                            "count(x)",
                            "max(x)",
                            "stddev(x)",
                            "corr(x, y)",
                            "product(x)",
                            "median(x)")
                    + " OVER (" + window.sql() + unit + " BETWEEN " + random.pick(0, 1, 2, 5, 40) + " PRECEDING AND "
                    + random.pick("CURRENT ROW", "CURRENT ROW", "1 PRECEDING", "3 PRECEDING", "2 FOLLOWING") + ") AS r"
                    + calls);
        }

        new Script(random, String.join(", ", items), table, window.orderBy()).run();
    }

    @Property(seed = "3", tries = 150)
    void severalWindowsAndFilters(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        TestTable table = table(
                random,
                Map.of("k0", random.pick("int32", "float64"), "x", "float64", "y", "int16"),
                List.of(Spread.NARROW));
        KeyCase time = random.key("k0");
        UnaryOperator<String> anyCall = value -> {
            String window = new WindowCase(
                            random.pick(List.of(), List.of("p0"), List.of("p1"), List.of("p0", "b")), List.of(time))
                    .sql();
            return random.pick(
                            "lag(#) OVER (@)",
                            "lead(#, 2) OVER (@)",
                            "sum(#) OVER (@)",
                            "rank() OVER (@) + #",
                            "stddev(#) OVER (@ RANGE 3 PRECEDING)",
                            "median(#) OVER (@ RANGE BETWEEN 2 PRECEDING AND 2 FOLLOWING)",
                            "fill_backward(#) OVER (@)",
                            "length(lead(#::text) OVER (@))",
                            "max(#) OVER (@ ROWS 2 PRECEDING)")
                    .replace("#", value)
                    .replace("@", window);
        };
        String inner = "SELECT *, " + anyCall.apply("x") + " AS u, " + anyCall.apply("y") + " AS v FROM t"
                + random.pick("", " WHERE f", " QUALIFY u > v");
        String sql = random.pick(
                inner,
                "SELECT id, a, " + anyCall.apply("u") + " AS r FROM (" + inner + ")",
                "SELECT id, u, " + anyCall.apply("v") + " AS r, " + anyCall.apply("r") + " AS s FROM (" + inner
                        + ") WHERE y <> 0",
                "SELECT id, c FROM (" + inner + ") QUALIFY row_number() OVER (PARTITION BY p0 ORDER BY " + time.sql()
                        + ") <= 2");

        new Script(random, sql, table, List.of(time)).run();
    }

    @Property(seed = "4", tries = 300)
    void everyFunctionWithItsModifiers(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        FunctionInfo function = random.pick(Mullion.functions());
        TestTable table = table(
                random,
                function.name().startsWith("bit_") ? Map.of("x", "int16") : Map.of(),
                List.of(Spread.NARROW, Spread.WIDE, Spread.OFFSET));
        WindowCase window = new WindowCase(
                random.pick(List.of(), List.of("p0"), List.of("b")), List.of(random.key(random.pick("k0", "t"))));
        String sql = IntStream.range(0, 20)
                .mapToObj(attempt -> boundedCall(random, function, window) + " AS r")
                .filter(call -> fits(call, table))
                .findFirst()
                .orElse(null);
        Assume.that(sql != null);

        if (NEED_THE_END.contains(function.name())) {
            assertThatThrownBy(() -> new Script(random, sql, table, window.orderBy()).open(Options.defaults()))
                    .hasMessageContaining("cannot run as a stream: " + function.name() + " in \"r\" needs");
        } else {
            new Script(random, sql, table, window.orderBy()).run();
        }
    }

    /** A call on a frame that ends, whose arguments follow from the catalogue. They may not suit the function. */
    private static String boundedCall(Scenarios random, FunctionInfo function, WindowCase window) {
        UnaryOperator<String> before = column -> "lag(" + column + ") OVER (" + window.sql() + ")";
        String arguments = Stream.of(function.parameters().split(", "))
                .map(parameter -> switch (parameter.split(" ", -1)[0]) {
                    case "x" -> random.pick("x", "x", "x", "t", "c", "a", "b", before.apply("c"), before.apply("a"));
                    case "y", "weight" -> "y";
                    case "key" -> "c";
                    case "condition" -> "f";
                    case "n", "buckets", "offset", "periods" -> random.pick("1", "2", "3");
                    case "fraction" -> random.pick("0.3", "[0.1, 0.75]");
                    case "alpha" -> random.pick("0.3", "span := 4", "com := 2, adjust := true", "INTERVAL 2 DAYS");
                    default -> "";
                })
                .filter(argument -> !argument.isEmpty())
                .collect(Collectors.joining(", "));
        boolean mayOrder = !function.name().equals("fill") && !NEED_THE_END.contains(function.name());
        String unit = random.pick("ROWS", "ROWS", "GROUPS", "RANGE");
        return function.name() + "(" + (random.oneIn(4) ? "DISTINCT " : "") + arguments
                + (mayOrder && random.oneIn(4) ? " ORDER BY c" + random.pick("", " DESC") : "")
                + (random.oneIn(5) ? " IGNORE NULLS)" : ")")
                + (random.oneIn(3)
                        ? " FILTER (WHERE " + random.pick("f", "id::text < '5'", before.apply("f")) + ")"
                        : "")
                + " OVER (" + window.sql() + unit + " BETWEEN "
                + random.pick("UNBOUNDED", "UNBOUNDED", "2", "7", "(id % 5)") + " PRECEDING AND "
                + random.pick("CURRENT ROW", "CURRENT ROW", "1 PRECEDING", "2 FOLLOWING", "(id % 2) PRECEDING")
                + (random.oneIn(6) ? " EXCLUDE " + random.pick("CURRENT ROW", "GROUP", "TIES") : "") + ")";
    }

    private static boolean fits(String sql, TestTable table) {
        try {
            WindowPlan plan = Mullion.sql(sql);
            table.withColumn(
                            "id",
                            "int32",
                            IntStream.range(0, table.rowCount()).boxed().toList())
                    .apply(plan);
            return true;
        } catch (MullionException misfit) {
            return false;
        }
    }

    /** A stream refuses to compare by the order of a dictionary. */
    private static TestTable table(Scenarios random, Map<String, String> types, List<Spread> spreads) {
        return random.table(
                random.oneIn(6) ? random.rows() : random.below(40), types, type -> !type.contains("ordered"), spreads);
    }

    /** A call that does not need the whole future. */
    private static String call(Scenarios random, List<String> functions, TestTable table, WindowCase window) {
        TestTable none = table.take(List.of());
        while (true) {
            String sql =
                    random.call(random.pick(functions), table, window, false).sql();
            try {
                new TestStream(Mullion.sql(sql + " AS r"), none, Options.defaults()).close();
                return sql;
            } catch (RequestException refusal) {
                assertThat(refusal)
                        .hasMessageContaining("cannot run as a stream")
                        .hasMessageNotContaining("dictionary");
            }
        }
    }

    /** Rows in the order of their sort keys, or else out of it, in which case the late ones are set aside. */
    private static final class Script {
        private final Scenarios random;
        private final String sql;
        private final WindowPlan plan;
        private final TestTable table;
        private final List<KeyCase> order;
        private final boolean isDisordered;
        private final List<Integer> accepted = new ArrayList<>();
        private final List<Object> late = new ArrayList<>();
        private final Map<Object, List<Object>> returned = new HashMap<>();
        private final StringBuilder log = new StringBuilder();

        Script(Scenarios random, String sql, TestTable unordered, List<KeyCase> order) {
            this.random = random;
            this.sql = sql;
            this.order = order;
            plan = Mullion.sql(sql);
            isDisordered = random.oneIn(3);
            List<Integer> rows = new ArrayList<>(KeyCase.sortedRows(order, unordered));
            for (int i = 0, reach = random.pick(2, 5, 30); isDisordered && i < rows.size(); i += 1 + random.below(4)) {
                Collections.swap(rows, i, Math.min(rows.size() - 1, i + random.below(reach)));
            }
            table = unordered
                    .take(rows)
                    .withColumn(
                            "id",
                            "int32",
                            IntStream.range(0, rows.size()).boxed().toList());
        }

        TestStream open(Options options) {
            return new TestStream(plan, table.take(List.of()), options);
        }

        void run() {
            Options options = Options.defaults()
                    .withLateRows(rows -> late.addAll(Tables.read(rows).values("id")));
            if (!order.isEmpty()
                    && table.type(order.get(0).column()).matches("(u?int|float|decimal).*")
                    && random.oneIn(3)) {
                options = options.withLateness(random.pick(0.0, 1.0, 2.5, 50.0));
                log.append("lateness ").append(options.lateness()).append("; ");
            }
            try (TestStream stream = open(options)) {
                play(stream);
            } catch (DataException overflow) {
                assertThat(overflow).hasMessageContaining("overflow");
                assertThatThrownBy(() -> table.take(accepted).apply(plan), "%s", overflow)
                        .hasMessageContaining("overflow");
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError(sql + "\n" + log + "\n" + failure + "\n" + columnsInUse(), failure);
            }
        }

        private String columnsInUse() {
            return table.columns().stream()
                    .filter(column -> sql.matches(".*\\b" + column.name() + "\\b.*"))
                    .map(Object::toString)
                    .collect(Collectors.joining("\n"));
        }

        private void play(TestStream stream) {
            int most = random.pick(1, 3, 10, 100) + table.rowCount() / 20;
            for (int from = 0, to; from < table.rowCount(); from = to) {
                to = Math.min(table.rowCount(), from + random.below(most + 1));
                List<Integer> rows =
                        new ArrayList<>(IntStream.range(from, to).boxed().toList());
                Collections.rotate(rows, random.oneIn(2) ? 0 : random.below(most));
                log.append(rows);
                accepted.addAll(rows);
                if (!isDisordered && random.oneIn(5)) {
                    peek(stream, rows);
                }
                take(stream.push(table.take(rows)));
                late.forEach(id -> accepted.remove((Object) ((Number) id).intValue()));
                if (random.oneIn(3) && (isDisordered || endsPeers(to))) {
                    Object watermark = random.oneIn(2) ? null : timeOf(to - 1 - random.below(isDisordered ? 3 : 1));
                    log.append(" advance ").append(watermark);
                    take(watermark == null ? stream.advance() : stream.advance(watermark));
                }
                if (random.oneIn(4)) {
                    log.append(" restart ");
                    long bytes = stream.stream().stateBytes();
                    stream.restart();
                    assertThat(stream.stream().stateBytes()).isBetween(0L, bytes);
                }
            }
            take(stream.finish());
            assertThat(stream.stream().lateRows()).isEqualTo(late.size());
            assertThat(isDisordered ? List.of() : late).as("late rows").isEmpty();
            assertSame(returned, byId(table.take(accepted).apply(plan)));
        }

        /** A row's first sort key, if there is one that a watermark can be. */
        private Object timeOf(int row) {
            if (order.isEmpty() || row < 0) {
                return null;
            }
            Object time = table.values(order.get(0).column()).get(row);
            if (time instanceof String digits
                    && table.type(order.get(0).column()).contains("binary")) {
                return HexFormat.of().parseHex(digits);
            }
            return time instanceof Double number && number.isNaN() ? null : time;
        }

        private boolean endsPeers(int row) {
            if (order.isEmpty() || row == 0 || row == table.rowCount()) {
                return true;
            }
            TestTable pair = table.take(List.of(row - 1, row));
            return pair.sql("rank() OVER (ORDER BY " + order.get(0).sql() + ") AS r")
                    .values("r")
                    .contains(2L);
        }

        private void peek(TestStream stream, List<Integer> rows) {
            log.append(" peek ");
            byte[] before = stream.checkpoint();
            Map<Object, List<Object>> found = byId(stream.peek(table.take(rows)));
            assertThat(stream.checkpoint()).as("the state after a peek").isEqualTo(before);
            Map<Object, List<Object>> expected;
            try {
                expected = byId(table.take(accepted).apply(plan));
            } catch (DataException overflowOfAnotherRow) {
                return;
            }
            expected.keySet().removeIf(id -> !rows.contains(((Number) id).intValue()));
            assertSame(found, expected);
        }

        private void take(TestTable result) {
            byId(result)
                    .forEach((id, row) -> assertThat(returned.put(id, row))
                            .as("an earlier result of row %s", id)
                            .isNull());
        }

        private static Map<Object, List<Object>> byId(TestTable result) {
            Map<Object, List<Object>> rows = new TreeMap<>();
            for (int row = 0; row < result.rowCount(); row++) {
                List<Object> values = new ArrayList<>();
                for (TestColumn column : result.columns()) {
                    values.add(column.values().get(row));
                }
                rows.put(result.values("id").get(row), values);
            }
            return rows;
        }

        private static void assertSame(Map<Object, List<Object>> found, Map<Object, List<Object>> expected) {
            assertThat(found.keySet()).as("rows").isEqualTo(expected.keySet());
            expected.forEach(
                    (id, row) -> assertThat(found.get(id)).as("row %s", id).isEqualTo(row));
        }
    }
}
