package dev.mullion.benchmarks;

import dev.mullion.engine.simd.KeyRange;
import dev.mullion.engine.simd.Loops;
import dev.mullion.engine.simd.Sums;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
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
    private static final int FRAME = 100;
    private static final double SHIFT = 0x1.8p24;

    private final long[] a = doubles(1);
    private final long[] b = doubles(2);
    private final int[] ints = IntStream.range(0, ROWS).map(row -> (int) a[row]).toArray();
    private final long[] out = new long[ROWS];
    private final double[] totals = new double[2];
    private final Sums sums = new Sums(
            new Random(3).ints(ROWS + 1, 0, 1 << 20).asDoubleStream().toArray(),
            new Random(4).doubles(ROWS + 1, 0, 0x1p-20).toArray(),
            IntStream.rangeClosed(0, ROWS).asDoubleStream().toArray());
    private final Sums.Differences frames = new Sums.Differences(sums, FRAME, sums, 0);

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
    public void squareRoot() {
        Loops.ACTIVE.squareRoot(a, out, 0, ROWS);
    }

    @Benchmark
    public void lowestBits() {
        Loops.ACTIVE.lowestBits(a, 0, ROWS / Long.SIZE, out);
    }

    @Benchmark
    public void outside() {
        Loops.ACTIVE.outside(new KeyRange(-1, true, 0, Long.MAX_VALUE), a, ROWS / Long.SIZE, out);
    }

    @Benchmark
    public void outsideOfInts() {
        Loops.ACTIVE.outside(0, Integer.MAX_VALUE, ints, ROWS / Long.SIZE, out);
    }

    @Benchmark
    public int[] widen() {
        int[] extent = {Integer.MAX_VALUE, Integer.MIN_VALUE};
        Loops.ACTIVE.widen(extent, ints, 0, ROWS);
        return extent;
    }

    @Benchmark
    public int[] widenMagnitudes() {
        int[] extent = {Integer.MAX_VALUE, 0};
        Loops.ACTIVE.widenMagnitudes(extent, a, 0, ROWS);
        return extent;
    }

    @Benchmark
    public void sumParts() {
        Loops.ACTIVE.sumParts(a, 0, ROWS, SHIFT, totals);
    }

    @Benchmark
    public boolean roundSums() {
        return Loops.ACTIVE.roundSums(frames, 1, out, 0, ROWS - FRAME);
    }

    @Benchmark
    public boolean roundMeans() {
        return Loops.ACTIVE.roundMeans(frames, 1, out, 0, ROWS - FRAME);
    }

    private static long[] doubles(long seed) {
        return new Random(seed)
                .doubles(ROWS, -100, 100)
                .mapToLong(Double::doubleToLongBits)
                .toArray();
    }
}
