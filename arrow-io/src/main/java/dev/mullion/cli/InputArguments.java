package dev.mullion.cli;

import dev.mullion.WindowPlan;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The input and how to read it. */
final class InputArguments {
    static final Path STANDARD_STREAM = Path.of("-");

    @Parameters(
            index = "0",
            paramLabel = "INPUT",
            description = "An Arrow file, an Arrow stream or CSV; - is standard input.")
    Path path = STANDARD_STREAM;

    @Mixin
    CsvArguments csv = new CsvArguments();

    FileOptions options(Console console, WindowPlan plan) {
        return csv.applyTo(FileOptions.defaults()).withPlan(plan).withWarnings(console::warn);
    }

    boolean canBeReadTwice() {
        return !path.equals(STANDARD_STREAM) && Files.isRegularFile(path);
    }

    ArrowReader open(Console console, BufferAllocator allocator, FileOptions options) throws IOException {
        return path.equals(STANDARD_STREAM)
                ? ArrowFiles.open(console.in(), allocator, options)
                : ArrowFiles.open(path, allocator, options);
    }
}
