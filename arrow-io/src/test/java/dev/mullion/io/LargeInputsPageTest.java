package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java example of docs/large-inputs.md is the code below. */
class LargeInputsPageTest {
    @Test
    void theExampleWritesItsResult(@TempDir Path scratch) throws IOException {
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
