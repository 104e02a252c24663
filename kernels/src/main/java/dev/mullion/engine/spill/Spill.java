package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import dev.mullion.model.tree.Limits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;

/** What all steps of one run share. Closing it removes every temporary file, so a step that fails need not. */
final class Spill implements AutoCloseable {
    private final Plan plan;
    private final List<Field> fields;
    private final BufferAllocator allocator;
    private final Options options;
    private final SpillFile.Disk disk;
    private final Budget budget;
    private final long resultsPerRow;
    private final int computedColumns;
    private final List<SpillFile> files = new ArrayList<>();
    private final Map<Long, Column> dictionaries = new HashMap<>();

    Spill(Plan plan, BufferAllocator allocator, Options options, SpillFile.Disk disk) {
        this.plan = plan;
        this.allocator = allocator;
        this.options = options;
        this.disk = disk;
        fields = new ArrayList<>(plan.slots());
        fields.add(ValueType.INT64.toField("row number"));
        fields.add(ValueType.INT64.toField("position"));
        budget = new Budget(allocator, options);
        resultsPerRow = Budget.resultsPerRow(plan);
        computedColumns = plan.stages().stream()
                .mapToInt(stage -> stage.assignments().size())
                .sum();
    }

    Budget budget() {
        return budget;
    }

    /** What a page must leave room for beside its stored rows: results, and the numbers that move rows about. */
    long extraPerRow() {
        return resultsPerRow + 3 * Long.BYTES;
    }

    List<Field> fields() {
        return fields;
    }

    /** A slot after the plan's, by which rows that were sorted for a window find their way back. */
    int rowNumberSlot() {
        return fields.size() - 2;
    }

    /** The chunks of one batch of these slots once it has its results, and one for the batch itself. */
    int chunksPerBatch(Collection<Integer> slots) {
        return slots.size() + computedColumns + 1;
    }

    long batchesPerPage(Collection<Integer> slots) {
        return Math.max(1, budget.chunksPerPage() / chunksPerBatch(slots));
    }

    Field field(int slot) {
        return fields.get(slot);
    }

    /** A slot after the plan's, for row numbers. */
    int positionSlot() {
        return fields.size() - 1;
    }

    /** Some stages as a plan of their own. */
    Plan plan(List<Stage> stages, Collection<Integer> results) {
        return new Plan(fields, stages, List.copyOf(results), plan.schema(), List.of());
    }

    /** Takes over the dictionaries of the whole input. */
    void adopt(Map<Long, Column> unified) {
        dictionaries.putAll(unified);
    }

    Map<Long, Column> dictionaries() {
        return Collections.unmodifiableMap(dictionaries);
    }

    /** One batch of the result, as a table of the caller's. */
    Table result(int rows, List<Chunk> chunks) {
        dictionaries.values().forEach(Column::retain);
        return Table.of(plan.schema(), Batches.of(rows), List.of(chunks), Map.copyOf(dictionaries));
    }

    SlotTable slotTable(Batches batches) {
        return new SlotTable(fields, dictionaries, batches);
    }

    /** A slot table of no batches, with these slots filled. */
    SlotTable noRows(List<Integer> slots) {
        SlotTable slotTable = slotTable(Batches.of());
        fill(slotTable, slots, List.of());
        return slotTable;
    }

    void fill(SlotTable slotTable, int slot, List<Chunk> chunks) {
        DictionaryEncoding encoding = field(slot).getDictionary();
        Column dictionary = encoding == null ? null : dictionaries.get(encoding.getId());
        slotTable.put(slot, new Column(field(slot), chunks, slotTable.batches(), dictionary));
    }

    /** @param batches for each batch of the slot table, a chunk for each slot */
    void fill(SlotTable slotTable, List<Integer> slots, List<List<Chunk>> batches) {
        for (int i = 0; i < slots.size(); i++) {
            int index = i;
            fill(
                    slotTable,
                    slots.get(i),
                    batches.stream().map(batch -> batch.get(index)).toList());
        }
    }

    /** For work on a page, which is small by its making. */
    Context context() {
        return context(allocator);
    }

    Context context(BufferAllocator from) {
        return Context.open(from, options);
    }

    /** An allocator that refuses to go past this size. */
    BufferAllocator bounded(long bytes) {
        return allocator.newChildAllocator("mullion", 0, bytes);
    }

    /** Loads a whole table, runs a plan on it and appends the results, unless that takes more memory than there is. */
    boolean attempt(Plan part, DiskTable table, SpilledRun results, List<Integer> reads) {
        long allowance = budget.allowance(part, table.rows());
        if (table.rows() > Limits.ROWS || table.bytes(reads) > allowance) {
            return false;
        }
        try (BufferAllocator bounded = bounded(allowance);
                Context context = context(bounded);
                SlotTable slotTable = table.readAll(reads, context)) {
            Execution.run(part, slotTable, context, done -> {});
            results.append(slotTable);
            return true;
        } catch (OutOfMemoryException e) {
            return false;
        }
    }

    SpillFile newFile() {
        files.removeIf(file -> !file.isOpen());
        SpillFile file = new SpillFile(disk, options.tempDirectory());
        files.add(file);
        return file;
    }

    /** A spilled run in a file of its own. */
    SpilledRun newSpilledRun(Collection<Integer> slots) {
        try (SpillFile file = newFile()) {
            return new SpilledRun(this, file, slots);
        }
    }

    @Override
    public void close() {
        files.forEach(SpillFile::discard);
        dictionaries.values().forEach(Column::close);
        dictionaries.clear();
    }
}
