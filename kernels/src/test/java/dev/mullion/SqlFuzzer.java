package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * A Jazzer target. The SQL parser and binder may throw nothing but {@link RequestException}, and a request that they
 * accept nothing but {@link DataException} when it runs. The build does not run it; {@code src/test/fuzz/run} does.
 */
public final class SqlFuzzer {
    private static final List<String> COLUMNS = List.of(
            "id int32",
            "g utf8",
            "k int64",
            "d date32",
            "ts timestamp[ms]",
            "x float32",
            "y float64",
            "q uint64",
            "m decimal128(12, 2)",
            "s dictionary<utf8_view>",
            "b bool",
            "t time[us]",
            "z timestamp[ns, Europe/Oslo]",
            "e duration[s]",
            "u u4",
            "l list<int32>",
            "n null",
            "h binary",
            "ww int8",
            "WW decimal128(38, 9)");

    private static final BufferAllocator ALLOCATOR = new RootAllocator();
    private static final ArrowReader INPUT = table().reader(ALLOCATOR);
    private static final VectorSchemaRoot ROOT = firstBatch();

    private SqlFuzzer() {}

    /** Loads and instruments the engine's classes, which would otherwise count against the first input's time limit. */
    public static void fuzzerInitialize() {
        fuzzerTestOneInput(
                "sum(x + 1) OVER (PARTITION BY g ORDER BY k) AS r ORDER BY r".getBytes(StandardCharsets.UTF_8));
    }

    public static void fuzzerTestOneInput(byte[] input) {
        WindowPlan plan;
        try {
            plan = Mullion.sql(new String(input, StandardCharsets.UTF_8));
            plan.explain(ROOT.getSchema(), INPUT);
        } catch (RequestException refused) {
            return;
        }
        try (BufferAllocator allocator = ALLOCATOR.newChildAllocator("run", 0, Long.MAX_VALUE)) {
            plan.apply(ROOT, INPUT, allocator, Options.defaults().withThreads(1))
                    .close();
        } catch (DataException refused) {
            assertThat(refused).as("a leak").hasNoSuppressedExceptions();
        }
    }

    private static TestTable table() {
        RandomColumns random = new RandomColumns(new Random(1), RandomColumns.Spread.EXTREME, 9);
        TestTable table = Tables.empty();
        for (String column : COLUMNS) {
            String[] parts = column.split(" ", 2);
            table = table.with(random.column(TypeText.parse(parts[0], parts[1], 0), 12, 0.15));
        }
        return table;
    }

    private static VectorSchemaRoot firstBatch() {
        try {
            INPUT.loadNextBatch();
            return INPUT.getVectorSchemaRoot();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
