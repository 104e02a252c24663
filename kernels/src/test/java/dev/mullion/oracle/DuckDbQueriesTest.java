package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Everyday statements of DuckDB and PostgreSQL users run as they are, and give DuckDB's rows. */
class DuckDbQueriesTest {
    private static final int ROWS = 120;
    private static final TestTable ORDERS = orders();
    private static DuckDb duckDb;

    private static TestTable orders() {
        Random random = new Random(1);
        List<String> pages = List.of("/shop/tea", "/shop/été", "/cart", " /help\t", "/");
        LocalDate start = LocalDate.of(2023, 11, 20);
        return Tables.empty()
                .withColumn("id", "int64", column(row -> row))
                .withColumn("shop", "dictionary<utf8>", column(row -> "abc".charAt(random.nextInt(3))))
                .withColumn("user_id", "int32", column(row -> random.nextInt(6)))
                .withColumn("day", "date32", column(row -> start.plusDays(random.nextInt(120))))
                .withColumn(
                        "ts",
                        "timestamp[us]",
                        column(row -> start.atStartOfDay().plusSeconds(row * 7919L % 127 * 1511)))
                .withColumn("qty", "int32", column(row -> row % 7 == 0 ? null : random.nextInt(9)))
                .withColumn(
                        "price", "decimal128(9, 2)", column(row -> BigDecimal.valueOf(100 + random.nextInt(9000), 2)))
                .withColumn("x", "float64", column(row -> row % 5 == 0 ? null : random.nextGaussian()))
                .withColumn("paid", "bool", column(row -> row % 11 == 0 ? null : random.nextBoolean()))
                .withColumn("page", "utf8", column(row -> row % 13 == 0 ? null : pages.get(random.nextInt(5))));
    }

    private static List<Object> column(IntFunction<Object> value) {
        return IntStream.range(0, ROWS).mapToObj(value).toList();
    }

    @BeforeAll
    static void load() throws Exception {
        duckDb = new DuckDb(ORDERS);
    }

    @AfterAll
    static void close() throws Exception {
        duckDb.close();
    }

    /** One a line. A line that is no statement is a select list, which may use the window {@code w}. */
    static Stream<String> statements() throws IOException {
        try (InputStream file = DuckDbQueriesTest.class.getResourceAsStream("/everyday.sql")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("--"))
                    .map(line -> line.matches("(SELECT|WITH) .*")
                            ? line
                            : "SELECT " + line
                                    + " FROM input WINDOW w AS (PARTITION BY user_id ORDER BY ts) ORDER BY id");
        }
    }

    @ParameterizedTest
    @MethodSource("statements")
    void agreesWithDuckDb(String statement) throws Exception {
        TestTable theirs = duckDb.query(statement);
        assertThat(theirs.rowCount()).as(statement).isPositive();
        for (Run run : List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(4).withBatches(50))) {
            TestTable ours = run.apply(Mullion.sql(statement), ORDERS);
            assertThat(ours.columns()).as(statement).hasSameSizeAs(theirs.columns());
            for (int i = 0; i < ours.columns().size(); i++) {
                assertThat(ours.columns().get(i).values())
                        .as("%s in %s", ours.names().get(i), statement)
                        .usingElementComparator((a, b) -> DuckDb.agrees(a, b) ? 0 : 1)
                        .isEqualTo(theirs.columns().get(i).values());
            }
        }
    }
}
