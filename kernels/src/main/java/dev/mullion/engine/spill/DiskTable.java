package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.exec.Sheet;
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

/** What a {@link Sheet} is in memory: the slots that are filled and still needed, all on the same rows. */
final class DiskTable implements AutoCloseable {
    private final Spill spill;
    private final List<Page> pages = new ArrayList<>();
    private final List<Strip> strips = new ArrayList<>();
    private final Set<Integer> slots = new TreeSet<>();
    private long rows;

    /** Takes over a tape, whose rows are cut into batches of these sizes. */
    DiskTable(Spill spill, Tape tape, List<Integer> batchSizes) {
        this.spill = spill;
        add(tape);
        int first = 0;
        long weight = 0;
        long row = 0;
        for (int batch = 0; batch < batchSizes.size(); batch++) {
            int size = batchSizes.get(batch);
            long added = tape.bytes(row, size) + size * spill.extraPerRow();
            if (batch > first && weight + added > spill.budget().pageBytes()) {
                addPage(batchSizes.subList(first, batch));
                first = batch;
                weight = 0;
            }
            weight += added;
            row += size;
        }
        addPage(batchSizes.subList(first, batchSizes.size()));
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
        return strips.stream()
                .mapToLong(strip -> strip.slots().stream()
                        .filter(of::contains)
                        .mapToLong(strip::bytes)
                        .sum())
                .sum();
    }

    void add(Strip strip) {
        strips.add(strip);
        slots.addAll(strip.slots());
    }

    /** Forgets the other slots, and frees the disk of the strips that have only those. */
    void keepOnly(IntPredicate isNeeded) {
        slots.removeIf(slot -> !isNeeded.test(slot));
        for (Strip strip : List.copyOf(strips)) {
            if (Collections.disjoint(strip.slots(), slots)) {
                strips.remove(strip);
                strip.close();
            }
        }
    }

    /** Some slots of a page, as a sheet of the caller's. */
    Sheet read(Page page, List<Integer> wanted, Context context) {
        try (Pile pile = new Pile(spill, wanted)) {
            read(page, wanted, pile, context);
            return pile.join();
        }
    }

    Sheet readAll(List<Integer> wanted, Context context) {
        try (Pile pile = new Pile(spill, wanted)) {
            pages.forEach(page -> read(page, wanted, pile, context));
            return pile.join();
        }
    }

    void read(Page page, List<Integer> wanted, Pile onto, Context context) {
        Workers.checkInterrupt();
        Sheet sheet = onto.add(page.batches());
        for (Strip strip : strips) {
            Set<Integer> own = new HashSet<>(wanted);
            own.retainAll(new HashSet<>(strip.slots()));
            if (!own.isEmpty()) {
                strip.read(page, own, sheet, context);
            }
        }
    }

    /** What is done with one page after another. */
    interface PageTask {
        void run(Page page, Sheet sheet, Context context);
    }

    /** Lends some slots of each page to a task. An error names its row by its number in this table. */
    void forEachPage(List<Integer> wanted, Meter meter, PageTask task) {
        for (Page page : pages) {
            try (Context context = spill.context();
                    Sheet sheet = read(page, wanted, context)) {
                task.run(page, sheet, context);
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
