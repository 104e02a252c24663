package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On four row groups of 2,048 rows, whose columns rise or fall with the row's number. */
class RowGroupSkippingTest extends FileTest {
    private static final Map<String, List<String>> CONSTANTS = new TreeMap<>(Map.of(
            "n", List.of("-1", "2047", "2048", "2047.5", "4095 + 1", "'6144'", "8191", "1e30", "NULL"),
            "u", List.of("0", "9223372036854775807", "9223372036854775808", "-1"),
            "x", List.of("0", "-0.0", "-1024", "1023.5", "'nan'::double", "'inf'::double"),
            "f", List.of("204.7", "204.8", "409.6"),
            "p", List.of("20.47", "20.48", "20.475", "41"),
            "s", List.of("''", "'é02047'", "'é02048'", "'z'", "'é1'"),
            "d", List.of("DATE '2005-08-09'", "'2005-08-10'", "TIMESTAMP '2005-08-09 12:00:00'"),
            "t", List.of("'2000-03-26 07:00:00'", "DATE '2000-03-27' - INTERVAL 16 HOUR", "DATE '2000-06-19'"),
            "late", List.of("true", "false", "1")));

    private Path file;

    @BeforeEach
    void write() throws SQLException {
        file = folder.resolve("groups.parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("""
                    COPY (SELECT n, (9223372036854771712::ubigint + n::ubigint) AS u,
                        CASE WHEN n = 7 THEN 'nan'::double WHEN n BETWEEN 6144 AND 8191 THEN NULL ELSE n / 2 - 1024 END AS x,
                        (n / 10)::real AS f, (n / 100)::decimal(9, 2) AS p,
                        CASE WHEN n < 100 THEN 'a' ELSE 'é' END || lpad(n::text, 5, '0') AS s,
                        DATE '2000-01-01' + n::int AS d, TIMESTAMP '2000-01-01' + INTERVAL (n) HOUR AS t, n >= 4096 AS late
                    FROM range(8192) r(n) ORDER BY n) TO '%s' (ROW_GROUP_SIZE 2048)""".formatted(file));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            n < 2048                       # 1
            2048 >= N                      # 2
            n BETWEEN 3000 AND 5000        # 2
            n IN (1, 8000) OR s = 'é02500' # 3
            d > '2030-01-01'               # 0
            n < 2048 AND abs(x) > 1        # 1
            n < 2048 OR abs(x) > 1         # 4
            NOT n < 2048                   # 4
            """)
    void onlyTheGroupsThatMayMatchAreRead(String condition, int groups) throws IOException {
        assertThat(rowsRead(Mullion.sql("SELECT n FROM t WHERE " + condition))).isEqualTo(2048L * groups);
    }

    @Test
    void aFilterAfterAWindowSkipsNothing() throws IOException {
        assertThat(rowsRead(Mullion.sql("SELECT * FROM (SELECT n, lag(x) OVER () AS r FROM t) WHERE n < 5")))
                .isEqualTo(8192);
        assertThat(rowsRead(Mullion.sql("SELECT n, lag(x) OVER () AS r FROM t QUALIFY n < 5")))
                .isEqualTo(8192);
    }

    @Test
    void anErrorCountsTheSkippedRows() {
        WindowPlan plan = Mullion.sql("SELECT n FROM t WHERE n >= 5000 AND 9223372036854770000 + n > 0");
        assertThatThrownBy(() -> result(plan, options.withPlan(plan))).hasMessageContaining("row 5809: overflow");
    }

    @Test
    void skippingNeverChangesAResult() throws IOException {
        SplittableRandom random = new SplittableRandom(13);
        int skipping = 0;
        for (int round = 0; round < 200; round++) {
            String sql = "SELECT count(*) OVER () AS rows, sum(n) OVER () AS total FROM t WHERE " + condition(random, 2)
                    + " LIMIT 1";
            WindowPlan plan = Mullion.sql(sql);
            assertThat(result(plan, options.withPlan(plan))).as(sql).isEqualTo(result(plan, options));
            skipping += rowsRead(plan) < 8192 ? 1 : 0;
        }
        assertThat(skipping).isGreaterThan(50);
    }

    private static String condition(SplittableRandom random, int depth) {
        if (depth > 0 && random.nextInt(3) == 0) {
            return (random.nextInt(8) == 0 ? "NOT (" : "(") + condition(random, depth - 1)
                    + (random.nextBoolean() ? " AND " : " OR ") + condition(random, depth - 1) + ")";
        }
        String column = oneOf(List.copyOf(CONSTANTS.keySet()), random);
        String constant = oneOf(CONSTANTS.get(column), random);
        String operator = oneOf(List.of(" < ", " <= ", " = ", " >= ", " > ", " <> "), random);
        return random.nextBoolean() ? column + operator + constant : constant + operator + column;
    }

    private static String oneOf(List<String> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private List<String> result(WindowPlan plan, FileOptions given) throws IOException {
        return rows(plan.apply(ArrowFiles.source(file, allocator, given), allocator));
    }

    private long rowsRead(WindowPlan plan) throws IOException {
        long rows = 0;
        try (ArrowReader reader = ArrowFiles.open(file, allocator, options.withPlan(plan))) {
            while (reader.loadNextBatch()) {
                rows += reader.getVectorSchemaRoot().getRowCount();
            }
        }
        return rows;
    }
}
