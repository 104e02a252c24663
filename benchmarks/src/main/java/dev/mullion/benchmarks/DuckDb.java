package dev.mullion.benchmarks;

import java.io.IOException;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;

/** DuckDB in this process, taking and returning Arrow through the C Data interface, and free to reorder rows. */
final class DuckDb implements AutoCloseable {
    private static final int RESULT_BATCH_ROWS = 1 << 20;

    private final BufferAllocator allocator;
    private final DuckDBConnection connection;

    DuckDb(BufferAllocator allocator) throws SQLException {
        this.allocator = allocator;
        connection = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
        execute("SET preserve_insertion_order = false");
    }

    /** Copies a table into DuckDB's own storage, as {@code t}. */
    void store(VectorSchemaRoot table) throws SQLException {
        List<ArrowRecordBatch> batches = Inputs.split(table, RESULT_BATCH_ROWS);
        try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
            register(table.getSchema(), batches, stream);
            execute("CREATE TABLE t AS FROM incoming");
        } finally {
            batches.forEach(ArrowRecordBatch::close);
        }
    }

    /** Runs a select list on the stored table, and counts the rows of the result. */
    long selectStored(String request) throws SQLException, IOException {
        return drain(request.startsWith("SELECT") ? request : "SELECT " + request + " FROM t");
    }

    /** Runs a select list on Arrow batches. A stream serves one query, so each call registers its own. */
    long select(String selectList, Schema schema, List<ArrowRecordBatch> batches) throws SQLException, IOException {
        try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
            register(schema, batches, stream);
            return drain("SELECT " + selectList + " FROM incoming");
        }
    }

    private void register(Schema schema, List<ArrowRecordBatch> batches, ArrowArrayStream stream) {
        Data.exportArrayStream(allocator, Inputs.reader(schema, batches, allocator), stream);
        connection.registerArrowStream("incoming", stream);
    }

    private long drain(String query) throws SQLException, IOException {
        try (PreparedStatement statement = connection.prepareStatement(query);
                DuckDBResultSet result = statement.executeQuery().unwrap(DuckDBResultSet.class);
                ArrowReader reader = (ArrowReader) result.arrowExportStream(allocator, RESULT_BATCH_ROWS)) {
            long rows = 0;
            while (reader.loadNextBatch()) {
                rows += reader.getVectorSchemaRoot().getRowCount();
            }
            return rows;
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
