package dev.mullion.benchmarks;

import dev.mullion.WindowIndex;
import dev.mullion.model.Functions;
import dev.mullion.model.Window;
import org.apache.arrow.vector.FieldVector;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One more {@code delta} on a kept {@link WindowIndex}, beside building the index and computing the first. */
@Warmup(iterations = 3)
@SuppressWarnings("NullAway.Init")
public class IndexBenchmark extends SingleCalls {
    private WindowIndex kept;

    @Setup
    public void keep() {
        kept = build();
    }

    @Benchmark
    public int buildAndFirst() {
        try (WindowIndex index = build()) {
            return delta(index);
        }
    }

    @Benchmark
    public int oneMore() {
        return delta(kept);
    }

    @TearDown
    public void close() {
        kept.close();
    }

    private static WindowIndex build() {
        Fixture fixture = Fixture.SHARED;
        return WindowIndex.build(
                Window.partitionBy("g").orderBy("t"), fixture.first().table(), fixture.allocator(), fixture.options());
    }

    private static int delta(WindowIndex index) {
        try (FieldVector change = index.evaluate(Functions.delta("x"))) {
            return change.getValueCount();
        }
    }
}
