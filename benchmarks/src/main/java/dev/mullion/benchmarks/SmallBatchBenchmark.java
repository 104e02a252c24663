package dev.mullion.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The cost of a call: one small batch from Arrow to Arrow, through a prepared plan and through DuckDB's open connection. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(time = 1)
@SuppressWarnings("NullAway.Init")
public class SmallBatchBenchmark {
    private Workload workload;
    private List<ArrowRecordBatch> batches;
    private DuckDb duckDb;

    @Setup
    public void connect() throws SQLException {
        workload = Fixture.SHARED.first();
        batches = List.of(new VectorUnloader(workload.table()).getRecordBatch());
        duckDb = new DuckDb(Fixture.SHARED.allocator());
    }

    @Benchmark
    public void mullion(Blackhole sink) throws IOException {
        workload.run(Fixture.SHARED.allocator(), sink::consume);
    }

    @Benchmark
    public long duckDb() throws SQLException, IOException {
        return duckDb.select(workload.spec().request(), workload.table().getSchema(), batches);
    }

    @TearDown
    public void close() throws SQLException {
        duckDb.close();
        batches.forEach(ArrowRecordBatch::close);
    }
}
