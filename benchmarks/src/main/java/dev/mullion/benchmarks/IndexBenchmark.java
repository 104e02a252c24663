package dev.mullion.benchmarks;

import dev.mullion.WindowIndex;
import dev.mullion.model.Functions;
import dev.mullion.model.Window;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.util.AutoCloseables;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One more {@code delta} on a kept {@link WindowIndex}, beside building the index and computing the first. */
@Warmup(iterations = 3)
@SuppressWarnings("NullAway.Init")
public class IndexBenchmark extends SingleCalls {
    private WindowIndex kept;
    private final List<AutoCloseable> results = new ArrayList<>();

    @Setup
    public void keep() {
        kept = build();
    }

    @Benchmark
    public void buildAndFirst() {
        WindowIndex index = build();
        results.add(index);
        results.add(index.evaluate(Functions.delta("x")));
    }

    @Benchmark
    public void oneMore() {
        results.add(kept.evaluate(Functions.delta("x")));
    }

    @TearDown(Level.Invocation)
    public void free() throws Exception {
        AutoCloseables.close(results);
        results.clear();
    }

    @TearDown
    public void close() {
        kept.close();
    }

    private static WindowIndex build() {
        Fixture fixture = Fixture.SHARED;
        return WindowIndex.build(
                Window.partitionBy("g").orderBy("t"), fixture.first().table(), fixture.allocator());
    }
}
