package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Recycled memory is not cleared, so a run must write every byte of its results: null slots, padding and all. Each
 * request runs on memory that is full of one byte and then of another, and its buffers must be the same to their ends.
 */
class DirtyMemoryTest {
    private static final int ROWS = 203;

    static Stream<String> types() {
        return RandomColumns.ALL.stream();
    }

    @ParameterizedTest
    @MethodSource("types")
    void movedValuesShowNothingOld(String type) {
        TestTable table = table(type);
        for (String request : List.of(
                "SELECT lag(a, 2) OVER (PARTITION BY g ORDER BY x), lead(a) OVER (), last_value(a) OVER (PARTITION BY g)",
                "SELECT a WHERE id % 3 = 1",
                "SELECT a ORDER BY x LIMIT 77",
                "SELECT a QUALIFY row_number() OVER (PARTITION BY g ORDER BY x) <= 2")) {
            assertShowsNothingOld(request, table);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(x) OVER w, avg(x) OVER w, stddev(x) OVER w, min(x) OVER w, median(x) OVER w, count(x) OVER w",
                "sum(d) OVER w, avg(d) OVER w, max(d) OVER w, sum(id) OVER w, min(g) OVER w, x - lag(x) OVER w",
                "rank() OVER w, ntile(3) OVER w, cume_dist() OVER w, bool_or(x > 0) OVER w, sum(x) OVER ()",
                "max(a) OVER w, string_agg(a, ',') OVER w, array_agg(a) OVER w, array_agg(x) OVER w",
                "x + 1, x / 2, -d, d * d, x > 0, x IS NULL, g + 1, abs(x), NULL, upper(a), a || a, length(a)",
                "CAST(g AS TINYINT), CAST(g AS SMALLINT), CAST(g AS FLOAT), CAST(g AS DECIMAL(9, 2)), CAST(x AS VARCHAR)",
                "CAST(t AS DATE), date_trunc('month', t), year(t), CASE WHEN x > 0 THEN a END, nullif(id, 7), a LIKE 'a%'"
            })
    void computedValuesShowNothingOld(String items) {
        TestTable table = table("utf8");
        for (String window : List.of(
                "PARTITION BY g ORDER BY x ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING",
                "PARTITION BY g ORDER BY id",
                "ORDER BY id ROWS 1 PRECEDING",
                "PARTITION BY g")) {
            assertShowsNothingOld("SELECT " + items + " WINDOW w AS (" + window + ")", table);
        }
    }

    private static void assertShowsNothingOld(String request, TestTable table) {
        WindowPlan plan = Mullion.sql(request);
        for (Run run : List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(4).withBatches(70, 0, 9))) {
            assertThat(run.withTiles(() -> buffers(plan, table, run, (byte) 0xA5)))
                    .as("%s with %s", request, run)
                    .isNotEmpty()
                    .isEqualTo(run.withTiles(() -> buffers(plan, table, run, (byte) 0x5A)));
        }
    }

    private static List<String> buffers(WindowPlan plan, TestTable table, Run run, byte dirt) {
        List<String> buffers = new ArrayList<>();
        int[] batchRows = run.batchRows().stream().mapToInt(Integer::intValue).toArray();
        try (DirtyAllocator allocator = new DirtyAllocator(dirt);
                BufferAllocator clean = allocator.newChildAllocator("input", 0, Long.MAX_VALUE);
                ArrowReader input = table.reader(clean, batchRows);
                ArrowReader result = plan.apply(input, allocator, run.options())) {
            while (result.loadNextBatch()) {
                result.getVectorSchemaRoot().getFieldVectors().forEach(vector -> describe(vector, buffers));
            }
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        return buffers;
    }

    private static void describe(FieldVector vector, List<String> buffers) {
        buffers.add(vector.getField().toString());
        for (ArrowBuf buffer : vector.getFieldBuffers()) {
            byte[] bytes = new byte[(int) buffer.capacity()];
            buffer.getBytes(0, bytes);
            buffers.add(HexFormat.of().formatHex(bytes));
        }
        vector.getChildrenFromFields().forEach(child -> describe(child, buffers));
    }

    private static TestTable table(String type) {
        RandomColumns random = new RandomColumns(new Random(7), RandomColumns.Spread.PRICES, 30);
        return Tables.empty()
                .with(random.column(TypeText.parse("a", type, 0), ROWS, 0.2))
                .with(random.column(TypeText.parse("x", "float64", 10), ROWS, 0.2))
                .with(random.column(TypeText.parse("d", "decimal128(12, 2)", 20), ROWS, 0.2))
                .with(random.column(TypeText.parse("t", "timestamp[us]", 30), ROWS, 0.2))
                .withColumn("id", "int64", IntStream.range(0, ROWS).boxed().toList())
                .withColumn(
                        "g",
                        "int32",
                        IntStream.range(0, ROWS)
                                .mapToObj(row -> row % 11 == 0 ? null : row % 7)
                                .toList());
    }

    private static final class DirtyAllocator extends RootAllocator {
        private final byte dirt;

        DirtyAllocator(byte dirt) {
            this.dirt = dirt;
        }

        @Override
        public ArrowBuf buffer(long size) {
            ArrowBuf buffer = super.buffer(size);
            MemoryUtil.setMemory(buffer.memoryAddress(), buffer.capacity(), dirt);
            return buffer;
        }
    }
}
