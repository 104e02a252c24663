package dev.mullion.cli;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileFormat;
import dev.mullion.io.FileOptions;
import dev.mullion.io.ParquetCompression;
import dev.mullion.io.keys.DictionaryRun;
import dev.mullion.model.Options;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Compute a request, and write the result or print its first rows.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class RunCommand implements Callable<Integer> {
    private final Console console;
    private final Consumer<StreamJob.Step> steps;

    @ArgGroup(multiplicity = "1")
    RequestArguments request = new RequestArguments();

    @Mixin
    ParameterArguments parameters = new ParameterArguments();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUTPUT",
            description =
                    "A name ending in .parquet, .arrow, .arrows, .csv, .tsv, .json or .jsonl; - is standard output.")
    @Nullable
    Path output;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "The output's format, named as its extension (default: by its name, and arrows for -)."
                    + " Without -o, the result goes to standard output.")
    @Nullable
    FileFormat format;

    @Option(
            names = "--compression",
            paramLabel = "CODEC",
            description = "none, lz4 or zstd, and for Parquet also snappy or gzip (default: snappy for Parquet,"
                    + " and otherwise none).")
    @Nullable
    ParquetCompression compression;

    @Option(
            names = "--escape-formulas",
            description = "In CSV output, keep a spreadsheet from running text as a formula.")
    boolean escapeFormulas;

    @Mixin
    StreamArguments stream = new StreamArguments();

    @Mixin
    ResourceArguments resources = new ResourceArguments();

    @Mixin
    RowsArgument rows = new RowsArgument();

    @Mixin
    InputArguments input = new InputArguments();

    RunCommand(Console console, Consumer<StreamJob.Step> steps) {
        this.steps = steps;
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        if (!stream.finish) {
            input.require();
        }
        WindowPlan plan = request.plan(parameters.values());
        Options options = resources.options();
        FileOptions files = input.options(console, plan)
                .withTempDirectory(options.tempDirectory())
                .withEscapeFormulas(escapeFormulas)
                .withThreads(options.threads());
        files = format == null ? files : files.withFormat(format);
        files = compression == null ? files : files.withParquetCompression(compression);
        files = output == null ? files : files.withOutput(output);
        int previewRows = rows.limit();
        if (stream.areGiven()) {
            try (BufferAllocator allocator = Mullion.newAllocator();
                    StreamJob job = new StreamJob(this, console, plan, files, allocator)) {
                job.run(options, steps);
            }
            return 0;
        }
        String preview = "";
        try (ProgressBar bar = ProgressBar.start(console);
                BufferAllocator allocator = Mullion.newAllocator();
                ArrowReader pipe = input.canBeReadTwice() ? null : input.open(console, allocator, files);
                ArrowReader result = pipe == null
                        ? DictionaryRun.apply(
                                plan,
                                warned(plan, input.source(allocator, files)),
                                allocator,
                                options.withProgress(bar))
                        : plan.apply(warned(plan, pipe), allocator, options.withProgress(bar))) {
            if (output == null && format == null) {
                preview = Preview.of(result, previewRows);
            } else if (output == null || output.equals(InputArguments.STANDARD_STREAM)) {
                ArrowFiles.write(result, console.out(), allocator, files);
            } else {
                ArrowFiles.write(result, output, allocator, files);
            }
        }
        console.print(preview);
        return 0;
    }

    /** Prints the plan's warnings before a long run starts, and returns the table. */
    private ArrowReader warned(WindowPlan plan, ArrowReader table) throws IOException {
        plan.warnings(table.getVectorSchemaRoot().getSchema(), table).forEach(console::warn);
        return table;
    }

    private TableSource warned(WindowPlan plan, TableSource source) throws IOException {
        try (ArrowReader table = source.open()) {
            warned(plan, table);
        }
        return source;
    }
}
