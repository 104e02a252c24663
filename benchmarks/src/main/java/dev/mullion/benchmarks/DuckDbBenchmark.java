package dev.mullion.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The same SQL in DuckDB through JDBC, from its own table to Arrow columns. */
@SuppressWarnings("NullAway.Init")
public class DuckDbBenchmark extends SingleCalls {
    @Param("delta")
    public String name;

    private DuckDb duckDb;

    @Setup
    public void load() throws SQLException {
        duckDb = new DuckDb(Fixture.SHARED.allocator());
        duckDb.store(Fixture.SHARED.workload(name).table());
    }

    @Benchmark
    public long select() throws SQLException, IOException {
        return duckDb.selectStored(Fixture.SHARED.workload(name).spec().request());
    }

    @TearDown
    public void close() throws SQLException {
        duckDb.close();
    }
}
