package dev.mullion.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.junit.jupiter.api.Test;

/** A peer that skipped rows would look fast. */
class DuckDbTest {
    private static final String REQUEST = "x - lag(x) OVER (ORDER BY x) AS r";
    private static final int ROWS = 5_000;

    @Test
    void returnsEveryRowOfAStoredTableAndOfEachStream() throws SQLException, IOException {
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot table = counting(allocator);
                DuckDb duckDb = new DuckDb(allocator)) {
            duckDb.store(table);
            assertThat(duckDb.selectStored(REQUEST)).isEqualTo(ROWS);

            List<ArrowRecordBatch> batches = Inputs.split(table, 1_024);
            assertThat(duckDb.select(REQUEST, table.getSchema(), batches)).isEqualTo(ROWS);
            assertThat(duckDb.select(REQUEST, table.getSchema(), batches.subList(0, 2)))
                    .isEqualTo(2_048);
            batches.forEach(ArrowRecordBatch::close);
        }
    }

    private static VectorSchemaRoot counting(BufferAllocator allocator) {
        Float8Vector x = new Float8Vector("x", allocator);
        for (int row = 0; row < ROWS; row++) {
            x.setSafe(row, row);
        }
        x.setValueCount(ROWS);
        return VectorSchemaRoot.of(x);
    }
}
