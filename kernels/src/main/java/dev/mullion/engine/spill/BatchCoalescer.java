package dev.mullion.engine.spill;

import dev.mullion.engine.column.stream.Intake;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.runtime.Context;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Joins runs of batches so small that their objects would outweigh their rows. Other batches pass as they are, and so
 * does an input with too few small ones to matter. {@link BatchSplitter} restores the boundaries.
 */
final class BatchCoalescer implements AutoCloseable {
    /** A batch of this many rows is worth its objects. */
    static final int ENOUGH_ROWS = 256;

    /** The most rows of a joined batch. Any type can hold as many, even with run ends of 16 bits. */
    static final int MOST_ROWS = 1 << 14;

    private static final int USUAL_CHUNKS = 4096;
    private static final int SHORTEST_RUN = 16;

    private final List<Field> fields;
    private final Spill spill;
    private final Context context;
    private final Consumer<Intake.Batch> target;
    private final long mostBatches;
    private final Deque<Intake.Batch> waiting = new ArrayDeque<>();
    private int rows;
    private long bytes;
    private boolean hasJoined;

    /** @param target borrows each batch that comes out */
    BatchCoalescer(Spill spill, List<Integer> slots, Context context, Consumer<Intake.Batch> target) {
        this.spill = spill;
        this.context = context;
        this.target = target;
        fields = slots.stream().map(spill::field).toList();
        mostBatches = Math.min(spill.batchesPerPage(slots), Math.max(ENOUGH_ROWS, USUAL_CHUNKS / (slots.size() + 1)));
    }

    /** Takes the next batch, which stays the caller's to close. */
    void add(Intake.Batch batch) {
        long weight = batch.footprint() + batch.rows() * spill.extraPerRow();
        if (batch.rows() >= ENOUGH_ROWS || batch.size() > 4L * Budget.CHUNK_BYTES * (fields.size() + 1)) {
            flush(waiting.size() >= SHORTEST_RUN);
            target.accept(batch);
            return;
        }
        if (waiting.size() >= mostBatches
                || rows + batch.rows() > MOST_ROWS
                || bytes + weight > spill.budget().pageBytes()) {
            flush(true);
        }
        waiting.add(batch.retain());
        rows += batch.rows();
        bytes += weight;
    }

    /** Passes on the batches that still wait. */
    void finish() {
        flush(hasJoined);
    }

    boolean hasJoined() {
        return hasJoined;
    }

    private void flush(boolean join) {
        if (join && waiting.size() > 1) {
            Intake.Batch joined = Gather.concatenation(fields, List.copyOf(waiting), context);
            close();
            waiting.add(joined);
            hasJoined = true;
        }
        while (!waiting.isEmpty()) {
            try (Intake.Batch batch = waiting.remove()) {
                target.accept(batch);
            }
        }
        rows = 0;
        bytes = 0;
    }

    @Override
    public void close() {
        waiting.forEach(Intake.Batch::close);
        waiting.clear();
    }
}
