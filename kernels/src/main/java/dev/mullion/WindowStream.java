package dev.mullion;

import dev.mullion.engine.stream.StreamRun;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A plan that runs on rows as they come. All that it returns, taken together, is what one run on all its rows returns,
 * bit for bit. A row waits while a later one could change its results.
 *
 * <p>Batches are borrowed, and each result is the caller's to close. Results have their rows in the order of arrival,
 * and dictionary columns as their values. A call that throws changes nothing, and the stream goes on. Calls from several
 * threads take turns.
 */
public final class WindowStream implements AutoCloseable {
    private final StreamRun run;
    private final DictionaryProvider dictionaries;
    private boolean isBusy;
    private boolean isClosed;

    WindowStream(StreamRun run, DictionaryProvider dictionaries) {
        this.run = run;
        this.dictionaries = dictionaries;
    }

    /** The schema of every result. */
    public Schema outputSchema() {
        return run.outputSchema();
    }

    /**
     * Adds rows, which may be in any order, and returns those whose results are now final. A row that would change a
     * result that was returned is late: a {@link dev.mullion.model.DataException}, unless the options
     * {@linkplain dev.mullion.model.Options#withLateRows set it aside}.
     */
    public VectorSchemaRoot push(VectorSchemaRoot rows) {
        return push(rows, dictionaries);
    }

    /** As {@link #push(VectorSchemaRoot)}, with other dictionaries than those that the stream was opened with. */
    public synchronized VectorSchemaRoot push(VectorSchemaRoot rows, DictionaryProvider dictionaries) {
        return alone(() -> run.push(rows, dictionaries, null));
    }

    /** The results that these rows would have if the stream ended with them. It changes nothing, and refuses a late row. */
    public VectorSchemaRoot peek(VectorSchemaRoot rows) {
        return peek(rows, dictionaries);
    }

    /** As {@link #peek(VectorSchemaRoot)}, with other dictionaries. */
    public synchronized VectorSchemaRoot peek(VectorSchemaRoot rows, DictionaryProvider dictionaries) {
        return alone(() -> run.peek(rows, dictionaries));
    }

    /**
     * Promises that no row at or before this value of the first sort key will come, and returns the rows that this makes
     * final. An earlier watermark than the last changes nothing.
     *
     * @param watermark a number, a string or a {@code java.time} value; for a time, a number counts the column's ticks
     */
    public synchronized VectorSchemaRoot advance(Object watermark) {
        return alone(() -> run.advance(watermark));
    }

    /** Advances the watermark to the greatest sort key so far. With an allowed lateness, it is as far as it can be already. */
    public synchronized VectorSchemaRoot advance() {
        return alone(run::advanceToLatest);
    }

    /** Writes the state for {@link WindowPlan#resume}, which every later release reads. It does not close the output. */
    public synchronized void checkpoint(OutputStream output) throws IOException {
        enter();
        try {
            run.checkpoint(output);
        } finally {
            isBusy = false;
        }
    }

    /** Ends the stream, and returns the rows that were waiting for later ones. */
    public synchronized VectorSchemaRoot finish() {
        return alone(run::finish);
    }

    /** The number of rows that were set aside as late, also before a checkpoint. */
    public synchronized long lateRows() {
        return run.lateRows();
    }

    /** About the heap that the state takes, which is what the memory limit bounds. It may look at every key. */
    public synchronized long stateBytes() {
        return alone(run::stateBytes);
    }

    /** Lets go of the state. Rows that are waiting are lost, unless a checkpoint has them. */
    @Override
    public synchronized void close() {
        if (!isClosed) {
            alone(() -> isClosed = true);
            run.release();
        }
    }

    private <T> T alone(Supplier<T> call) {
        enter();
        try {
            return call.get();
        } finally {
            isBusy = false;
        }
    }

    /** The lock does not keep out the thread that has it, on which listeners and aggregates run. */
    private void enter() {
        if (isClosed || isBusy) {
            throw new IllegalStateException(
                    isClosed ? "the stream is closed" : "a stream cannot be used from within one of its own calls");
        }
        isBusy = true;
    }
}
