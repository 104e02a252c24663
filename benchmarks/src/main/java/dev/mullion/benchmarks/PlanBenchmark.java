package dev.mullion.benchmarks;

import java.io.IOException;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** {@code plan.apply} from Arrow columns to Arrow columns, with the ordering and the allocation. */
@SuppressWarnings("NullAway.Init")
public class PlanBenchmark extends SingleCalls {
    private static final Duration LEAD_IN = Duration.ofMillis(500);

    /** Repeats all cases in turn, so that a slow spell of the machine does not fall on one side of a comparison. */
    @Param("1")
    public int lap;

    @Param("delta")
    public String name;

    private AutoCloseable result;

    /** A few short calls are over before the JIT compiler is done with them, and it takes a core while it works. */
    @Setup
    public void warmUp() throws IOException {
        Fixture.SHARED.warmUp();
        for (long start = System.nanoTime(); System.nanoTime() - start < LEAD_IN.toNanos(); ) {
            Fixture.SHARED.workload(name).run(Fixture.SHARED.allocator(), batch -> {});
        }
    }

    @Benchmark
    public void apply(Blackhole sink) throws IOException {
        result = Fixture.SHARED.workload(name).apply(Fixture.SHARED.allocator(), sink::consume);
    }

    /** Like the peers' results, this one is freed once the clock has stopped. */
    @TearDown(Level.Invocation)
    public void free() throws Exception {
        result.close();
    }
}
