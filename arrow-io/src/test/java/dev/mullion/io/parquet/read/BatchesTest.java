package dev.mullion.io.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.io.ipc.Projection;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchesTest extends ReadingTest {
    private static final Projection NONE = new Projection(Set.of());

    @Test
    void everyProjectionHasTheSameBatches() throws IOException {
        Path file = write(
                "required int32 a; required int32 b;",
                140_000,
                (row, i) -> row.append("a", i).append("b", -i),
                settings -> settings.withRowGroupRowCountLimit(100_000));
        assertThat(table(file).rowGroupSizes()).containsExactly(100_000, 40_000);
        for (Projection projection : List.of(Projection.ALL, new Projection(Set.of(1)), NONE)) {
            assertThat(sizes(file, projection)).containsExactly(50_000, 50_000, 40_000);
        }
        assertThat(rows(open(file, new Projection(Set.of(1)), group -> group == 1, 2)))
                .isEqualTo(
                        IntStream.range(100_000, 140_000).mapToObj(i -> "-" + i).toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void longTextFromASmallDictionaryComesInSmallBatches(boolean isSizeStated) throws IOException {
        Binary text = Binary.fromString("x".repeat(100_000));
        Path file = write(
                "required binary v (STRING);",
                2000,
                (row, i) -> row.add(0, text),
                settings -> settings.withSizeStatisticsEnabled(isSizeStated)
                        .withRowGroupSize(1L << 30)
                        .withPageSize(1 << 30));
        assertThat(sizes(file, Projection.ALL)).isEqualTo(sizes(file, NONE)).allMatch(rows -> rows < 200);
        assertThat(allocator.getPeakMemoryAllocation()).isLessThan(80 << 20);
    }

    @Test
    void aFileWithoutRowsHasNoBatch() throws IOException {
        Path file = write("optional int32 v;", 0, (row, i) -> {});
        assertThat(schema(file).getFields()).hasSize(1);
        assertThat(sizes(file, Projection.ALL)).isEmpty();
        assertThat(rows(table(file).bounds(Projection.ALL, allocator))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void stoppingEarlyFreesWhatWasReadAhead(int threads) throws IOException {
        Path file = write(
                "required int32 a; required int32 b;",
                1000,
                (row, i) -> row.append("a", i).append("b", -i),
                settings -> settings.withRowGroupRowCountLimit(100));
        try (ArrowReader reader = open(file, Projection.ALL, group -> true, threads)) {
            assertThat(reader.loadNextBatch()).isTrue();
            Thread.currentThread().interrupt();
            assertThatThrownBy(reader::loadNextBatch).isInstanceOf(ClosedByInterruptException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(allocator.getAllocatedMemory()).isZero();
    }

    @Test
    void runningOutOfMemoryAnywhereLeaksNothing() throws IOException {
        List<RandomColumn> columns = RandomColumn.table(new Random(1));
        Path file = write(RandomColumn.declare(columns), 100, (row, i) -> RandomColumn.fill(columns, row));
        for (int limit = 0; limit < 20_000; limit += 997) {
            allocator.setLimit(limit);
            assertThatThrownBy(() -> rows(file)).isInstanceOf(OutOfMemoryException.class);
            assertThat(allocator.getAllocatedMemory()).isZero();
        }
    }

    private List<Integer> sizes(Path file, Projection projection) throws IOException {
        try (ArrowReader reader = open(file, projection, group -> true, 2)) {
            List<Integer> sizes = new ArrayList<>();
            while (reader.loadNextBatch()) {
                sizes.add(reader.getVectorSchemaRoot().getRowCount());
            }
            return sizes;
        }
    }
}
