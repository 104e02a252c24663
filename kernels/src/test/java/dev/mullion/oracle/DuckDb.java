package dev.mullion.oracle;

import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.Values;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;

/** An in-memory DuckDB with one table, {@code input}. */
final class DuckDb implements AutoCloseable {
    private final BufferAllocator allocator = new RootAllocator();
    private final DuckDBConnection connection;

    DuckDb(TestTable table) throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
        execute("SET threads = 1; SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
        try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
            Data.exportArrayStream(allocator, table.reader(allocator), stream);
            connection.registerArrowStream("source", stream);
            execute("CREATE TABLE input AS SELECT * FROM source");
        }
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The expression's values, in the order of the column {@code id}. */
    List<Object> evaluate(String expression) throws SQLException, IOException {
        return query("SELECT " + expression + " AS r FROM input ORDER BY id").values("r");
    }

    TestTable query(String sql) throws SQLException, IOException {
        try (Statement statement = connection.createStatement();
                DuckDBResultSet rows = statement.executeQuery(sql).unwrap(DuckDBResultSet.class);
                ArrowReader reader = (ArrowReader) rows.arrowExportStream(allocator, 2048)) {
            return Tables.read(reader);
        }
    }

    /** Equality across the two systems' result types, with floats to 1e-9. */
    static boolean agrees(Object ours, Object theirs) {
        if (ours == null || theirs == null || ours instanceof String || ours instanceof Boolean) {
            return Objects.equals(ours, theirs);
        } else if (ours instanceof List<?> list) {
            List<?> other = (List<?>) theirs;
            return list.size() == other.size()
                    && IntStream.range(0, list.size()).allMatch(i -> agrees(list.get(i), other.get(i)));
        } else if (ours instanceof Double || theirs instanceof Double) {
            double a = ((Number) ours).doubleValue();
            double b = ((Number) theirs).doubleValue();
            return Double.isFinite(b) ? Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b)) : Double.compare(a, b) == 0;
        }
        return Values.exact(ours).compareTo(Values.exact(theirs)) == 0;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
        allocator.close();
    }
}
