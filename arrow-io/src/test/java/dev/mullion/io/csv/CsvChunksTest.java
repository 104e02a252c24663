package dev.mullion.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.io.ipc.Projection;
import dev.mullion.io.text.Cells;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where a file is cut into chunks, and how many threads take them, changes nothing. */
class CsvChunksTest {
    @TempDir
    Path folder;

    private final BufferAllocator allocator = Mullion.newAllocator(256 << 20);
    private final Random random = new Random(13);
    private final RandomCells cells = new RandomCells(random);

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    private static CsvSettings settings(
            char delimiter, Map<String, String> types, @Nullable WindowPlan plan, int threads) {
        return new CsvSettings(
                delimiter, false, null, 0, types, false, plan, false, UTF_8, threads, null, KnownColumns.NONE);
    }

    @Test
    void anyQuotesAndLineBreaksAreReadAndTheirLinesCounted() throws IOException {
        for (int table = 0; table < 150; table++) {
            char delimiter = cells.pick(",", "\t", "§").charAt(0);
            String padding = delimiter == ',' ? cells.pick("", " ") : "";
            StringBuilder csv = new StringBuilder("a" + delimiter + padding + "\"b\r\nc\"\n");
            List<String> expected = new ArrayList<>();
            for (int row = 0; row < 20; row++) {
                for (int column = 0; column < 2; column++) {
                    String text = "x"
                            + IntStream.range(0, random.nextInt(6))
                                    .mapToObj(
                                            i -> cells.pick("\"", "\"", "\n", "\r", "\r\n", delimiter + "", "©", " y"))
                                    .collect(Collectors.joining());
                    boolean bare = random.nextBoolean()
                            && text.chars().noneMatch(c -> c == delimiter || Dialect.isLineBreak(c));
                    csv.append(bare ? text : '"' + text.replace("\"", "\"\"") + '"');
                    csv.append(column == 0 ? delimiter + padding : cells.pick("\n", "\r\n", "\r", "\n\n"));
                    expected.add(text);
                }
            }
            CsvSettings settings = settings(delimiter, Map.of(), null, 3);
            int chunkBytes = random.nextInt(1, 60);
            assertThat(read(csv.toString(), settings, chunkBytes)).containsExactlyElementsOf(expected);
            String fault = cells.pick("x", "\"x\"y", "x" + delimiter + "y" + delimiter + "z");
            assertThat(read(csv + fault + "\n" + csv + "\"", settings, chunkBytes))
                    .singleElement()
                    .asString()
                    .contains("line " + (csv.toString().lines().count() + 1) + ":");
        }
    }

    @Test
    void typesWarningsAndRefusalsAreThoseOfOneChunk() throws IOException {
        WindowPlan plan = Mullion.sql("SELECT v, rank() OVER (ORDER BY v) AS r");
        for (int table = 0; table < 400; table++) {
            Supplier<String> kind = cells.anyKind();
            Supplier<String> laterKind = table % 5 == 0 ? cells.anyKind() : kind;
            StringBuilder csv = new StringBuilder("v\n");
            for (int row = 0; row < 12; row++) {
                String cell = row < 8 ? kind.get() : laterKind.get();
                String quoted = '"' + (random.nextInt(30) == 0 ? cells.mistyped(cell) + " " : cell) + '"';
                csv.append(random.nextInt(10) == 0 ? cells.pick("", ",", "NA") : quoted)
                        .append('\n');
            }
            assertThat(read(csv.toString(), settings(',', Map.of(), plan, 4), 8))
                    .as(csv.toString())
                    .isEqualTo(read(csv.toString(), settings(',', Map.of(), plan, 1), Chunk.USUAL_BYTES));
        }
    }

    @Test
    void theFirstMisfitInTheFileIsNamed() throws IOException {
        String csv = "a,b\n" + "1,1\n".repeat(500) + "1,300\n" + "300,1\n".repeat(500);
        for (int chunkBytes : new int[] {16, Chunk.USUAL_BYTES}) {
            assertThat(read(csv, settings(',', Map.of("a", "int8", "b", "int8"), null, 4), chunkBytes))
                    .singleElement()
                    .asString()
                    .contains("line 502: column \"b\"");
        }
    }

    @Test
    void everyReadingCutsTheSameBatchesAndTheSchemaReadsNothing() throws IOException {
        Path path = Files.writeString(folder.resolve("in.csv"), "a,b,c,d\n" + "1,text,,NA\n".repeat(150_000));
        CsvTable table;
        try (FileChannel file = FileChannel.open(path)) {
            table = CsvTable.survey(file, "in.csv", settings(',', Map.of(), null, 2), warning -> {});
            try (ArrowReader reader = table.open(file.position(1), Projection.ALL, allocator)) {
                assertThat(reader.getVectorSchemaRoot().getSchema().getFields()).hasSize(4);
                assertThat(file.position()).isEqualTo(1);
            }
        }
        assertThat(table.emptyColumns()).containsExactlyInAnyOrder("c", "d");
        List<Integer> sizes = batchSizes(table, path, Projection.ALL);
        assertThat(sizes).hasSizeGreaterThan(1).isEqualTo(batchSizes(table, path, new Projection(Set.of(0))));
        assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(150_000);
    }

    private List<Integer> batchSizes(CsvTable table, Path path, Projection projection) throws IOException {
        List<Integer> sizes = new ArrayList<>();
        try (ArrowReader reader = table.open(FileChannel.open(path), projection, allocator)) {
            while (reader.loadNextBatch()) {
                sizes.add(reader.getVectorSchemaRoot().getRowCount());
            }
        }
        return sizes;
    }

    /** The warnings and then the cells, or else the refusal. */
    private List<String> read(String csv, CsvSettings settings, int chunkBytes) throws IOException {
        List<String> outcome = new ArrayList<>();
        try (FileChannel file = FileChannel.open(Files.writeString(folder.resolve("in.csv"), csv));
                ArrowReader reader = new CsvTable(file, "in.csv", settings, outcome::add, chunkBytes)
                        .open(file, Projection.ALL, allocator)) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            while (reader.loadNextBatch()) {
                for (int row = 0; row < root.getRowCount(); row++) {
                    for (FieldVector vector : root.getFieldVectors()) {
                        outcome.add(String.valueOf(
                                Cells.of(vector.getField(), vector, reader).text(row)));
                    }
                }
            }
            return outcome;
        } catch (DataException refusal) {
            return List.of(String.valueOf(refusal.getMessage()));
        }
    }
}
