package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Workers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/** What a {@link SlotTable} is in memory: the slots that are filled and still needed, all on the same rows. */
final class DiskTable implements AutoCloseable {
    private final Spill spill;
    private final List<Page> pages = new ArrayList<>();
    private final List<ColumnGroup> groups = new ArrayList<>();
    private final Set<Integer> slots = new TreeSet<>();
    private long rows;

    /** Takes over a spilled run, whose rows are cut into batches of these sizes. */
    DiskTable(Spill spill, SpilledRun spilled, List<Integer> batchSizes) {
        this.spill = spill;
        add(spilled);
        int first = 0;
        long weight = 0;
        long row = 0;
        long loaded = 0;
        long mostLoaded = spill.batchesPerPage(spilled.slots());
        for (int batch = 0; batch < batchSizes.size(); batch++) {
            int size = batchSizes.get(batch);
            long added = spilled.bytes(row, size) + size * spill.extraPerRow();
            int stored = Math.max(1, spilled.batchCount(row, size));
            if (batch > first && (weight + added > spill.budget().pageBytes() || loaded + stored > mostLoaded)) {
                addPage(batchSizes.subList(first, batch));
                first = batch;
                weight = 0;
                loaded = 0;
            }
            loaded += stored;
            weight += added;
            row += size;
        }
        addPage(batchSizes.subList(first, batchSizes.size()));
    }

    private DiskTable(Spill spill) {
        this.spill = spill;
    }

    /** Some rows as a table that owns nothing. Each of this one's column groups must be a {@link SpilledRun}. */
    DiskTable slice(long from, long to) {
        DiskTable slice = new DiskTable(spill);
        groups.forEach(group -> slice.add(((SpilledRun) group).slice(from, to)));
        slice.slots.retainAll(slots);
        List<Integer> sizes = new ArrayList<>();
        for (Page page : pages) {
            for (int batch = 0;
                    page.firstRow() < to
                            && page.endRow() > from
                            && batch < page.batches().count();
                    batch++) {
                long start = page.firstRow() + page.batches().start(batch);
                sizes.add((int) (Math.min(to, start + page.batches().size(batch)) - Math.max(from, start)));
            }
            sizes.removeIf(size -> size <= 0);
            if (!sizes.isEmpty()) {
                slice.addPage(sizes);
                sizes.clear();
            }
        }
        return slice;
    }

    private void addPage(List<Integer> sizes) {
        Page page = new Page(
                pages.size(),
                rows,
                Batches.of(sizes.stream().mapToInt(Integer::intValue).toArray()));
        pages.add(page);
        rows = page.endRow();
    }

    long rows() {
        return rows;
    }

    List<Page> pages() {
        return pages;
    }

    List<Integer> slots() {
        return List.copyOf(slots);
    }

    long bytes(Collection<Integer> of) {
        Set<Integer> wanted = new HashSet<>(of);
        return groups.stream()
                .mapToLong(group -> group.slots().stream()
                        .filter(wanted::contains)
                        .mapToLong(group::bytes)
                        .sum())
                .sum();
    }

    void add(ColumnGroup group) {
        groups.add(group);
        slots.addAll(group.slots());
    }

    /** Forgets the other slots, and frees the disk of the column groups that have only those. */
    void keepOnly(IntPredicate isNeeded) {
        slots.removeIf(slot -> !isNeeded.test(slot));
        for (ColumnGroup group : List.copyOf(groups)) {
            if (Collections.disjoint(group.slots(), slots)) {
                groups.remove(group);
                group.close();
            }
        }
    }

    /** Some slots of a page, as a slot table of the caller's. */
    SlotTable read(Page page, List<Integer> wanted, Context context) {
        try (Pile pile = new Pile(spill, wanted)) {
            read(page, wanted, pile, context);
            return pile.join();
        }
    }

    SlotTable readAll(List<Integer> wanted, Context context) {
        try (Pile pile = new Pile(spill, wanted)) {
            pages.forEach(page -> read(page, wanted, pile, context));
            return pile.join();
        }
    }

    void read(Page page, List<Integer> wanted, Pile onto, Context context) {
        Workers.checkInterrupt();
        SlotTable slotTable = onto.add(page.batches());
        for (ColumnGroup group : groups) {
            Set<Integer> own = new HashSet<>(wanted);
            own.retainAll(new HashSet<>(group.slots()));
            if (!own.isEmpty()) {
                group.read(page, own, slotTable, context);
            }
        }
    }

    /** What is done with one page after another. */
    interface PageTask {
        void run(Page page, SlotTable slotTable, Context context);
    }

    /** Lends some slots of each page to a task. An error names its row by its number in this table. */
    void forEachPage(List<Integer> wanted, Meter meter, PageTask task) {
        for (Page page : pages) {
            try (Context context = spill.context();
                    SlotTable slotTable = read(page, wanted, context)) {
                task.run(page, slotTable, context);
            } catch (RowFailure e) {
                throw e.renumbered(row -> page.firstRow() + row);
            }
            meter.set(page.endRow(), rows);
        }
    }

    @Override
    public void close() {
        keepOnly(slot -> false);
    }
}
