package dev.mullion.engine.column;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.model.Options;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values of any length go from a lane to a column and back, whether or not they lie end to end. */
class ByteValuesTest {
    private static final int ROWS = 40_000;
    private static final List<ArrowType> TYPES = List.of(
            ArrowType.Binary.INSTANCE,
            ArrowType.LargeBinary.INSTANCE,
            ArrowType.BinaryView.INSTANCE,
            ArrowType.Utf8.INSTANCE,
            ArrowType.LargeUtf8.INSTANCE);

    @ParameterizedTest
    @CsvSource({"0, 0, 8192", "0, 10, 8192", "1, 1, 50", "100, 10, 8192", "50, 90, 3", "0, 100, 8192"})
    void valuesComeBackAsTheyWereWritten(int gapPercent, int nullPercent, int step) {
        Lane written = values(new SplittableRandom(step), gapPercent, nullPercent);
        for (ArrowType type : TYPES) {
            check(
                    type,
                    written,
                    step,
                    IntStream.range(0, Workers.rangeCount(ROWS, step)).toArray());
        }
    }

    /** The first rows mislead as to the size of all, in either direction, and runs come in order or in none. */
    @ParameterizedTest
    @CsvSource({"0, 30000, false", "10000, 40000, false", "0, 30000, true", "0, 0, true"})
    void neitherSkewNorTheOrderOfWritesMatters(int firstNull, int endOfNulls, boolean shuffled) {
        Lane written = values(new SplittableRandom(1), 1, 5);
        Arrays.fill(written.valid(), firstNull, endOfNulls, (byte) 0);
        List<Integer> runs =
                new ArrayList<>(IntStream.range(0, ROWS / 100).boxed().toList());
        if (shuffled) {
            Collections.shuffle(runs, new Random(2));
        }
        for (ArrowType type : TYPES) {
            check(type, written, 100, runs.stream().mapToInt(run -> run).toArray());
        }
    }

    private static void check(ArrowType type, Lane written, int step, int[] runs) {
        Lane read = Lane.withRoomFor(ROWS);
        Batches batches = Batches.of(0, 1001, 0, 1, ROWS - 1002, 0);
        try (BufferAllocator allocator = new RootAllocator();
                Context context = Context.open(allocator, Options.defaults().withThreads(2));
                ColumnWriter writer = new ColumnWriter(ValueType.of(type), batches, context)) {
            context.workers().forEach(runs.length, (index, scratch) -> {
                int from = runs[index] * step;
                writer.write(from, Math.min(step, ROWS - from), written, from);
            });
            try (Column column = writer.finish()) {
                for (int from = 0; from < ROWS; from += step) {
                    column.read(from, Math.min(step, ROWS - from), read, from);
                }
            }
        }
        for (int row = 0; row < ROWS; row++) {
            assertArrayEquals(value(written, row), value(read, row));
        }
    }

    private static Lane values(SplittableRandom random, int gapPercent, int nullPercent) {
        Lane lane = Lane.withRoomFor(ROWS);
        for (int row = 0; row < ROWS; row++) {
            byte[] value = new byte[random.nextInt(random.nextBoolean() ? 18 : 70)];
            random.nextBytes(value);
            lane.reserve(random.nextInt(100) < gapPercent ? 3 : 0);
            boolean isNull = random.nextInt(100) < nullPercent;
            lane.valid()[row] = (byte) (isNull ? 0 : 1);
            lane.values()[row] = isNull ? random.nextLong() : lane.append(value, 0, value.length);
        }
        return lane;
    }

    private static byte @Nullable [] value(Lane lane, int row) {
        long span = lane.values()[row];
        return lane.valid()[row] == 0
                ? null
                : Arrays.copyOfRange(lane.bytes(), Lane.spanStart(span), Lane.spanStart(span) + Lane.spanLength(span));
    }
}
