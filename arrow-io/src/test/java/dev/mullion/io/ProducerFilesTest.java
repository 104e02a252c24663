package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProducerFilesTest extends FileTest {
    private static final List<String> TABLE = """
            North|2024-03-01|10.5|3
            South|2024-03-01|20.0|5
            North|2024-03-02|7.25|1
            South|2024-03-03|null|2
            Île-de-France|2024-03-01|99.75|7
            North|2024-03-02|12.0|4
            null|2024-03-02|5.5|1
            South|2024-03-04|20.0|6
            West|2024-03-05|-3.25|2
            North|2024-03-06|30.0|8
            West|2024-03-03|0.0|0
            South|2024-03-08|15.5|5
            """.lines().toList();

    static List<Path> readable() throws IOException {
        try (Stream<Path> files = Files.list(PRODUCERS)) {
            return files.filter(path -> !path.toString().matches(".*(\\.py|v1\\.feather)"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("readable")
    void givesTheSameTableFromAPathAndAPipe(Path path) throws IOException {
        assertThat(rows(path)).isEqualTo(TABLE);
        assertThat(piped(Files.readAllBytes(path))).isEqualTo(TABLE);
        assertThat(warnings).isEmpty();
        assertThat(filesInFolder()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("readable")
    void givesTheSameAnswer(Path path) throws IOException {
        WindowPlan plan = Mullion.sql("sum(qty) OVER (PARTITION BY region ORDER BY day) AS total");
        int[] totals = {3, 5, 8, 7, 7, 8, 1, 13, 2, 16, 0, 18};
        List<String> expected = IntStream.range(0, 12)
                .mapToObj(i -> TABLE.get(i) + "|" + totals[i])
                .toList();
        try (ArrowReader table = ArrowFiles.open(path, allocator)) {
            assertThat(rows(plan.apply(table, allocator))).isEqualTo(expected);
        }
        assertThat(rows(plan.apply(ArrowFiles.source(path, allocator), allocator)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pyarrow-dict-delta.arrow", "pyarrow-dict-replacement.arrows"})
    void dictionariesGrowWhateverThePaddingOfTheirBuffers(String name) throws IOException {
        Path out = folder.resolve("out.arrow");
        try (BufferAllocator padding =
                        new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, bytes -> (bytes + 63) & -64L);
                ArrowReader table = ArrowFiles.open(PRODUCERS.resolve(name), padding)) {
            ArrowFiles.write(table, out, padding);
        }
        assertThat(rows(out)).isEqualTo(TABLE);
    }

    @ParameterizedTest
    @MethodSource("readable")
    void isWrittenInEveryFormat(Path path) throws IOException {
        for (Compression compression : Compression.values()) {
            assertThat(rows(copy(path, "out.arrow", options.withCompression(compression))))
                    .isEqualTo(TABLE);
            assertThat(rows(copy(path, "out.arrows", options.withCompression(compression))))
                    .isEqualTo(TABLE);
        }
        for (ParquetCompression compression : ParquetCompression.values()) {
            assertThat(rows(copy(path, "out.parquet", options.withParquetCompression(compression))))
                    .isEqualTo(TABLE);
        }
        assertThat(rows(copy(path, "out.json", options))).isEqualTo(TABLE);
        assertThat(copy(path, "out.csv", options)).hasSameBinaryContentAs(PRODUCERS.resolve("polars.csv"));
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("readable")
    void isWrittenAsArrowJavaReadsIt(Path path) throws IOException {
        assertThat(rows(new ArrowFileReader(FileChannel.open(copy(path, "out.feather", options)), allocator)))
                .isEqualTo(TABLE);
        assertThat(rows(new ArrowStreamReader(FileChannel.open(copy(path, "out.arrows", options)), allocator)))
                .isEqualTo(TABLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pyarrow-linked-lz4.arrow", "polars-linked-lz4.arrow"})
    void readsLinkedLz4Blocks(String name) throws IOException {
        assertThat(rows(LAYOUTS.resolve(name)))
                .isEqualTo(IntStream.range(0, 50_000)
                        .mapToObj(i -> String.valueOf(i % 251))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "producers/pyarrow-feather-v1.feather, Feather v1 cannot be read, f.read_table",
        "layouts/int128.arrow, 'column \"big\": 128-bit integers', pl.Decimal"
    })
    void namesWhatItCannotReadAndHowToConvertIt(String name, String what, String conversion) {
        assertThatThrownBy(() -> rows(PRODUCERS.resolveSibling(name)))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll(what, conversion);
    }
}
