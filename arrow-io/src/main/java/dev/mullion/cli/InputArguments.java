package dev.mullion.cli;

import dev.mullion.WindowPlan;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileOptions;
import dev.mullion.io.folder.InputFiles;
import dev.mullion.model.RequestException;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The input and how to read it. */
final class InputArguments {
    static final Path STANDARD_STREAM = Path.of("-");

    @Parameters(
            arity = "0..*",
            paramLabel = "INPUT",
            description = "Parquet, Arrow, CSV or JSON: files, folders or quoted globs, which are read as one table;"
                    + " - is standard input.")
    List<Path> paths = new ArrayList<>();

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    @Mixin
    CsvArguments csv = new CsvArguments();

    /** Only the end of a stream needs no input. */
    void require() {
        if (paths.isEmpty()) {
            throw new ParameterException(
                    Objects.requireNonNull(command).commandLine(), "Missing required parameter: 'INPUT'");
        }
    }

    FileOptions options(Console console, WindowPlan plan) {
        return csv.applyTo(FileOptions.defaults()).withPlan(plan).withWarnings(console::warn);
    }

    boolean canBeReadTwice() {
        Path first = paths.get(0);
        return paths.size() > 1
                || (!first.equals(STANDARD_STREAM) && (Files.isRegularFile(first) || InputFiles.standsForMany(first)));
    }

    TableSource source(BufferAllocator allocator, FileOptions options) throws IOException {
        if (paths.contains(STANDARD_STREAM)) {
            throw new RequestException("standard input cannot be one of several inputs");
        }
        return ArrowFiles.source(paths, allocator, options);
    }

    ArrowReader open(Console console, BufferAllocator allocator, FileOptions options) throws IOException {
        if (paths.size() > 1) {
            return source(allocator, options).open();
        }
        return paths.get(0).equals(STANDARD_STREAM)
                ? ArrowFiles.open(console.in(), allocator, options)
                : ArrowFiles.open(paths.get(0), allocator, options);
    }
}
