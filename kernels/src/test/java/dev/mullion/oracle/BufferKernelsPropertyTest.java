package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.Mullion;
import dev.mullion.model.DataException;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** An expression that runs from buffer to buffer gives what it does in lanes, where a {@code CASE} around it keeps it. */
class BufferKernelsPropertyTest {
    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    @Property(seed = "1", tries = 250)
    void conditions(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        Map<String, String> types = Map.of(
                "x",
                        random.pick(
                                "int8",
                                "uint16",
                                "int32",
                                "uint32",
                                "int64",
                                "int64",
                                "float32",
                                "float64",
                                "decimal128(9, 2)",
                                "decimal128(25, 6)"),
                "y", "float64",
                "t", random.pick("date32", "timestamp[us]"),
                "c", random.pick("utf8", "utf8", "large_utf8", "utf8_view", "dictionary<utf8>"));
        TestTable table = table(random, types);

        assertAsInLanes(random, table, tree(random, 3, () -> test(random, table), "(# AND #)", "(# OR #)", "(NOT #)"));
    }

    @Property(seed = "2", tries = 150)
    void arithmeticOnShiftedFloats(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        TestTable table = table(random, Map.of("x", "float64", "y", random.pick("float64", "float64", "float32")));
        String over = random.pick(" OVER ()", " OVER (ORDER BY id)", " OVER (ORDER BY id DESC)");
        Supplier<String> leaf = () -> random.pick(
                "x",
                "y",
                "(x * " + random.pick("0", "1.5", "-2e0") + ")",
                "(1 / y)",
                random.pick("avg(x)", "max(y)", "sum(x)") + " OVER ()",
                "delta(y)" + over,
                random.pick("lag", "lead") + "(x, " + random.pick(0, 1, 7, 64, 65, 1100, 5000) + ")" + over);

        assertAsInLanes(
                random,
                table,
                tree(
                        random,
                        3,
                        leaf,
                        "(# + #)",
                        "(# - #)",
                        "(# * #)",
                        "(# / #)",
                        "abs(#)",
                        "floor(#)",
                        "ceil(#)",
                        "(sign(#) * 1e0)",
                        "(CASE WHEN y > 0 THEN # ELSE # END)",
                        "(CASE WHEN # < # THEN # ELSE y END)",
                        "try_cast(# AS real)"));
    }

    @Property(seed = "3", tries = 200)
    void arithmeticOnIntegers(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        TestTable table = table(
                random,
                Map.of("x", random.pick("int64", "int64", "int32"), "y", random.pick("int64", "int64", "int32")));
        String expression = tree(
                        random,
                        2,
                        () -> random.pick(
                                "x",
                                "y",
                                "3",
                                "lag(x, " + random.pick(1, 70) + ") OVER (ORDER BY id)",
                                "min(x) OVER ()"),
                        "(# + #)",
                        "(# - #)",
                        "(# * #)",
                        "abs(#)",
                        "(CASE WHEN x < 1 OR f THEN # ELSE # END)",
                        "(CASE WHEN # >= # THEN y ELSE # END)",
                        "nullif(#, 1)")
                + random.pick("", "", " / x", "::double", "::integer");
        if (catchThrowable(() -> table.sql("SELECT CASE WHEN id >= 0 THEN " + expression + " END AS r"))
                instanceof DataException) {
            assertThatThrownBy(() -> table.sql("SELECT " + expression + " AS r"))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("overflow");
        } else {
            assertAsInLanes(random, table, expression);
        }
    }

    private static TestTable table(Scenarios random, Map<String, String> types) {
        int rows = random.oneIn(12) ? 1000 + random.below(1200) : random.rows();
        TestTable table = random.table(rows, types, type -> true, List.of(Spread.NARROW, Spread.WIDE, Spread.EXTREME));
        return random.arranged(table, new WindowCase(List.of(), List.of()));
    }

    private static String tree(Scenarios random, int depth, Supplier<String> leaf, String... forms) {
        if (depth == 0 || random.oneIn(3)) {
            return leaf.get();
        }
        String[] parts = random.pick(forms).split("#", -1);
        StringBuilder text = new StringBuilder(parts[0]);
        for (int i = 1; i < parts.length; i++) {
            text.append(tree(random, depth - 1, leaf, forms)).append(parts[i]);
        }
        return text.toString();
    }

    private static String test(Scenarios random, TestTable table) {
        String operator = random.pick(" < ", " <= ", " = ", " <> ", " >= ", " > ");
        String number = random.pick("x", "y");
        String bound = Objects.toString(anyValue(random, table, number), "0").replaceAll("-?(NaN|Infinity)", "-0e0");
        String text = Objects.toString(anyValue(random, table, "c"), "a");
        int cut = text.offsetByCodePoints(0, random.below(text.codePointCount(0, text.length()) + 1));
        return "("
                + random.pick(
                        number + operator + bound,
                        bound + operator + number,
                        "x" + operator + random.pick("y", "id", "x"),
                        number + operator + "lag(" + number + ") OVER (ORDER BY id)",
                        "t" + operator + "lead(t, 2) OVER (ORDER BY id)",
                        "y - x" + operator + random.pick("y", "0", "'nan'::double", "max(y) OVER ()"),
                        "t" + operator + "'2024-02-27'",
                        "c " + random.pick("=", "<>") + " '" + text + "'",
                        "c LIKE '" + text.substring(0, cut) + "%'",
                        "c LIKE '%" + text.substring(cut) + "'",
                        "c NOT LIKE '" + text.substring(0, cut) + "%" + text.substring(cut) + "'",
                        random.pick("a", "c", "x") + random.pick(" IS NULL", " IS NOT NULL"),
                        random.pick("isnan", "isinf", "isfinite") + "(y)",
                        random.pick("b", "f"))
                + ")";
    }

    private static Object anyValue(Scenarios random, TestTable table, String column) {
        return table.rowCount() == 0 ? null : random.pick(table.values(column));
    }

    private static void assertAsInLanes(Scenarios random, TestTable table, String expression) {
        TestTable inLanes = table.sql("SELECT CASE WHEN id >= 0 THEN " + expression + " END AS r");

        assertThat(random.run().apply(Mullion.sql("SELECT " + expression + " AS r"), table))
                .as(expression)
                .isEqualTo(inLanes);
    }
}
