package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.model.DataException;
import java.util.Arrays;

/**
 * Takes rows apart into one column's repetition levels, definition levels and values, as in Dremel (Melnik et al., 2010).
 * All the rows take each {@link Step} together.
 *
 * <p>An entry is what gets a pair of levels: a value, a null or an empty list. On the way down it is a position in the
 * array at hand, or, once it has ended, the complement of its definition level.
 */
final class Shredder {
    /** The most entries and bytes of values that are taken at once, unless they are those of a single row. */
    private static final int MAX_ENTRIES = 1 << 15;

    private static final int MAX_BYTES = 1 << 18;

    final Values values;

    private int[] entries = {};
    private int[] repetitions = {};
    private int[] definitions = {};
    private int[] spareEntries = {};
    private int[] spareRepetitions = {};
    private int count;
    private boolean anyEnded;

    Shredder(Values values) {
        this.values = values;
    }

    /** The number of entries. */
    int count() {
        return count;
    }

    /** Only for a column in a list. */
    int[] repetitions() {
        return repetitions;
    }

    /** Only if there are fewer values than entries. */
    int[] definitions() {
        return definitions;
    }

    /** Returns false if these are several rows, and too much to take at once. */
    boolean shred(Column column, Batch batch, int from, int rows) {
        start(from, rows);
        if (column.maxRepetition() > 0) {
            repetitions = room(repetitions, rows);
            Arrays.fill(repetitions, 0, rows, 0);
        }
        Chunk array = batch.arrays().get(column.field());
        int slotDefinition = 0;
        for (Step step : column.steps()) {
            Chunk target = step.target(array, batch);
            if (step instanceof Step.Nulls nulls) {
                endNulls(nulls, array);
            } else if (step instanceof Step.Lookup lookup) {
                lookUp(lookup.indices(), array, target.rows());
            } else if (step instanceof Step.Runs runs) {
                findRuns(runs.width(), array.children().get(0));
            } else if (step instanceof Step.Elements list) {
                long total = countElements(list, array);
                if (total > MAX_ENTRIES && rows > 1) {
                    return false;
                }
                if (list.layout() == Step.ListLayout.FIXED && anyEndedFrom(slotDefinition)) {
                    column.survey().nullFixedLists.set(list.repetition());
                }
                enterLists(list, array, total);
                slotDefinition = list.definition() + 1;
            }
            array = target;
        }
        readValues(column, array);
        if (rows == 1 && values.bytes > Integer.MAX_VALUE) {
            throw ByteSink.rowTooLarge();
        }
        return rows == 1 || values.bytes <= MAX_BYTES;
    }

    /** Reads all of a leaf array's values, whether a row has them or not. */
    void readAll(Column column, Chunk leaf) {
        start(0, leaf.rows());
        endNulls(new Step.Nulls(0, false), leaf);
        readValues(column, leaf);
    }

    private void start(int from, int rows) {
        entries = room(entries, rows);
        count = rows;
        anyEnded = false;
        int[] positions = entries;
        for (int i = 0; i < rows; i++) {
            positions[i] = from + i;
        }
    }

    private void endNulls(Step.Nulls step, Chunk array) {
        boolean isNullType = array.buffers().isEmpty();
        if (isNullType || array.nulls() > 0) {
            boolean found = isNullType ? endAll(step.definition()) : endUnset(array.address(0), step.definition());
            if (found && step.required()) {
                throw new DataException("it has a null, though the schema says that it is not nullable");
            }
            anyEnded |= found;
        }
    }

    private boolean endAll(int definition) {
        boolean found = false;
        for (int i = 0; i < count; i++) {
            if (entries[i] >= 0) {
                entries[i] = ~definition;
                found = true;
            }
        }
        return found;
    }

    private boolean endUnset(long validity, int definition) {
        int[] positions = entries;
        boolean found = false;
        for (int i = 0, n = count; i < n; i++) {
            if (positions[i] >= 0 && Bitmaps.get(validity, positions[i]) == 0) {
                positions[i] = ~definition;
                found = true;
            }
        }
        return found;
    }

    private void lookUp(ValueReader.Numbers reader, Chunk indices, int size) {
        spareEntries = room(spareEntries, count);
        int[] positions = spareEntries;
        for (int i = 0; i < count; i++) {
            positions[i] = Math.max(entries[i], 0);
        }
        values.reset(count);
        if (indices.rows() > 0) {
            reader.read(indices, positions, values);
        }
        for (int i = 0; i < count; i++) {
            if (entries[i] >= 0) {
                long index = values.words[i];
                if (index < 0 || index >= size) {
                    throw new DataException("the index " + index + " is outside its dictionary of " + size + " values");
                }
                entries[i] = (int) index;
            }
        }
    }

    private void findRuns(int width, Chunk runEnds) {
        long ends = runEnds.address(1);
        int run = 0;
        int start = 0;
        int end = 0;
        for (int i = 0; i < count; i++) {
            int row = entries[i];
            if (row >= 0) {
                if (row < start || row >= end) {
                    run = runOf(row, ends, width, runEnds.rows());
                    start = row;
                    end = ValueReader.integer(ends, width, run);
                }
                entries[i] = run;
            }
        }
    }

    private static int runOf(int row, long ends, int width, int runs) {
        int low = 0;
        for (int high = runs - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (ValueReader.integer(ends, width, middle) > row) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Whether an entry has ended at this level or above. Below that of the innermost list, it is no element of it. */
    private boolean anyEndedFrom(int definition) {
        boolean found = false;
        for (int i = 0; i < count; i++) {
            found |= ~entries[i] >= definition;
        }
        return found;
    }

    private long countElements(Step.Elements list, Chunk array) {
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += entries[i] < 0 ? 1 : Math.max(1, list.size(array, entries[i]));
        }
        return total;
    }

    private void enterLists(Step.Elements list, Chunk array, long total) {
        if (total > Integer.MAX_VALUE - Long.BYTES) {
            throw ByteSink.rowTooLarge();
        }
        int[] inner = room(spareEntries, (int) total);
        int[] levels = room(spareRepetitions, (int) total);
        int at = 0;
        for (int i = 0; i < count; i++) {
            int size = entries[i] < 0 ? 0 : list.size(array, entries[i]);
            levels[at] = repetitions[i];
            if (size == 0) {
                inner[at++] = entries[i] < 0 ? entries[i] : ~list.definition();
                anyEnded = true;
                continue;
            }
            int first = list.start(array, entries[i]);
            inner[at++] = first;
            for (int k = 1; k < size; k++) {
                levels[at] = list.repetition();
                inner[at++] = first + k;
            }
        }
        spareEntries = entries;
        spareRepetitions = repetitions;
        entries = inner;
        repetitions = levels;
        count = at;
    }

    private void readValues(Column column, Chunk leaf) {
        values.reset(anyEnded ? splitOffDefinitions(column.maxDefinition()) : count);
        if (values.count > 0) {
            column.type().reader().read(leaf, entries, values);
        }
    }

    /** Leaves only the positions of values among the entries, and returns how many there are. */
    private int splitOffDefinitions(int maxDefinition) {
        definitions = room(definitions, count);
        int[] levels = definitions;
        int[] positions = entries;
        int present = 0;
        for (int i = 0, n = count; i < n; i++) {
            int entry = positions[i];
            levels[i] = entry < 0 ? ~entry : maxDefinition;
            positions[present] = entry;
            present += ~entry >>> 31;
        }
        return present;
    }

    private static int[] room(int[] array, int length) {
        return array.length < length ? new int[length] : array;
    }
}
