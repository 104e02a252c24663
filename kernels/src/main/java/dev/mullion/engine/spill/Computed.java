package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;

/** The results of a plan's stages, in memory or on disk, handed out a batch at a time. */
final class Computed implements AutoCloseable {
    private final Spill spill;
    private final Plan plan;
    private @Nullable BufferAllocator bounded;
    private @Nullable SlotTable slotTable;
    private @Nullable DiskTable table;
    private @Nullable BatchBoundaries boundaries;
    private int pagesRead;
    private int batch = -1;
    private long rows;

    Computed(Spill spill, Plan plan) {
        this.spill = spill;
        this.plan = plan;
    }

    void compute(FirstPass input, Meter meter) {
        if (!input.isInMemory() || !computeInMemory(input, meter)) {
            boundaries = input.boundaries();
            table = DiskRun.run(spill, plan, input.toDisk(), boundaries, meter);
            rows = table.rows();
        }
        meter.set(1);
    }

    private boolean computeInMemory(FirstPass input, Meter meter) {
        bounded = spill.bounded(input.allowance());
        SlotTable all = input.slotTable();
        slotTable = all;
        boundaries = input.boundaries();
        try (Context context = spill.context(bounded)) {
            if (boundaries == null) {
                Execution.run(plan, slotTable, context, meter::set);
            } else {
                runFollowing(boundaries, slotTable, context, meter);
            }
            rows = slotTable.rows();
            return true;
        } catch (OutOfMemoryException e) {
            close();
            return false;
        } catch (RowFailure e) {
            int position = spill.positionSlot();
            throw plan.results().contains(position) ? e.inInput(row -> all.longs(position, (int) row, 1)[0]) : e;
        }
    }

    /** Stops before each filter, whose condition tells what is left of each batch. */
    private void runFollowing(BatchBoundaries followed, SlotTable all, Context context, Meter meter) {
        List<Stage> stages = plan.stages();
        int[] lastUses = plan.lastUses();
        double count = Math.max(1, stages.size());
        for (int from = 0, to = 0; to <= stages.size(); to++) {
            Stage next = to < stages.size() ? stages.get(to) : null;
            if (next == null || next instanceof Stage.Filter) {
                int end = to;
                List<Integer> needed = IntStream.range(0, lastUses.length)
                        .filter(slot -> lastUses[slot] >= end)
                        .boxed()
                        .toList();
                Execution.run(
                        spill.plan(stages.subList(from, to), needed),
                        all,
                        context,
                        meter.part(from / count, to / count)::set);
                from = to;
            }
            if (next instanceof Stage.Filter filter) {
                BatchBoundaries.Filtering filtering = followed.filter();
                filtering.add(all.get(filter.condition()));
                filtering.finish();
            } else if (next instanceof Stage.Limit limit) {
                followed.limit(limit);
            }
        }
    }

    long rows() {
        return rows;
    }

    /** The batches that the result must have, or null if it has them. */
    @Nullable
    BatchSizes formerSizes() {
        return boundaries == null ? null : boundaries.sizes();
    }

    /** The next batch as a slot table that the caller must close before asking again, or null after the last. */
    @Nullable
    SlotTable next() {
        batch++;
        while (slotTable == null || batch >= slotTable.batches().count()) {
            close();
            if (table == null || pagesRead == table.pages().size()) {
                return null;
            }
            try (Context context = spill.context()) {
                slotTable = table.read(table.pages().get(pagesRead++), plan.results(), context);
            }
            batch = 0;
        }
        SlotTable one = spill.slotTable(Batches.of(slotTable.batches().size(batch)));
        for (int slot : plan.results()) {
            spill.fill(one, slot, List.of(slotTable.get(slot).chunks().get(batch)));
        }
        return one;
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
