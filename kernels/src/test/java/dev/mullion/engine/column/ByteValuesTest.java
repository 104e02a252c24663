package dev.mullion.engine.column;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values of any length go from a lane to a column and back, whether or not they lie end to end. */
class ByteValuesTest {
    private static final int ROWS = 40_000;

    @ParameterizedTest
    @CsvSource({"0, 0, 8192", "0, 10, 8192", "1, 1, 50", "100, 10, 8192", "50, 90, 3", "0, 100, 8192"})
    void valuesComeBackAsTheyWereWritten(int gapPercent, int nullPercent, int step) {
        Lane written = values(new SplittableRandom(step), gapPercent, nullPercent);
        for (ArrowType type :
                List.of(ArrowType.Binary.INSTANCE, ArrowType.LargeBinary.INSTANCE, ArrowType.BinaryView.INSTANCE)) {
            Lane read = Lane.withRoomFor(ROWS);
            try (BufferAllocator allocator = new RootAllocator();
                    Context context = Context.open(allocator, Options.defaults().withThreads(2));
                    ColumnWriter writer =
                            new ColumnWriter(ValueType.of(type), Batches.of(1001, ROWS - 1001), context)) {
                context.workers()
                        .forRanges(ROWS, step, (from, to, scratch) -> writer.write(from, to - from, written, from));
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
