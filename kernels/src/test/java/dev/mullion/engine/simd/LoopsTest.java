package dev.mullion.engine.simd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Enough rounds that the JIT compiler turns the twins into vector instructions along the way. */
@Tag("simd")
class LoopsTest {
    private static final int ROUNDS = 30_000;
    private static final int LENGTH = 72;
    private static final long[] EDGES = {
        0,
        1,
        -1,
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        0x7FF0000000000000L,
        0xFFF0000000000000L,
        0x7FF8000000000000L,
        0x7FEFFFFFFFFFFFFFL
    };

    private final SplittableRandom random = new SplittableRandom(1);
    private final Loops scalar = new ScalarLoops();
    private final Loops twins = new VectorLoops();

    @Test
    void theTwinsAreChosenWhenTheirModuleIsPresent() {
        assertThat(Loops.ACTIVE).isInstanceOf(VectorLoops.class);
    }

    @Test
    void everyTwinGivesTheBitsOfItsScalarLoop() {
        for (int round = 0; round < ROUNDS; round++) {
            long[] a = values();
            long[] b = values();
            int from = random.nextInt(8);
            int to = random.nextInt(from, LENGTH + 1);
            assertSameOutput("subtract", (loops, out) -> loops.subtract(a, from, b, 0, out, from / 2, to - from));
            assertSameOutput("divide", (loops, out) -> loops.divide(a, b, out, from, to));
            assertSameOutput("add", (loops, out) -> loops.add(a, b, out, from, to));
            assertSameOutput("multiply", (loops, out) -> loops.multiply(a, b, out, from, to));
            assertSameOutput("squareRoot", (loops, out) -> loops.squareRoot(a, out, from, to));
            assertSameOutput("lowestBits", (loops, out) -> loops.lowestBits(a, from, 1, out));
            KeyRange range =
                    new KeyRange(random.nextBoolean() ? -1 : Long.MAX_VALUE, random.nextBoolean(), b[0], b[1] >>> 1);
            assertSameOutput("outside", (loops, out) -> loops.outside(range, a, 1, out));
            int[] ints = Arrays.stream(a).mapToInt(value -> (int) (value >> 32)).toArray();
            assertSameOutput(
                    "outside, of ints", (loops, out) -> loops.outside(ints[from], (int) (b[2] >> 32), ints, 1, out));
            assertSameOutput("widen", (loops, out) -> {
                int[] extent = {Integer.MAX_VALUE, Integer.MIN_VALUE};
                loops.widen(extent, ints, from, to);
                out[0] = extent[0];
                out[1] = extent[1];
            });
            assertSameOutput("widenMagnitudes", (loops, out) -> {
                int[] extent = {Integer.MAX_VALUE, 0};
                loops.widenMagnitudes(extent, a, from, to);
                out[0] = extent[0];
                out[1] = extent[1];
            });
        }
    }

    @Test
    void exactSumsAreTheSameInAnyOrder() {
        for (int round = 0; round < 300; round++) {
            long[] values = random.doubles(random.nextInt(1, 2000), 1, 1000)
                    .mapToLong(value -> Double.doubleToLongBits(random.nextBoolean() ? value : -value))
                    .toArray();
            int from = random.nextInt(Math.min(values.length, 9));
            double[] expected = new double[2];
            double[] actual = new double[2];
            scalar.sumParts(values, from, values.length, 0x1.8p24, expected);
            twins.sumParts(values, from, values.length, 0x1.8p24, actual);
            assertArrayEquals(expected, actual);
        }
    }

    @Test
    void differencesOfSumsAreRoundedAlike() {
        for (int round = 0; round < ROUNDS; round++) {
            Sums totals = new Sums(new double[LENGTH + 9], new double[LENGTH + 9], new double[LENGTH + 9]);
            for (int i = 1; i < LENGTH + 9; i++) {
                totals.highs()[i] = totals.highs()[i - 1] + random.nextInt(-1000, 1000);
                totals.lows()[i] = totals.lows()[i - 1] + random.nextLong(-1L << 40, 1L << 40) * 0x1p-50;
                totals.counts()[i] = totals.counts()[i - 1] + random.nextInt(1, 4);
            }
            Sums.Differences frames = new Sums.Differences(totals, random.nextInt(4, 9), totals, random.nextInt(4));
            int count = random.nextInt(LENGTH - 1);
            int fewest = random.nextInt(12);
            assertSameOutput(
                    "roundSums", (loops, out) -> out[0] = loops.roundSums(frames, fewest, out, 1, count) ? 1 : 0);
            assertSameOutput(
                    "roundMeans", (loops, out) -> out[0] = loops.roundMeans(frames, fewest, out, 1, count) ? 1 : 0);
        }
    }

    private void assertSameOutput(String name, BiConsumer<Loops, long[]> loop) {
        long[] expected = new long[LENGTH];
        long[] actual = new long[LENGTH];
        loop.accept(scalar, expected);
        loop.accept(twins, actual);
        assertArrayEquals(expected, actual, name);
    }

    private long[] values() {
        return LongStream.generate(() -> switch (random.nextInt(3)) {
                    case 0 -> EDGES[random.nextInt(EDGES.length)];
                    case 1 -> random.nextLong();
                    default -> Double.doubleToLongBits(random.nextGaussian());
                })
                .limit(LENGTH)
                .toArray();
    }
}
