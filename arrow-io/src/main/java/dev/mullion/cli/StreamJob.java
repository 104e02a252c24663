package dev.mullion.cli;

import dev.mullion.WindowPlan;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.plan.PlanAccess;
import dev.mullion.engine.stream.StreamRun;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileFormat;
import dev.mullion.io.FileOptions;
import dev.mullion.io.staging.StagedFile;
import dev.mullion.io.stream.FileAccess;
import dev.mullion.io.stream.Pieces;
import dev.mullion.io.stream.PushedTable;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A run with {@code --state} or {@code --stream}. Its files are renamed into place only when all are written, and the
 * state last, so a run that is killed has either left the old state or done everything.
 */
final class StreamJob implements AutoCloseable {
    /** What a run with a state has just done. */
    enum Step {
        OUTPUT_WRITTEN,
        STATE_WRITTEN,
        LATE_ROWS_IN_PLACE,
        OUTPUT_IN_PLACE,
        STATE_IN_PLACE
    }

    private final RunCommand command;
    private final StreamArguments flags;
    private final Console console;
    private final WindowPlan plan;
    private final FileOptions files;
    private final BufferAllocator allocator;
    private final @Nullable Path output;
    private final boolean isPreview;

    /** What the run holds, the latest first. */
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private @Nullable PushedTable lateRows;

    StreamJob(RunCommand command, Console console, WindowPlan plan, FileOptions files, BufferAllocator allocator) {
        this.command = command;
        this.console = console;
        this.plan = plan;
        this.files = files;
        this.allocator = allocator;
        flags = command.stream;
        output = InputArguments.STANDARD_STREAM.equals(command.output) ? null : command.output;
        isPreview = command.output == null && command.format == null;
    }

    void run(Options given, Consumer<Step> done) throws IOException {
        Options strict = flags.lateRows == null ? given : given.withLateRows(this::setAside);
        Options options = flags.withLateness(strict);
        Path state = flags.state;
        StreamSource source = hold(new StreamSource(command.input, flags, console, files, allocator));
        checkApart(source.files());
        if (isPreview && flags.asTheyArrive && source.isPipe()) {
            console.warn("without an output, rows are printed only when the input ends; to see each at once, add"
                    + " --format csv");
        }
        if (state != null && !isPreview) {
            hold(StateFile.lock(state));
        }
        StreamRun resumed = state == null ? null : StateFile.resume(state, plan, allocator, options);
        ArrowReader rows = source.open(resumed);
        StreamRun unfed =
                resumed != null ? resumed : start(rows.getVectorSchemaRoot().getSchema(), rows, strict);
        plan.warnings(unfed.inputSchema()).forEach(console::warn);
        Pieces pieces = hold(new Pieces(source.inSchemaOf(unfed), source.origins(), unfed.plan(), allocator, given));
        if (!flags.asTheyArrive && !pieces.arrange(unfed.plan())) {
            console.warn("the input does not fit in memory and the windows have different sort keys, so its rows are"
                    + " taken in the order given");
        }
        boolean hasRows = pieces.hasNext();
        source.checkIsNew(hasRows);
        // A header alone gives the sort key no type that a lateness could suit.
        StreamRun stream =
                resumed == null && hasRows ? start(unfed.inputSchema(), Table.NO_DICTIONARIES, options) : unfed;
        long lateBefore = stream.lateRows();
        StreamResults results = new StreamResults(
                stream,
                pieces,
                (piece, origins) -> stream.push(source.seen(piece), Table.NO_DICTIONARIES, origins),
                () -> {
                    source.checkIsNew(hasRows);
                    return state == null || flags.finish ? stream.finish() : stream.advanceToLatest();
                },
                allocator);
        ArrowReader table = hold(new TableReader(allocator, stream.outputSchema(), Table.NO_DICTIONARIES, results));
        if (isPreview) {
            console.print(Preview.of(table, command.rows.limit()));
        } else {
            deliver(table, stream, source, done);
        }
        if (resumed == null && state != null && !flags.finish) {
            source.warnOfEmptyColumns(plan.inputColumns(stream.inputSchema()));
        }
        report(stream.lateRows() - lateBefore, stream.waitingRows());
    }

    private StreamRun start(Schema schema, DictionaryProvider dictionaries, Options options) {
        return StreamRun.open(
                PlanAccess.query(plan), PlanAccess.identity(plan), schema, dictionaries, allocator, options);
    }

