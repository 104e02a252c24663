package dev.mullion.oracle;

import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Element-wise expressions on random columns with nulls, against DuckDB. */
class DuckDbExpressionsTest {
    private static final List<String> NUMBERS = List.of("i", "n", "u", "x", "m");
    private static final List<String> PARTS =
            List.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

    private static TestTable table;
    private static DuckDb duckDb;

    @BeforeAll
    static void load() throws Exception {
        Random random = new Random(1);
        table = Tables.empty()
                .withColumn("id", "int32", IntStream.range(0, 200).boxed().toList());
        for (String column : List.of(
                "i int32",
                "n int64",
                "u uint8",
                "x float64",
                "m decimal128(9, 2)",
                "b bool",
                "c bool",
                "s utf8",
                "v utf8_view",
                "k dictionary<utf8>",
                "d date32",
                "e date32",
                "t timestamp[us]",
                "w timestamp[ms]")) {
            String[] parts = column.split(" ", 2);
            Spread spread = parts[0].matches("[sdt]") ? Spread.WIDE : Spread.NARROW;
            table = table.with(
                    new RandomColumns(random, spread, 40).column(TypeText.parse(parts[0], parts[1], 0), 200, 0.1));
        }
        duckDb = new DuckDb(table);
    }

    @AfterAll
    static void close() throws Exception {
        duckDb.close();
    }

