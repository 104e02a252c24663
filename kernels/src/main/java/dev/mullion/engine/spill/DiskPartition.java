package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.exec.SortedPages;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.model.tree.Limits;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;

/**
 * Runs a windowed stage on one partition that does not fit in memory. Unless its rows are in order, they are sorted on
 * disk with their numbers, and the results are sorted back by those. In between they pass through {@link SortedPages}.
 */
final class DiskPartition {
    private final Spill spill;
    private final Stage.Windowed stage;
    private final List<Integer> reads;
    private final List<Integer> results;

    /** The memory that a row takes while it is held. */
    private final long bytesPerRow;

    /** Whether all rows have the same results, of which one row is enough. */
    private final boolean isGroup;

    private DiskPartition(Spill spill, Stage.Windowed stage, DiskTable table, boolean isGroup) {
        this.isGroup = isGroup;
        this.spill = spill;
        this.stage = stage;
        reads = SortedPages.reads(stage);
        results = stage.writes();
        bytesPerRow = table.bytes(reads) / table.rows()
                + spill.extraPerRow()
                + Budget.heapPerRow(stage)
                + stage.calls().stream()
                        .mapToInt(call -> call.kernel().scratchPerRow())
                        .max()
                        .orElse(0);
    }

    /** Adds the stage's results to a table that has rows. */
    static void run(Spill spill, Stage.Windowed stage, DiskTable table, Meter meter) {
        table.add(new DiskPartition(spill, stage, table, false).run(table, meter));
    }

    /** The results of at least one row of a table that has rows, for calls that give all rows the same. */
    static SpilledRun summarize(Spill spill, Stage.Windowed stage, DiskTable table, Meter meter) {
        return new DiskPartition(spill, stage, table, true).run(table, meter);
    }

    private SpilledRun run(DiskTable table, Meter meter) {
        if (stage.requirements().stream().anyMatch(Requirement::holdsPartition)) {
            checkHeld(table.rows(), table);
        }
        return isInOrder(table) ? compute(table, meter) : sortAndCompute(table, meter);
    }

    private boolean isInOrder(DiskTable table) {
        List<Integer> keys = keys();
        SlotTable last = null;
        try (Context context = spill.context()) {
            for (Page page : keys.isEmpty() ? List.<Page>of() : table.pages()) {
                try (SlotTable own = table.read(page, keys, context);
                        SlotTable rows = SlotTable.join(last == null ? List.of(own) : List.of(last, own), keys)) {
                    if (!SortedPages.isInOrder(stage, rows, context)) {
                        return false;
                    }
                    Optional.ofNullable(last).ifPresent(SlotTable::close);
                    last = spill.slotTable(Batches.of(Math.min(1, rows.rows())));
                    rows.copyRange(keys, rows.rows() - last.rows(), last, context);
                } catch (RowFailure failure) {
                    long first = page.firstRow() - (last == null ? 0 : last.rows());
                    throw failure.renumbered(row -> first + row);
                }
            }
            return true;
        } finally {
            Optional.ofNullable(last).ifPresent(SlotTable::close);
        }
    }

    private List<Integer> keys() {
        return stage.window().order().stream()
                .map(WindowOrder.Key::slot)
                .distinct()
                .toList();
    }

    private SpilledRun sortAndCompute(DiskTable table, Meter meter) {
        int number = spill.rowNumberSlot();
        Stage.Sort toWindow =
                new Stage.Sort(new WindowOrder(List.of(), stage.window().order()));
        Stage.Sort back =
                new Stage.Sort(new WindowOrder(List.of(), List.of(new WindowOrder.Key(number, false, false))));
        try (DiskTable numbered = numbered(table, meter.part(0, 0.1));
                DiskTable sorted = DiskSort.run(
                        spill, toWindow, numbered, with(reads, number), Long.MAX_VALUE, meter.part(0.1, 0.5))) {
            numbered.close();
            try {
                SpilledRun computed = compute(sorted, meter.part(0.5, 0.6));
                if (isGroup) {
                    return computed;
                }
                sorted.add(computed);
            } catch (RowFailure failure) {
                throw failure.renumbered(place -> numberAt(sorted, place));
            }
            sorted.keepOnly(slot -> slot == number || results.contains(slot));
            return DiskSort.toSpilledRun(spill, back, sorted, results, meter.part(0.6, 1));
        }
    }

