package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Workers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Rows in the order they were appended in. Any range can be read in any batches, and without a copy in the same ones.
 */
final class SpilledRun implements ColumnGroup {
    /** Even batches with more columns than a page has room for must be joined, or each split would multiply them. */
    private static final int FEWEST_COALESCED = 4;

    private final Spill spill;
    private final SpillFile file;
    private final List<Integer> slots;
    private final List<Field> fields;
    private final Map<Integer, Integer> columnOfSlot = new HashMap<>();
    private final long[] bytes;
    private final List<Entry> entries = new ArrayList<>();
    private long rows;
    private boolean closed;

    private record Entry(long firstRow, int rows, long bytes, StoredBatch stored) {}

    /** @param file where other spilled runs may lie too */
    SpilledRun(Spill spill, SpillFile file, Collection<Integer> slots) {
        this.spill = spill;
        this.file = file.retain();
        this.slots = List.copyOf(slots);
        fields = slots.stream().map(spill::field).toList();
        bytes = new long[slots.size()];
        for (int column = 0; column < bytes.length; column++) {
            columnOfSlot.putIfAbsent(this.slots.get(column), column);
        }
    }

    @Override
    public List<Integer> slots() {
        return slots;
    }

    long rows() {
        return rows;
    }

    @Override
    public long bytes(int slot) {
        return bytes[Objects.requireNonNull(columnOfSlot.get(slot))];
    }

    /** About how many bytes some rows take. */
    long bytes(long first, int count) {
        double sum = 0;
        for (Entry entry : overlapping(first, count)) {
            long shared = Math.min(first + count, entry.firstRow + entry.rows) - Math.max(first, entry.firstRow);
            sum += (double) entry.bytes * shared / entry.rows;
        }
        return (long) sum;
    }

    /** The sizes of the batches as they were appended, but for empty ones. */
    List<Integer> batchSizes() {
        return entries.stream().map(Entry::rows).toList();
    }

    /** The same, but with runs of small batches as one, for a table that is read from end to end. */
    List<Integer> coalescedSizes() {
        long longestRun = Math.max(FEWEST_COALESCED, spill.batchesPerPage(slots));
        List<Integer> sizes = new ArrayList<>();
        for (int from = 0, to; from < entries.size(); from = to) {
            int count = entries.get(from).rows;
            long weight = entries.get(from).bytes;
            for (to = from + 1; to < entries.size() && to - from < longestRun; to++) {
                Entry next = entries.get(to);
                weight += next.bytes;
                if (next.rows >= BatchCoalescer.ENOUGH_ROWS
                        || count > BatchCoalescer.MOST_ROWS - next.rows
                        || weight > spill.budget().pageBytes()) {
                    break;
                }
                count += next.rows;
            }
            sizes.add(count);
        }
        return sizes;
    }

    /** How many stored batches some rows lie in. */
    int batchCount(long first, int count) {
        return overlapping(first, count).size();
    }

    void append(SlotTable slotTable) {
        for (int batch = 0; batch < slotTable.batches().count(); batch++) {
            append(slotTable, batch);
        }
    }

    private void append(SlotTable slotTable, int batch) {
        int count = slotTable.batches().size(batch);
        if (count == 0) {
            return;
        }
        Workers.checkInterrupt();
        List<Chunk> chunks = slots.stream()
                .map(slot -> slotTable.get(slot).chunks().get(batch))
                .toList();
        long before = file.size();
        StoredBatch stored = StoredBatch.write(file, count, fields, chunks);
        entries.add(new Entry(rows, count, file.size() - before - stored.metadataLength(), stored));
        rows += count;
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] += chunks.get(i).size();
        }
    }

    @Override
    public void read(Page page, Collection<Integer> wanted, SlotTable into, Context context) {
        read(page.firstRow(), wanted, into, context);
    }

    /** Some rows, which stay this run's. */
    ColumnGroup slice(long from, long to) {
        return new ColumnGroup() {
            @Override
            public List<Integer> slots() {
                return slots;
            }

            @Override
            public long bytes(int slot) {
                return (long) ((double) SpilledRun.this.bytes(slot) * (to - from) / rows);
            }

            @Override
            public void read(Page page, Collection<Integer> wanted, SlotTable into, Context context) {
                SpilledRun.this.read(from + page.firstRow(), wanted, into, context);
            }

            @Override
            public void close() {}
        };
    }

    /** Fills slots of a slot table with as many rows as it has. */
    void read(long first, Collection<Integer> wanted, SlotTable into, Context context) {
        List<Entry> found = overlapping(first, into.rows());
        Set<Integer> isWanted = new HashSet<>(wanted);
        List<Integer> own = slots.stream().filter(isWanted::contains).toList();
        List<Block> blocks = new ArrayList<>();
        try (SlotTable stored =
                spill.slotTable(Batches.of(found.stream().mapToInt(Entry::rows).toArray()))) {
            List<List<Chunk>> batches = new ArrayList<>();
            for (Entry entry : found) {
                Workers.checkInterrupt();
                batches.add(entry.stored.read(
                        file, fields, i -> isWanted.contains(slots.get(i)), context.memory(), blocks));
            }
            spill.fill(stored, own, batches);
            int skipped = found.isEmpty() ? 0 : (int) (first - found.get(0).firstRow);
            stored.copyRange(own, skipped, into, context);
        } finally {
            blocks.forEach(Block::close);
            if (found.size() > into.batches().count()) {
                // Blocks that were copied from are too small to use again, and every allocation would search them.
                context.memory().trim();
            }
        }
    }

    private List<Entry> overlapping(long first, int count) {
        return count == 0 ? List.of() : entries.subList(indexOf(first), indexOf(first + count - 1) + 1);
    }

    private int indexOf(long row) {
        int low = 0;
        for (int span = entries.size(); span > 1; span -= span / 2) {
            low += entries.get(low + span / 2).firstRow <= row ? span / 2 : 0;
        }
        return low;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            file.close();
        }
    }
}
