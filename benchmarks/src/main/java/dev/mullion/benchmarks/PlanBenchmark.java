package dev.mullion.benchmarks;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** {@code plan.apply} from Arrow columns to Arrow columns, with the ordering, the allocation and freeing the result. */
@SuppressWarnings("NullAway.Init")
public class PlanBenchmark extends SingleCalls {
    @Param("delta")
    public String name;

    @Setup
    public void warmUp() throws IOException {
        Fixture.SHARED.warmUp();
    }

    @Benchmark
    public void apply(Blackhole sink) throws IOException {
        Fixture.SHARED.workload(name).run(Fixture.SHARED.allocator(), sink::consume);
    }
}
