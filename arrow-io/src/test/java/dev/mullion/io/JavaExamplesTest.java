package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java examples of docs/files.md and docs/large-inputs.md are the code below. */
class JavaExamplesTest {
    @Test
    void aPlanRunsFromFileToFile(@TempDir Path scratch) throws IOException {
        List<Path> inputs = List.of(Path.of("../examples/sales.parquet"));
        Path output = scratch.resolve("out.csv");
        // region files.md
        WindowPlan plan = Mullion.sql("sales - lag(sales) OVER (PARTITION BY shop ORDER BY day) AS change");
        FileOptions options = FileOptions.defaults().withPlan(plan).withOutput(output);
        try (BufferAllocator allocator = Mullion.newAllocator();
                ArrowReader result =
                        plan.apply(ArrowFiles.source(inputs, allocator, options), allocator, Options.defaults())) {
            ArrowFiles.write(result, output, allocator, options);
        }
        // endregion
        assertThat(Files.readAllLines(output)).hasSize(13).endsWith("Harbour,2024-03-15,58.5,-2.5");
    }

    @Test
    void aPlanRunsUnderAMemoryLimit(@TempDir Path scratch) throws IOException {
        Path input = Path.of("../examples/sales.arrow");
        Path output = scratch.resolve("out.csv");
        WindowPlan plan = Mullion.sql("delta(sales) OVER (PARTITION BY shop ORDER BY day) AS change");
        try (BufferAllocator allocator = Mullion.newAllocator()) {
            // region large-inputs.md
            Options options = Options.defaults().withMemoryLimit(512L << 20).withTempDirectory(scratch);
            try (ArrowReader result = plan.apply(ArrowFiles.source(input, allocator), allocator, options)) {
                ArrowFiles.write(result, output, allocator);
            }
            // endregion
        }
        assertThat(Files.readAllLines(output)).hasSize(13).endsWith("Harbour,2024-03-15,58.5,-2.5");
    }
}