    /** Without a state, an input may be replaced by its result, as in any run. */
    private void checkApart(List<Path> inputs) throws IOException {
        Map<Path, String> written = new HashMap<>();
        claim(written, flags.state, "the state");
        claim(written, flags.lateRows, "the file of late rows");
        claim(flags.state == null ? new HashMap<>(written) : written, output, "the output");
        for (Path input : inputs) {
            String role = written.get(input.toRealPath());
            if (role != null) {
                throw new RequestException(input + " cannot be both " + role + " and an input");
            }
        }
    }

    private static void claim(Map<Path, String> written, @Nullable Path path, String role) throws IOException {
        String other =
                path == null || StagedFile.isPipeOrDevice(path) ? null : written.put(StagedFile.placeOf(path), role);
        if (other != null) {
            throw new RequestException(path + " cannot be both " + other + " and " + role);
        }
    }

    private void deliver(ArrowReader table, StreamRun stream, StreamSource source, Consumer<Step> done)
            throws IOException {
        // Rows from a pipe cannot be had again, and without a state there is nothing for the files to agree with.
        boolean inPlace = flags.state == null && source.isPipe();
        StagedFile late = flags.lateRows == null ? null : startLateRows(flags.lateRows, stream.inputSchema(), inPlace);
        StagedFile result = null;
        try {
            if (output == null) {
                ArrowFiles.write(table, console.out(), allocator, files);
            } else {
                FileFormat format = FileAccess.get().formatOf(output, files);
                result = create(output, inPlace);
                FileAccess.get().write(table, result.channel(), format, allocator, files);
            }
        } finally {
            // Late rows that were counted before a failure belong in a file that is written in place.
            if (lateRows != null && !Thread.currentThread().isInterrupted()) {
                lateRows.end();
            }
        }
        done.accept(Step.OUTPUT_WRITTEN);
        StagedFile state = flags.state == null ? null : create(flags.state, false);
        if (state != null) {
            source.recordIn(stream.notes());
            stream.checkpoint(new BufferedOutputStream(Channels.newOutputStream(state.channel())));
        }
        done.accept(Step.STATE_WRITTEN);
        commit(late);
        done.accept(Step.LATE_ROWS_IN_PLACE);
        commit(result);
        done.accept(Step.OUTPUT_IN_PLACE);
        commit(state);
        done.accept(Step.STATE_IN_PLACE);
    }

    private StagedFile create(Path path, boolean inPlace) throws IOException {
        return hold(inPlace ? StagedFile.inPlace(path) : StagedFile.open(path));
    }

    private static void commit(@Nullable StagedFile file) throws IOException {
        if (file != null) {
            file.commitDurably();
        }
    }

    private StagedFile startLateRows(Path path, Schema schema, boolean inPlace) throws IOException {
        FileOptions options = command.input.options(console, plan).withEscapeFormulas(command.escapeFormulas);
        FileFormat format;
        try {
            format = FileAccess.get().formatOf(path, options);
        } catch (RequestException unknown) {
            throw new RequestException(
                    "--late-rows takes a name that ends in its format, such as late.csv, not " + path);
        }
        StagedFile file = create(path, inPlace);
        lateRows = hold(new PushedTable(
                schema, allocator, table -> FileAccess.get().write(table, file.channel(), format, allocator, options)));
        return file;
    }

    /** A preview only counts them. */
    private void setAside(VectorSchemaRoot rows) {
        if (lateRows != null) {
            lateRows.add(rows);
        }
    }

    private void report(long late, long waiting) {
        if (late > 0) {
            console.warn(count(late, "late row") + (isPreview ? " left out" : " set aside in " + flags.lateRows));
        }
        if (flags.state != null && isPreview) {
            console.report("without an output, " + flags.state + " stays as it was"
                    + (waiting > 0 ? "; " + count(waiting, "row") + " would wait in it" : ""));
        } else if (waiting > 0) {
            console.report(count(waiting, "row") + " waiting in " + flags.state + " for later rows or --finish");
        }
    }

    private static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    private <T extends AutoCloseable> T hold(T resource) {
        resources.push(resource);
        return resource;
    }

    @Override
    public void close() throws IOException {
        try {
            AutoCloseables.close(resources);
        } catch (IOException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IOException(e);
        }
    }
}
