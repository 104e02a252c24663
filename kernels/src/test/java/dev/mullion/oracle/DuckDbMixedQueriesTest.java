package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** {@link RandomQueries} give DuckDB's rows. {@code -Dmullion.queries=2000} runs more of them. */
class DuckDbMixedQueriesTest {
    private static final int QUERIES = Integer.getInteger("mullion.queries", 150);
    private static final int QUERIES_PER_TABLE = 25;
    private static final Run IN_PIECES = Run.DEFAULT.withTileRows(4).withBatches(7);

    @Test
    void agreeWithDuckDb() throws Exception {
        List<String> faults = new ArrayList<>();
        for (int seed = 0; seed < QUERIES / QUERIES_PER_TABLE; seed++) {
            RandomQueries random = new RandomQueries(seed * 7919L);
            TestTable table = random.table();
            try (DuckDb duckDb = new DuckDb(table)) {
                for (int i = 0; i < QUERIES_PER_TABLE; i++) {
                    String statement = random.statement();
                    String where = "table " + seed + ": ";
                    difference(statement, table, i % 2 == 0 ? Run.DEFAULT : IN_PIECES, duckDb)
                            .ifPresent(fault -> faults.add(where + fault + "\n    " + statement));
                }
            }
        }
        assertThat(faults).withFailMessage(() -> String.join("\n", faults)).isEmpty();
    }

    private static Optional<String> difference(String statement, TestTable table, Run run, DuckDb duckDb)
            throws IOException {
        TestTable theirs;
        TestTable ours;
        try {
            theirs = duckDb.query(statement);
            ours = run.apply(Mullion.sql(statement), table);
        } catch (SQLException | RuntimeException e) {
            return Optional.of(e.toString().replace('\n', ' '));
        }
        if (!ours.names().equals(theirs.names()) || ours.rowCount() != theirs.rowCount()) {
            return Optional.of(ours.rowCount() + " rows of " + ours.names() + ", but " + theirs.rowCount() + " of "
                    + theirs.names());
        }
        return ours.names().stream()
                .filter(name -> !DuckDb.agrees(ours.values(name), theirs.values(name)))
                .findFirst()
                .map(name -> name + " is " + ours.values(name) + ", but in DuckDB " + theirs.values(name));
    }
}
