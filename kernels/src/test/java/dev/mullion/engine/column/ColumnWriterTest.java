package dev.mullion.engine.column;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import java.util.SplittableRandom;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnWriterTest {
    private static final int ROWS = 200_000;
    private static final int ROUNDS = 120;

    /** Ranges meet inside the words of the validity bitmap, at their ends, or both. */
    @ParameterizedTest
    @ValueSource(ints = {7, 64, 96, 128})
    void workersOnNeighbouringRowsKeepEachOthersNulls(int step) {
        SplittableRandom random = new SplittableRandom(step);
        Lane written = Lane.withRoomFor(ROWS);
        Lane read = Lane.withRoomFor(ROWS);
        try (BufferAllocator allocator = new RootAllocator();
                Context context = Context.open(allocator, Options.defaults().withThreads(2))) {
            for (int round = 0; round < ROUNDS; round++) {
                for (int row = 0; row < ROWS; row++) {
                    written.valid()[row] = (byte) (random.nextInt(32) == 0 ? 0 : 1);
                }
                try (ColumnWriter writer = new ColumnWriter(ValueType.INT64, Batches.of(ROWS), context)) {
                    context.workers()
                            .forRanges(ROWS, step, (from, to, scratch) -> writer.write(from, to - from, written, from));
                    try (Column column = writer.finish()) {
                        column.read(0, ROWS, read, 0);
                    }
                }
                assertArrayEquals(written.valid(), read.valid());
            }
        }
    }
}
