package dev.mullion.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.Progress.Phase;
import dev.mullion.model.TableSource;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryLimitTest {
    private static final int MEGABYTE = 1 << 20;
    private static final WindowPlan RUNNING_SUM = Mullion.sql("sum(x) OVER (PARTITION BY g ORDER BY t) AS r");

    @AutoClose
    private final BufferAllocator allocator = new RootAllocator();

    private static TestTable events(int rows, IntFunction<Object> partition) {
        return Tables.empty()
                .withColumn("g", "int32", values(rows, partition))
                .withColumn("t", "int64", values(rows, row -> row * 7919L % rows))
                .withColumn("x", "float64", values(rows, row -> row / 3.0));
    }

    private static List<Object> values(int rows, IntFunction<Object> ofRow) {
        return IntStream.range(0, rows).mapToObj(ofRow).toList();
    }

    private TableSource file(TestTable table, int... batchRows) {
        byte[] bytes = table.toStream(batchRows);
        return new TableSource() {
            @Override
            public ArrowReader open() {
                return new ArrowStreamReader(new ByteArrayInputStream(bytes), allocator);
            }

            @Override
            public OptionalLong size() {
                return OptionalLong.of(bytes.length);
            }
        };
    }

    private TestTable run(WindowPlan plan, TableSource source, Options options) throws IOException {
        try (ArrowReader result = plan.apply(source, allocator, options)) {
            return Tables.read(result);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "QUALIFY rank() OVER (PARTITION BY t % 50 ORDER BY x) > 9 ORDER BY r"})
    void theAllocatorsLimitIsTheDefault(String clauses) throws IOException {
        TestTable table = events(100_000, row -> row % 100);
        WindowPlan plan = Mullion.sql("SELECT *, sum(x) OVER (PARTITION BY g ORDER BY t) AS r FROM input " + clauses);
        allocator.setLimit(MEGABYTE);
        try (ArrowReader stream = table.reader(allocator, 2000);
                ArrowReader result = plan.apply(stream, allocator)) {
            assertThat(Tables.read(result)).isEqualTo(table.apply(plan));
        }
    }

    @Test
    void columnsThatOnlyPassThroughAFileCostNeitherMemoryNorDisk(@TempDir Path directory) throws IOException {
        int rows = 4000;
        TestTable wide =
                events(rows, row -> row % 10).withColumn("text", "utf8", values(rows, row -> "w".repeat(1000)));
        allocator.setLimit(MEGABYTE);
        Options noDisk = Options.defaults().withTempDirectory(directory.resolve("missing"));
        assertThat(run(RUNNING_SUM, file(wide, 100), noDisk)).isEqualTo(wide.apply(RUNNING_SUM));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(big) OVER (PARTITION BY g ORDER BY x) AS r FROM input",
                "SELECT big + 1 AS r FROM input",
                "SELECT sum(big) OVER (PARTITION BY g ORDER BY x) AS r FROM input WHERE t > 30"
            })
    void anErrorNamesTheSameRowAsInMemory(String sql) {
        TestTable table = events(300, row -> row % 20)
                .withColumn("big", "int64", values(300, row -> row == 293 ? Long.MAX_VALUE : 1L));
        Throwable inMemory = catchThrowable(() -> table.sql(sql));
        assertThat(inMemory).hasMessageContaining(", row ");
        assertThatThrownBy(() -> run(Mullion.sql(sql), file(table, 25), Job.limit(2000)))
                .isInstanceOf(DataException.class)
                .hasMessage(inMemory.getMessage());
    }

    @ParameterizedTest
    @ValueSource(longs = {2000, MEGABYTE})
    void batchesKeepTheirBoundaries(long limit) throws IOException {
        List<Integer> sizes = new ArrayList<>();
        try (ArrowReader result =
                RUNNING_SUM.apply(file(events(300, row -> row % 20), 100, 0, 30), allocator, Job.limit(limit))) {
            while (result.loadNextBatch()) {
                sizes.add(result.getVectorSchemaRoot().getRowCount());
            }
        }
        assertThat(sizes).containsExactly(100, 0, 30, 100, 0, 30, 40);
    }

    @ParameterizedTest
    @ValueSource(longs = {2000, MEGABYTE})
    void progressRisesThroughEachPhaseInTurn(long limit) throws IOException {
        List<Phase> phases = new ArrayList<>();
        Map<Phase, List<Double>> fractions = new EnumMap<>(Phase.class);
        Options options = Job.limit(limit).withProgress((phase, fraction) -> {
            phases.add(phase);
            fractions.computeIfAbsent(phase, key -> new ArrayList<>()).add(fraction);
        });

        run(
                Mullion.sql("SELECT *, rank() OVER (PARTITION BY g ORDER BY t) AS r FROM input ORDER BY x DESC"),
                file(events(300, row -> row % 20), 25),
                options);

        assertThat(phases).isSorted().contains(Phase.values());
        assertThat(fractions.values())
                .allSatisfy(reported -> assertThat(reported)
                        .isSorted()
                        .endsWith(1.0)
                        .anyMatch(fraction -> fraction > 0 && fraction < 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 110, 140})
    void aFileThatChangesBetweenThePassesIsAnError(int rowsLater) {
        Deque<TableSource> versions = new ArrayDeque<>();
        for (int rows : List.of(120, rowsLater)) {
            versions.add(file(events(rows, row -> row % 3).withColumn("other", "int32", values(rows, row -> row)), 20));
        }
        assertThatThrownBy(() -> run(RUNNING_SUM, () -> versions.remove().open(), Options.defaults()))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("the input changed while it was being read");
    }

    @Test
    void temporaryFilesArePrivateAndNamelessUntilTheResultIsClosed(@TempDir Path directory) throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")));
        Options options = Job.limit(2000).withTempDirectory(directory);
        try (ArrowReader result = RUNNING_SUM.apply(file(events(300, row -> row % 20), 25), allocator, options)) {
            result.loadNextBatch();

            assertThat(directory).isEmptyDirectory();
            assertThat(openFilesIn(directory))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .isEqualTo("rw-------"));
        }
        assertThat(openFilesIn(directory)).isEmpty();
    }

    private static List<Path> openFilesIn(Path directory) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                if (Files.isRegularFile(descriptor)
                        && Files.readSymbolicLink(descriptor).startsWith(directory.toRealPath())) {
                    found.add(descriptor);
                }
            }
        }
        return found;
    }
}