    /** A copy of what the stage reads, with the rows' numbers. */
    private DiskTable numbered(DiskTable table, Meter meter) {
        List<Integer> slots =
                Stream.concat(reads.stream(), keys().stream()).distinct().toList();
        SpilledRun copy = spill.newSpilledRun(with(slots, spill.rowNumberSlot()));
        table.forEachPage(slots, meter, (page, slotTable, context) -> {
            slotTable.put(spill.rowNumberSlot(), Gather.sequence(page.firstRow(), 1, page.batches(), context));
            copy.append(slotTable);
        });
        return new DiskTable(spill, copy, copy.batchSizes());
    }

    private static List<Integer> with(List<Integer> slots, int another) {
        return Stream.concat(slots.stream(), Stream.of(another)).toList();
    }

    private long numberAt(DiskTable sorted, long place) {
        Page page = sorted.pages().stream()
                .filter(each -> place < each.endRow())
                .findFirst()
                .orElseThrow();
        try (Context context = spill.context();
                SlotTable slotTable = sorted.read(page, List.of(spill.rowNumberSlot()), context)) {
            return slotTable.longs(spill.rowNumberSlot(), (int) (place - page.firstRow()), 1)[0];
        }
    }

    /** The results of a table that is in the window's order. */
    private SpilledRun compute(DiskTable sorted, Meter meter) {
        SpilledRun spilled = spill.newSpilledRun(results);

        long longestPage = sorted.pages().stream().mapToLong(Page::rows).max().orElseThrow();
        try (BufferAllocator bounded = spill.bounded(spill.budget().allowanceBeside(longestPage * bytesPerRow));
                Context context = spill.context(bounded);
                SortedPages pages = new SortedPages(stage, spill.fields(), sorted.rows())) {
            if (pages.isSummarizing()) {
                pass(sorted, pages, spilled, context, meter.part(0, 0.4));
            }
            pass(sorted, pages, spilled, context, meter.part(0.4, 1));
        } catch (OutOfMemoryException lack) {
            int slot = stage.assignments().stream()
                    .filter(assignment -> !assignment.expr().kind().isFixed())
                    .map(Stage.Assignment::slot)
                    .findFirst()
                    .orElse(results.get(0));
            throw spill.budget().tooLarge(spill.field(slot).getName(), lack);
        }
        return spilled;
    }

    /** Kept rows are worked on again with each push, so a push has as many new ones, if the limit allows. */
    private void pass(DiskTable sorted, SortedPages pages, SpilledRun spilled, Context context, Meter meter) {
        long mostRows = spill.budget().mostRows(bytesPerRow);
        for (Iterator<Page> next = sorted.pages().iterator(); next.hasNext(); ) {
            checkHeld(pages.keptRows(), sorted);
            try (Pile pile = new Pile(spill, reads)) {
                long wanted = Math.max(Math.min(pages.keptRows(), mostRows - pages.keptRows()), pages.keptRows() / 8);
                do {
                    Page page = next.next();
                    sorted.read(page, reads, pile, context);
                    wanted -= page.rows();
                    meter.set(page.endRow(), sorted.rows());
                } while (wanted > 0 && next.hasNext());
                try (SlotTable rows = pile.join();
                        SlotTable done = pages.push(rows, context)) {
                    spilled.append(done);
                }
            }
            if (isGroup && spilled.rows() > 0) {
                return;
            }
        }
        try (SlotTable done = pages.finish(context)) {
            spilled.append(done);
        }
    }

    private void checkHeld(long rows, DiskTable partition) {
        Limits.checkRows(rows);
        if (rows > spill.budget().mostRows(bytesPerRow)) {
            Stage culprit = costliest();
            boolean holdsPeers = culprit.requirements().stream()
                    .anyMatch(need -> !need.holdsPartition()
                            && (need.frame().readsKey() || need.frame().readsPeers()));
            String advice = holdsPeers
                    ? "narrow the frame; if many rows have an equal or null sort key, which it holds together, count it in ROWS"
                    : isGroup ? "use an aggregate that does not hold its group" : "narrow the frame";
            throw spill.budget().holdsTooMany(nameOf(culprit), advice, rows, partition.rows(), bytesPerRow);
        }
    }

    /** The one column of the stage whose calls have the greatest requirement. */
    private Stage costliest() {
        Comparator<Requirement> order = Comparator.comparing(Requirement::holdsPartition)
                .thenComparing(need -> need.frame().readsKey() || need.frame().readsPeers())
                .thenComparingLong(need -> need.mostRows().orElse(1));
        return stage.assignments().stream()
                .<Stage>map(assignment -> new Stage.Windowed(stage.window(), List.of(assignment)))
                .max(Comparator.comparing(column -> Collections.max(column.requirements(), order), order))
                .orElseThrow();
    }

    private String nameOf(Stage column) {
        return spill.field(column.writes().get(0)).getName();
    }
}
