package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts coalesced batches at their former boundaries. It never joins, so a large batch that was cut stays cut. */
final class BatchSplitter implements AutoCloseable {
    private final Spill spill;
    private final List<Integer> slots;
    private final Supplier<@Nullable SlotTable> source;
    private final PrimitiveIterator.OfInt sizes;
    private final Context context;
    private SlotTable whole;
    private int taken;

    /** The rows up to the next boundary. */
    private int due;

    /** @param source gives one batch after another, to be closed here, with as many rows in all as the sizes have */
    BatchSplitter(Spill spill, List<Integer> slots, Supplier<@Nullable SlotTable> source, BatchSizes sizes) {
        this.spill = spill;
        this.slots = slots;
        this.source = source;
        this.sizes = sizes.iterator();
        context = spill.context();
        whole = spill.noRows(slots);
    }

    /** The next batch as a slot table of the caller's, or null after the last. */
    @Nullable
    SlotTable next() {
        if (due == 0) {
            if (!sizes.hasNext()) {
                return null;
            }
            due = sizes.nextInt();
        }
        while (due > 0 && taken == whole.rows()) {
            whole.close();
            whole = Objects.requireNonNull(source.get());
            taken = 0;
        }
        SlotTable piece = spill.slotTable(Batches.of(Math.min(due, whole.rows() - taken)));
        whole.copyRange(slots, taken, piece, context);
        taken += piece.rows();
        due -= piece.rows();
        return piece;
    }

    @Override
    public void close() {
        whole.close();
        context.close();
    }
}
