package dev.mullion.benchmarks;

import dev.mullion.engine.simd.Loops;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Each loop that has a SIMD twin, on one tile. The JVM's flags decide which form runs. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class LoopsBenchmark {
    private static final int ROWS = 8192;

    private final long[] a = doubles(1);
    private final long[] b = doubles(2);
    private final long[] sorted = LongStream.of(a).sorted().toArray();
    private final long[] out = new long[ROWS];

    @Benchmark
    public void subtract() {
        Loops.ACTIVE.subtract(a, 1, a, 0, out, 1, ROWS - 1);
    }

    @Benchmark
    public void divide() {
        Loops.ACTIVE.divide(a, b, out, 0, ROWS);
    }

    @Benchmark
    public void add() {
        Loops.ACTIVE.add(a, b, out, 0, ROWS);
    }

    @Benchmark
    public void multiply() {
        Loops.ACTIVE.multiply(a, b, out, 0, ROWS);
    }

    @Benchmark
    public void encodeDoubles() {
        Loops.ACTIVE.encodeDoubles(a, -1, out, 0, ROWS);
    }

    @Benchmark
    public boolean ascends() {
        return Loops.ACTIVE.ascends(sorted, 0, ROWS);
    }

    @Benchmark
    public long[] widen() {
        long[] extent = {Long.MAX_VALUE, Long.MIN_VALUE};
        Loops.ACTIVE.widen(extent, a, 0, ROWS);
        return extent;
    }

    private static long[] doubles(long seed) {
        return new Random(seed)
                .doubles(ROWS, -100, 100)
                .mapToLong(Double::doubleToLongBits)
                .toArray();
    }
}
