package dev.mullion.cli;

import dev.mullion.WindowPlan;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.engine.runtime.RowOrigins;
import dev.mullion.engine.stream.StreamRun;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileOptions;
import dev.mullion.io.csv.KnownColumns;
import dev.mullion.io.folder.Conformance;
import dev.mullion.io.staging.StagedFile;
import dev.mullion.io.stream.ArrivingBytes;
import dev.mullion.io.stream.FileAccess;
import dev.mullion.model.TableSource;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The input of a {@link StreamJob}: read with the stream's columns, and refused if the state has had it before. */
final class StreamSource implements AutoCloseable {
    private final InputArguments input;
    private final StreamArguments flags;
    private final Console console;
    private final FileOptions options;
    private final BufferAllocator allocator;
    private final boolean isPipe;
    private final List<Path> files;
    private final Map<Integer, Field> emptyColumns = new LinkedHashMap<>();
    private RowOrigins origins = row -> new RowOrigins.Origin(null, row);
    private KnownColumns known = KnownColumns.ofFirstRows(KnownColumns.NONE.schema());
    private @Nullable InputHistory history;
    private @Nullable InputStream pipe;
    private @Nullable ArrowReader reader;
    private boolean hasSeenRows;

    StreamSource(
            InputArguments input,
            StreamArguments flags,
            Console console,
            FileOptions options,
            BufferAllocator allocator)
            throws IOException {
        this.input = input;
        this.flags = flags;
        this.console = console;
        this.options = options;
        this.allocator = allocator;
        List<Path> paths = input.paths;
        boolean hasStandardInput = paths.contains(InputArguments.STANDARD_STREAM);
        isPipe = paths.size() == 1 && (hasStandardInput || StagedFile.isPipeOrDevice(paths.get(0)));
        files = isPipe || hasStandardInput ? List.of() : FileAccess.get().filesOf(paths, options);
    }

    boolean isPipe() {
        return isPipe;
    }

    List<Path> files() {
        return files;
    }

    RowOrigins origins() {
        return origins;
    }

    /** The rows as their format gives them. */
    ArrowReader open(@Nullable StreamRun resumed) throws IOException {
        if (flags.state != null) {
            history = new InputHistory(flags.state, resumed == null ? Map.of() : resumed.notes());
            known = resumed == null ? known : KnownColumns.ofState(resumed.inputSchema(), flags.state);
        }
        FileOptions typed = FileAccess.get().withKnown(options, known);
        reader = input.paths.isEmpty() ? noRows() : isPipe ? openPipe(typed) : openFiles(typed);
        return reader;
    }

    private ArrowReader noRows() throws IOException {
        Schema schema = known.isEmpty()
                ? StateFile.read(Objects.requireNonNull(flags.state), allocator).schema()
                : known.schema();
        return new TableReader(allocator, schema, Table.NO_DICTIONARIES, new TableReader.Source() {
            @Override
            public @Nullable Table next() {
                return null;
            }

            @Override
            public void close() {}
        });
    }

    private ArrowReader openPipe(FileOptions typed) throws IOException {
        Path path = input.paths.get(0);
        pipe = path.equals(InputArguments.STANDARD_STREAM) ? console.in() : new FileInputStream(path.toFile());
        InputStream bytes = history == null ? pipe : history.watching(new ArrivingBytes(pipe));
        return flags.asTheyArrive
                ? FileAccess.get().openArriving(bytes, name(), allocator, typed)
                : ArrowFiles.open(bytes, allocator, typed);
    }

    private ArrowReader openFiles(FileOptions typed) throws IOException {
        TableSource source = input.source(allocator, typed);
        origins = source instanceof RowOrigins own ? own : origins;
        for (Path file : files) {
            if (history != null && history.repeats(file) && hasRows(file, typed)) {
                throw history.refusal(file.toString());
            }
        }
        return source.open();
    }

    /** Days without rows are all alike. */
    private boolean hasRows(Path file, FileOptions typed) throws IOException {
        FileOptions unfiltered = typed.withPlan(WindowPlan.of()).withWarnings(warning -> {});
        try (ArrowReader table = ArrowFiles.open(file, allocator, unfiltered)) {
            while (table.loadNextBatch()) {
                if (table.getVectorSchemaRoot().getRowCount() > 0) {
                    return true;
                }
            }
            return false;
        }
    }

    private String name() {
        Path first = input.paths.isEmpty() ? InputArguments.STANDARD_STREAM : input.paths.get(0);
        return first.equals(InputArguments.STANDARD_STREAM) || input.paths.size() > 1 ? "input" : first.toString();
    }

    /** The opened rows with exactly the stream's columns. */
    ArrowReader inSchemaOf(StreamRun stream) throws IOException {
        ArrowReader opened = Objects.requireNonNull(reader);
        reader = null;
        reader = Conformance.of(
                opened, name(), known.isEmpty() ? KnownColumns.ofFirstRows(stream.inputSchema()) : known, allocator);
        return reader;
    }

    /** A pipe is known only once it has been read to its end. */
    void checkIsNew(boolean hasRows) {
        if (history != null && history.hasWatchedRepeat() && hasRows) {
            throw history.refusal(name());
        }
    }

    void recordIn(Map<String, String> notes) {
        Objects.requireNonNull(history).storeIn(notes);
    }

    /** Notes which columns have had no value so far, and returns the rows. */
    VectorSchemaRoot seen(VectorSchemaRoot rows) {
        for (int i = 0; !hasSeenRows && i < rows.getFieldVectors().size(); i++) {
            emptyColumns.put(i, rows.getSchema().getFields().get(i));
        }
        hasSeenRows = true;
        emptyColumns.keySet().removeIf(i -> rows.getVector(i).getNullCount() < rows.getRowCount());
        return rows;
    }

    /** For a first run, whose columns without values may have got a type by default. */
    void warnOfEmptyColumns(Set<Integer> read) {
        emptyColumns.forEach((position, field) -> {
            if (field.getType() instanceof ArrowType.Null || (read.contains(position) && KnownColumns.isText(field))) {
                console.warn(
                        "column \"" + field.getName() + "\" has no value, and keeps the type " + TypeNames.of(field)
                                + " in later runs; if that is wrong, start a new state and give the type with --types");
            }
        });
    }

    @Override
    public void close() throws IOException {
        try {
            if (reader != null) {
                reader.close();
            }
        } finally {
            if (pipe != null) {
                pipe.close();
            }
        }
    }
}