    static Stream<String> expressions() {
        Stream<String> pairs = NUMBERS.stream()
                .flatMap(a -> NUMBERS.stream()
                        .filter(b -> !(a + b).equals("uu"))
                        .flatMap(b -> Stream.of(
                                        "A + B",
                                        "A - B",
                                        "A * B",
                                        "A / nullif(B, 0)",
                                        "A % nullif(B, 0)",
                                        "A < B",
                                        "A = B",
                                        "A IS DISTINCT FROM B",
                                        "coalesce(A, B)",
                                        "greatest(A, B)",
                                        "least(A, B, 3)",
                                        "if_b")
                                .map(form -> form.equals("if_b")
                                        ? "CASE WHEN b THEN " + a + " ELSE " + b + " END"
                                        : form.replaceAll("\\bA\\b", a).replaceAll("\\bB\\b", b))));
        Stream<String> singles = each(
                NUMBERS,
                "abs(#)",
                "sign(#)",
                "round(#)",
                "round(#, 1)",
                "round(#, -1)",
                "floor(#)",
                "ceil(#)",
                "sqrt(abs(#))",
                "ln(abs(#) + 0.5)",
                "log10(abs(#) + 0.5)",
                "exp(# / 9)",
                "pow(#, 2)",
                "pow(1.01, #)",
                "# + 0.125",
                "# * 1e-3",
                "# IS NULL",
                "# IN (1, 2.5, 3)",
                "# NOT IN (1, NULL)",
                "# BETWEEN -1 AND 4",
                "# NOT BETWEEN i AND 5",
                "CASE # WHEN 1 THEN 'one' WHEN 2 THEN 'two' END",
                "#::double",
                "CAST(# AS integer)",
                "#::decimal(12, 1)",
                "#::varchar",
                "#::boolean",
                "(#::varchar)::double");
        Stream<String> texts = each(
                List.of("s", "v", "k"),
                "lower(#)",
                "upper(#)",
                "length(#)",
                "# < 'b'",
                "# = v",
                "# >= k",
                "# LIKE 'a%'",
                "# LIKE '%e_e%'",
                "# NOT LIKE '_'",
                "# IN ('1', 'a', '')",
                "coalesce(#, 'none')",
                "nullif(#, v)",
                "greatest(#, v)",
                "CASE WHEN b THEN # ELSE s END",
                "md5(#)",
                "sha1(#)",
                "sha256(#)",
                "lpad(#, i, '0')",
                "rpad(#, i + 9, 'é-' || v)",
                "repeat(#, i)",
                "strpos(#, 'e')",
                "instr(s || #, v)",
                "position(v IN # || k)",
                "ltrim(' ' || # || ' ')",
                "rtrim(' ' || # || ' ')",
                "ltrim(#, 'aé1')",
                "rtrim(#, v)",
                "trim(#, 'ae1')",
                "trim(#, k)",
                "concat_ws(#, s, i, v)",
                "regexp_matches(#, '^a')",
                "regexp_matches(#, 'e$')",
                "regexp_matches(#, '_')",
                "regexp_matches(#, '')",
                "regexp_matches(#, '[a-c]\\w|\\d$')",
                "regexp_matches(#, 'A|É', 'i')",
                "regexp_matches(#, v, 'l')",
                "regexp_matches(# || s, '^' || left(md5(v), 1) || '|..b')",
                "regexp_full_match(#, 'a')",
                "regexp_full_match(#, '.|..')",
                "regexp_extract(#, '[^a]+')",
                "regexp_extract(#, '(a)|(.)(.)', 3)",
                "regexp_extract(# || 'abc', '(ab$|A)', 1, 'i')",
                "regexp_extract(#, '(.)', 2)",
                "regexp_replace(#, '(.)(.)?', '\\2\\\\\\1\\0')",
                "regexp_replace(#, 'a*', '-', 'g')",
                "regexp_replace(#, '^.|\\b', '$1', 'g')",
                "regexp_replace(#, '[a-e]', v, 'gi')");
        Stream<String> times = each(
                List.of("d", "t", "w"),
                "# + INTERVAL 1 MONTH",
                "# - INTERVAL '13 months'",
                "# + INTERVAL 1 YEAR",
                "# - INTERVAL 36 HOUR",
                "# + INTERVAL '7' DAY",
                "epoch(#)",
                "# > '2024-02-29'",
                "# <= TIMESTAMP '2024-03-01 12:00:00'",
                "# < e",
                "# = t",
                "#::date",
                "#::timestamp",
                "#::varchar",
                "coalesce(#, e)",
                "last_day(#)",
                "dayname(#)",
                "monthname(#)",
                "weekday(#)",
                "weekofyear(#)",
                "dayofmonth(#)",
                "# + to_hours(i) - to_days(u)",
                "date_diff('mins', #, e)",
                "extract(dow FROM #)",
                "extract(doy FROM #)");
        Stream<String> parts = each(
                PARTS,
                "extract(# FROM t)",
                "extract(# FROM d)",
                "date_trunc('#', t)",
                "date_trunc('#', d)",
                "date_sub('#', t, w)",
                "date_sub('#', last_day(d), e)",
                "date_sub('#', t, last_day(w))",
                "date_diff('#', t, w)",
                "date_diff('#', d, e)");
        Stream<String> others = Stream.of(
                "b AND c",
                "b OR c",
                "NOT b",
                "b OR c AND NOT b",
                "b = c",
                "b < c",
                "b IS NOT DISTINCT FROM c",
                "b::integer",
                "-i",
                "-x",
                "-m",
                "i - n - 1",
                "i + n * 2",
                "-i * -n",
                "isnan(x)",
                "d - e",
                "d + i",
                "d - 1",
                "epoch(t - w)",
                "NOT i < n",
                "i < n IS NULL");
        return Stream.of(pairs, singles, texts, times, parts, others).flatMap(Function.identity());
    }

    private static Stream<String> each(List<String> words, String... forms) {
        return Stream.of(forms).flatMap(form -> words.stream().map(word -> form.replace("#", word)));
    }

    @ParameterizedTest
    @MethodSource("expressions")
    void agreesWithDuckDb(String expression) throws Exception {
        TestTable input = new TestTable(
                table.columns().stream()
                        .filter(column -> expression.matches(".*\\b" + column.name() + "\\b.*"))
                        .toList(),
                Map.of());
        List<Object> ours = input.sql(expression + " AS r").values("r");
        List<Object> theirs = duckDb.evaluate(expression);
        for (int row = 0; row < table.rowCount(); row++) {
            if (!DuckDb.agrees(ours.get(row), theirs.get(row))) {
                throw new AssertionError(expression + " is " + ours.get(row) + ", but " + theirs.get(row)
                        + " in DuckDB, for " + input.take(List.of(row)).columns());
            }
        }
    }
}
