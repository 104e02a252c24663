package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Options;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EveryTypeTest extends FileTest {
    private static final Path EVERY_TYPE = LAYOUTS.resolve("every-type.arrow");
    private static final List<String> TABLE = List.of(
            "null|true|199|18446744073709551615|1.5|12345678.5|1.50|1969-12-31|09:05:00|1970-01-01T00:59:59.999+01:00|PT1M30S|Île|0x00ff"
                    + "|longer than twelve bytes|[1, null]|[1, null]|[1, null]|[1, null]|[1, 2]|[{key: k, value: 1}]|{x: 1, x: a}|1|1|r|x|[null, y]|1",
            "null|".repeat(20) + "{x: 2, x: b}|b|b|r|null|null|null",
            "null|false|0|0|-2.0|1.0E-9|-0.01|2024-02-29|23:59:59.005|2024-07-03T11:46:40+02:00|PT0S||0x"
                    + "|short|[]|[]|[]|[]|[3, 4]|[]|{x: 3, x: null}|null|null|null|y|[x]|3");

    @ParameterizedTest
    @EnumSource(Compression.class)
    void valuesAndMetadataSurviveWriting(Compression compression) throws IOException {
        assertThat(rows(EVERY_TYPE)).isEqualTo(TABLE);
        assertThat(rows(LAYOUTS.resolve("every-type-lz4.arrows"))).isEqualTo(TABLE);
        for (String name : List.of("out.arrow", "out.arrows")) {
            Path out = copy(EVERY_TYPE, name, options.withCompression(compression));
            assertThat(rows(out)).isEqualTo(TABLE);
            assertThat(schema(out)).isEqualTo(schema(EVERY_TYPE));
            assertThat(schema(out).getCustomMetadata()).containsExactly(Map.entry("origin", "test"));
            assertThat(schema(out).findField("extension").getMetadata())
                    .containsEntry("ARROW:extension:name", "example.tag");
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 1000000000", "false, 1000000000", "true, 2000", "false, 2000"})
    void everyColumnPassesThroughAPlan(boolean readTwice, long memoryLimit) throws IOException {
        Path out = folder.resolve("out.arrow");
        WindowPlan plan = Mullion.sql("row_number() OVER () AS n");
        Options limited = Options.defaults().withMemoryLimit(memoryLimit);
        try (ArrowReader table = ArrowFiles.open(EVERY_TYPE, allocator);
                ArrowReader result = readTwice
                        ? plan.apply(ArrowFiles.source(EVERY_TYPE, allocator), allocator, limited)
                        : plan.apply(table, allocator, limited)) {
            ArrowFiles.write(result, out, allocator);
        }
        assertThat(rows(out)).containsExactly(TABLE.get(0) + "|1", TABLE.get(1) + "|2", TABLE.get(2) + "|3");
        assertThat(schema(out).getFields())
                .startsWith(schema(EVERY_TYPE).getFields().toArray(Field[]::new));
        assertThat(schema(out).getCustomMetadata()).containsEntry("origin", "test");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.arrow", "out.arrows"})
    void aTableOfNoBatchesKeepsItsSchema(String name) throws IOException {
        Path out = copy(LAYOUTS.resolve("no-batches.arrows"), name, options);
        assertThat(rows(out)).isEmpty();
        assertThat(schema(out)).isEqualTo(schema(EVERY_TYPE));
    }

    @Test
    void columnsOfOneNameAndRowsOfNoColumnsAreKept() throws IOException {
        WindowPlan plan = Mullion.sql("row_number() OVER () AS n");
        for (Map.Entry<String, List<String>> table : Map.of(
                        "twin-columns.arrow", List.of("1|a|1", "2|b|2"), "no-columns.arrow", List.of("1", "2"))
                .entrySet()) {
            Path out = copy(LAYOUTS.resolve(table.getKey()), "out.arrow", options);
            assertThat(rows(plan.apply(ArrowFiles.source(out, allocator), allocator)))
                    .isEqualTo(table.getValue());
        }
    }

    @Test
    void readsUnionsAndStreamsFromBeforeArrow1() throws IOException {
        assertThat(rows(copy(LAYOUTS.resolve("legacy-unions.arrows"), "out.arrow", options)))
                .containsExactly("1|1", "b|b", "null|null");
    }

    @Test
    void viewsAreWrittenWithoutStrayBytes() throws IOException {
        Path out = folder.resolve("views.arrows");
        try (ArrowReader table = ArrowFiles.open(PRODUCERS.resolve("polars-stream.arrows"), allocator);
                ArrowReader dirty = new ChangedReader(table, allocator, root -> {
                    ArrowBuf views = root.getVector("region").getDataBuffer();
                    views.setByte(15, 0x55);
                    views.setLong(6 * 16, 0x5555555555555555L);
                })) {
            ArrowFiles.write(dirty, out, allocator);
        }
        try (ArrowReader written = new ArrowStreamReader(FileChannel.open(out), allocator)) {
            written.loadNextBatch();
            FieldVector region = written.getVectorSchemaRoot().getVector("region");
            assertThat(region.getObject(0)).hasToString("North");
            assertThat(region.getDataBuffer().getByte(15)).as("padding").isZero();
            assertThat(region.getDataBuffer().getLong(6 * 16))
                    .as("the null's view")
                    .isZero();
        }
    }

    @Test
    void aKeptColumnDoesNotHoldTheRestOfItsBatch() throws IOException {
        String wide = IntStream.range(0, 1000)
                .mapToObj(i -> i + "," + "x".repeat(1000) + "\n")
                .collect(Collectors.joining("", "n,text\n", ""));
        Path file = copy(file("wide.csv", wide), "wide.arrow", options);
        try (BigIntVector kept = new BigIntVector("n", allocator)) {
            try (ArrowReader table = ArrowFiles.open(file, allocator)) {
                table.loadNextBatch();
                table.getVectorSchemaRoot()
                        .getVector("n")
                        .makeTransferPair(kept)
                        .transfer();
            }
            assertThat(kept.get(999)).isEqualTo(999);
            assertThat(allocator.getAllocatedMemory()).isLessThan(10_000);
        }
    }
}
