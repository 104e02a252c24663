package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.model.Expr;
import dev.mullion.model.Functions;
import dev.mullion.model.Output;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests within the limits run, and those beyond are refused by name. No request overflows the stack. */
class LimitsTest {
    private static final TestTable TABLE = Tables.of("x int64", 1, 2).with("b bool", true, false);

    @ParameterizedTest(name = "{0} {1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (                       | x        | )
            abs(                    | x        | )
            `- `                    | x        | ``
            `NOT `                  | b        | ``
            CAST(                   | x        | ` AS bigint)`
            `CASE WHEN b THEN `     | x        | ` END`
            1 + (                   | x        | )
            b IN (                  | b        | )
            SELECT * FROM (         | SELECT x | )
            WITH t AS (             | SELECT x | ) SELECT * FROM t
            """)
    void nestingStopsAtTwoHundred(String before, String core, String after) {
        IntFunction<String> nested = depth ->
                (core.startsWith("SELECT") ? "" : "SELECT ") + before.repeat(depth) + core + after.repeat(depth);
        assertThat(TABLE.sql(nested.apply(90)).rowCount()).isEqualTo(2);
        for (int depth : new int[] {201, 30_000}) {
            assertRefused(() -> TABLE.sql(nested.apply(depth)), "nesting", "200");
        }
    }

    /** These nest only in a parser's tree. The last cell is the last column of the result of 5,000 links. */
    @ParameterizedTest(name = "{0} {1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            x                              | ` + #`                              | ` AS r`             | [12502501, 12502502]
            x                              | ::bigint                            | ` AS r`             | [1, 2]
            b                              | ` IS NULL`                          | ` AS r`             | [false, false]
            b                              | ` OR x = #`                         | ` AS r`             | [true, true]
            x IN (0                        | , #                                 | ) AS r              | [true, true]
            coalesce(x                     | , x + #                             | ) AS r              | [1, 2]
            greatest(x                     | , #                                 | ) AS r              | [5000, 5000]
            CASE                           | ` WHEN x = # THEN #`                | ` END AS r`         | [1, 2]
            x AS a0                        | , a@ + a@ - x AS a#                 | ``                  | [1, 2]
            x AS a0                        | , lag(a@) OVER () AS a#             | ``                  | [null, null]
            x AS a0                        | , rank() OVER (ORDER BY a@) AS a#   | ``                  | [1, 2]
            WITH t0 AS (SELECT x)          | , t# AS (SELECT x + 1 AS x FROM t@) | ` SELECT * FROM t$` | [5001, 5002]
            rank() OVER w$ WINDOW w0 AS () | , w# AS (w@)                        | ``                  | [1, 1]
            rank() OVER (ORDER BY x        | , x + #                             | ) AS r              | [1, 2]
            SELECT x ORDER BY x            | , x + #                             | ``                  | [1, 2]
            """)
    void longChainsRun(String head, String link, String tail, String expected) {
        TestTable result = TABLE.sql(chain(head, link, tail, 5000));
        assertThat(result.values(result.names().get(result.names().size() - 1))).hasToString(expected);
    }

    /** In a link, # is its number and @ the one before; $ is the last. */
    private static String chain(String head, String link, String tail, int links) {
        return IntStream.rangeClosed(1, links)
                .mapToObj(i -> link.replace("#", Integer.toString(i)).replace("@", Integer.toString(i - 1)))
                .collect(Collectors.joining("", head, tail))
                .replace("$", Integer.toString(links));
    }

    @Test
    void typedExpressionsNestNoDeeper() {
        assertRefused(
                () -> {
                    Expr sum = Functions.col("x");
                    for (int i = 0; i < 100_000; i++) {
                        sum = Functions.lit(1).plus(sum);
                    }
                    TABLE.apply(WindowPlan.of(sum.as("r")));
                },
                "nesting",
                "200");
    }

    @Test
    void aliasesInWhereNestNoDeeper() {
        IntFunction<String> request = links ->
                chain("x AS a0", ", a@ + 1 AS a#", "", links) + chain(" WHERE a0 > 0", " AND a# > 0", "", links);
        assertThat(TABLE.sql(request.apply(50)).rowCount()).isEqualTo(2);
        assertRefused(() -> TABLE.sql(request.apply(9000)), "nesting", "200");
    }

    @Test
    void textThatGrowsWithNestingIsNotBuiltWhileBinding() {
        String request = "replace(".repeat(40) + "'a'" + ", 'a', 'aaaaaaaaaa')".repeat(40) + " AS r";
        assertThat(Mullion.sql(request).outputSchema(new Schema(List.of())).getFields())
                .hasSize(1);
    }

    @Test
    void aRequestHoldsOneMegabyte() {
        String largest = "x AS r" + " ".repeat((1 << 20) - 6);
        assertThat(TABLE.sql(largest).values("r")).containsExactly(1L, 2L);
        assertRefused(() -> Mullion.sql(largest + " "), "1 MB");
        assertRefused(() -> Mullion.sql("'" + "é".repeat(1 << 19) + "'"), "1 MB");
    }

    @Test
    void aRequestHasTenThousandOutputs() {
        IntFunction<String> request = outputs -> chain("SELECT x", ", x + # AS a#", "", outputs - 1);
        assertThat(TABLE.sql(request.apply(10_000)).values("a9999")).containsExactly(10_000L, 10_001L);
        assertRefused(() -> TABLE.sql(request.apply(10_001)), "10,000");
        assertRefused(
                () -> WindowPlan.of(IntStream.range(0, 10_001)
                        .mapToObj(i -> Functions.lit(i).as("a" + i))
                        .toArray(Output[]::new)),
                "10,000");
    }

    /** Batches without columns have rows that take no memory. */
    @Test
    void theRowsHeldAtOnceFitAnInt() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (VectorSchemaRoot root = new VectorSchemaRoot(List.of(), List.of(), 1 << 30);
                ArrowWriter writer = new ArrowStreamWriter(root, null, bytes)) {
            writer.writeBatch();
            writer.writeBatch();
        }
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader source = new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator);
                ArrowReader result = Mullion.sql("median(1) OVER () AS n").apply(source, allocator)) {
            assertThatThrownBy(result::loadNextBatch)
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("2,147,483,647");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1e999999999                                              | [Infinity, Infinity]
            1e-999999999                                             | [0.0, 0.0]
            round(1.5, 2000000000)                                   | [1.5, 1.5]
            round(x, -2000000000)                                    | [0, 0]
            count(*) OVER (ORDER BY x RANGE 1e999999999 PRECEDING)   | [1, 2]
            count(*) OVER (ORDER BY x RANGE 1e-999999999 PRECEDING)  | [1, 1]
            'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' LIKE '%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%b' | [false, false]
            """)
    void aShortRequestCannotAskForEndlessWork(String expression, String expected) {
        assertThat(TABLE.sql(expression + " AS r").values("r")).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INTERVAL '1e999999999' DAY       | cannot read this interval
            x::decimal(999999999, 999999999) | unknown type
            '1e999999999'::decimal(9, 2)     | cannot read '1e999999999'
            """)
    void aHugeConstantIsRefusedWithoutBeingWrittenOut(String expression, String reason) {
        assertThatThrownBy(() -> TABLE.sql(expression + " AS r"))
                .isInstanceOf(RequestException.class)
                .message()
                .contains(reason)
                .hasSizeLessThan(300);
    }

    private static void assertRefused(Runnable request, String... words) {
        assertThatThrownBy(request::run).isInstanceOf(RequestException.class).hasMessageContainingAll(words);
    }
}
