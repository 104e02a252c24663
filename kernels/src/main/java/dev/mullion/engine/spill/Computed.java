package dev.mullion.engine.spill;

import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.runtime.Context;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;

/** The results of a plan's stages, in memory or on disk, handed out a slot table at a time. */
final class Computed implements AutoCloseable {
    private final Spill spill;
    private final Plan plan;
    private @Nullable BufferAllocator bounded;
    private @Nullable SlotTable slotTable;
    private @Nullable DiskTable table;
    private int pagesRead;
    private int batch = -1;
    private long rows;

    Computed(Spill spill, Plan plan) {
        this.spill = spill;
        this.plan = plan;
    }

    void compute(FirstPass input, Meter meter) {
        if (!input.isInMemory() || !computeInMemory(input, meter)) {
            table = DiskRun.run(spill, plan, input.toDisk(), meter);
            rows = table.rows();
        }
        meter.set(1);
    }

    private boolean computeInMemory(FirstPass input, Meter meter) {
        bounded = spill.bounded(input.allowance());
        slotTable = input.slotTable();
        try (Context context = spill.context(bounded)) {
            Execution.run(plan, slotTable, context, meter::set);
            rows = slotTable.rows();
            return true;
        } catch (OutOfMemoryException e) {
            close();
            return false;
        }
    }

    long rows() {
        return rows;
    }

    /** Moves to the next batch, if there is one. */
    boolean advance() {
        batch++;
        while (slotTable == null || batch >= slotTable.batches().count()) {
            close();
            if (table == null || pagesRead == table.pages().size()) {
                return false;
            }
            try (Context context = spill.context()) {
                slotTable = table.read(
                        table.pages().get(pagesRead++),
                        plan.results().stream().distinct().toList(),
                        context);
            }
            batch = 0;
        }
        return true;
    }

    int batchRows() {
        return Objects.requireNonNull(slotTable).batches().size(batch);
    }

    Chunk chunk(int slot) {
        return Objects.requireNonNull(slotTable).get(slot).chunks().get(batch);
    }

    /** The batch's values of an int64 slot. */
    long[] longs(int slot) {
        return Objects.requireNonNull(slotTable).longs(slot, slotTable.batches().start(batch), batchRows());
    }

    /** Frees what is in memory. */
    @Override
    public void close() {
        if (slotTable != null) {
            slotTable.close();
            slotTable = null;
        }
        if (bounded != null) {
            bounded.close();
            bounded = null;
        }
    }
}
