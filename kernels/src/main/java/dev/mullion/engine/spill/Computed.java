package dev.mullion.engine.spill;

import dev.mullion.engine.column.Chunk;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.Sheet;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.runtime.Context;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;

/** The results of a plan's stages, in memory or on disk, handed out a sheet at a time. */
final class Computed implements AutoCloseable {
    private final Spill spill;
    private final Plan plan;
    private @Nullable BufferAllocator bounded;
    private @Nullable Sheet sheet;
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
        sheet = input.sheet();
        try (Context context = spill.context(bounded)) {
            Execution.run(plan, sheet, context, meter::set);
            rows = sheet.rows();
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
        while (sheet == null || batch >= sheet.batches().count()) {
            close();
            if (table == null || pagesRead == table.pages().size()) {
                return false;
            }
            try (Context context = spill.context()) {
                sheet = table.read(
                        table.pages().get(pagesRead++),
                        plan.results().stream().distinct().toList(),
                        context);
            }
            batch = 0;
        }
        return true;
    }

    int batchRows() {
        return Objects.requireNonNull(sheet).batches().size(batch);
    }

    Chunk chunk(int slot) {
        return Objects.requireNonNull(sheet).get(slot).chunks().get(batch);
    }

    /** The batch's values of an int64 slot. */
    long[] longs(int slot) {
        return Objects.requireNonNull(sheet).longs(slot, sheet.batches().start(batch), batchRows());
    }

    /** Frees what is in memory. */
    @Override
    public void close() {
        if (sheet != null) {
            sheet.close();
            sheet = null;
        }
        if (bounded != null) {
            bounded.close();
            bounded = null;
        }
    }
}
