package dev.mullion.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.model.Options;
import dev.mullion.model.TableSource;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many small batches cost what their rows do, and the result still has their boundaries. */
class SmallBatchesTest {
    private static final int MEGABYTE = 1 << 20;
    private static final String WINDOW = "sum(n) OVER (PARTITION BY g ORDER BY n) AS r";

    private static TestTable table(int rows) {
        return Tables.empty()
                .withColumn("n", "int32", IntStream.range(0, rows).boxed().toList())
                .withColumn(
                        "g",
                        "int32",
                        IntStream.range(0, rows).mapToObj(row -> row * 31 % 50).toList())
                .withColumn(
                        "note",
                        "utf8",
                        IntStream.range(0, rows).mapToObj(row -> "note " + row).toList());
    }

    private static List<TestTable> batches(ArrowReader reader) throws IOException {
        List<TestTable> batches = new ArrayList<>();
        while (reader.loadNextBatch()) {
            batches.add(Tables.read(reader.getVectorSchemaRoot(), reader));
        }
        return batches;
    }

    private static List<TestTable> run(
            String sql, byte[] stream, Job.Input input, Options options, AllocationListener listener)
            throws IOException {
        try (BufferAllocator allocator = new RootAllocator(listener, Long.MAX_VALUE)) {
            TableSource source = () -> new ArrowStreamReader(new ByteArrayInputStream(stream), allocator);
            try (ArrowReader reader = source.open();
                    ArrowReader result = input == Job.Input.FILE
                            ? Mullion.sql(sql).apply(source, allocator, options)
                            : Mullion.sql(sql).apply(reader, allocator, options)) {
                return batches(result);
            }
        }
    }

    /** The reference has no limit, and too few batches to be coalesced. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT *, %s FROM input",
                "SELECT count(*) OVER () AS r FROM input",
                "SELECT *, %s FROM input WHERE n %% 7 < 3 QUALIFY r %% 3 > 0",
                "SELECT *, %s FROM input WHERE n < 0",
                "SELECT *, %s FROM input WHERE g > 9 ORDER BY g DESC LIMIT 300 OFFSET 41",
                "SELECT *, %s FROM input LIMIT 0",
                "SELECT * FROM (SELECT *, %s FROM input ORDER BY g LIMIT 500 OFFSET 3) WHERE n %% 2 = 0"
            })
    void coalescingChangesNoBatchOfTheResult(String request) throws IOException {
        String sql = request.formatted(WINDOW);
        Random random = new Random(sql.hashCode());
        byte[] stream = table(900)
                .toStream(IntStream.range(0, 80)
                        .map(i -> i == 12 ? 300 : random.nextInt(7))
                        .toArray());
        List<TestTable> expected = run(sql, stream, Job.Input.STREAM, Options.defaults(), AllocationListener.NOOP);
        for (Job.Input input : Job.Input.values()) {
            for (long limit : new long[] {20_000, 200_000}) {
                assertThat(run(sql, stream, input, Job.limit(limit), AllocationListener.NOOP))
                        .as("%s under %d", input, limit)
                        .isEqualTo(expected);
            }
        }
    }

    /** Each live allocation stands for some hundred bytes of heap that no allocator counts. */
    private static final class LiveAllocations implements AllocationListener {
        private int live;
        private int most;

        @Override
        public synchronized void onAllocation(long size) {
            most = Math.max(most, ++live);
        }

        @Override
        public synchronized void onRelease(long size) {
            live--;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {MEGABYTE / 2, 16 * MEGABYTE, Long.MAX_VALUE})
    void buffersDoNotGrowWithTheNumberOfBatches(long limit) throws IOException {
        LiveAllocations allocations = new LiveAllocations();
        List<TestTable> result = run(
                "SELECT *, " + WINDOW + " FROM input ORDER BY g",
                table(20_000).toStream(2),
                Job.Input.STREAM,
                Job.limit(limit),
                allocations);
        assertThat(result).hasSize(10_000).allMatch(batch -> batch.rowCount() == 2);
        assertThat(allocations.most).isLessThan(2_000);
    }

    @Test
    void sortingAWideTableHoldsFewBuffersForEachColumn() throws IOException {
        int columns = 200;
        TestTable table = table(2000);
        for (int column = 0; column < columns; column++) {
            table = table.withColumn("c" + column, "int64", table.values("n"));
        }
        LiveAllocations allocations = new LiveAllocations();
        List<TestTable> result = run(
                "SELECT * FROM input ORDER BY g",
                table.toStream(100),
                Job.Input.STREAM,
                Job.limit(MEGABYTE),
                allocations);
        assertThat(result.stream()
                        .flatMap(batch -> batch.values("c199").stream())
                        .toList())
                .isEqualTo(table.sql("SELECT c199 FROM input ORDER BY g").values("c199"));
        assertThat(allocations.most).isLessThan(30 * columns);
    }

    @Test
    void sizesOfEveryLengthAreReadBack() {
        List<Integer> written = List.of(0, 1, 127, 128, 0, 16_383, 16_384, 65_536, 1 << 28, Integer.MAX_VALUE, 2);
        BatchSizes sizes = new BatchSizes();
        written.forEach(sizes::add);
        PrimitiveIterator.OfInt read = sizes.iterator();
        assertThat(read).toIterable().containsExactlyElementsOf(written);
    }
}
