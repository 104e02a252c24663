package dev.mullion.io.parquet.write;

import java.util.Arrays;

/** The dictionary of one column chunk: its page, and a hash table with linear probing that finds values in it. */
final class DictionaryEncoder implements AutoCloseable {
    /** A dictionary with so many entries or bytes is full. */
    private static final int MAX_ENTRIES = 1 << 16;

    private static final int MAX_BYTES = 1 << 20;

    /** The entries, in the plain encoding. */
    final ByteSink page;

    private final LeafType type;
    private final boolean isBounded;

    /** An entry's index plus one, or 0 where there is none. */
    private int[] slots = {};

    private int shift;

    /** For each entry, the number itself or the hash of the byte array. */
    private long[] keys = {};

    /** Where each entry starts in the page, and where the last ends. */
    private int[] offsets = {0};

    private boolean[] used = {};
    private int size;

    /** Polars cannot read its categoricals from plain pages, so only the row group bounds their dictionaries. */
    DictionaryEncoder(Column column, ByteSink page) {
        type = column.type();
        isBounded = !column.isCategorical();
        this.page = page;
        grow();
    }

    int size() {
        return size;
    }

    /** On and off the heap. */
    long bytes() {
        return page.size() + 4L * slots.length + 13L * keys.length;
    }

    /** Finds the values' indices, adding those that are new. Returns false, part way, if there is no room for them. */
    boolean index(Values values, int[] indices) {
        for (int at = 0; ; ) {
            at = type.isNumber() ? findNumbers(values, at, indices) : findByteArrays(values, at, indices);
            if (at == values.count) {
                return true;
            } else if (isBounded && (size == MAX_ENTRIES || page.size() >= MAX_BYTES)) {
                return false;
            }
            indices[at] = add(values, at);
            at++;
        }
    }

    /** Widens the bounds by those of the indexed values that no row had before. */
    void noteUse(Values values, int[] indices, Bounds bounds) {
        for (int at = nextUnused(indices, 0, values.count);
                at < values.count;
                at = nextUnused(indices, at, values.count)) {
            used[indices[at]] = true;
            bounds.add(values, at, at + 1);
        }
    }

    /** Drops all but the first entries from the page. Nothing may be indexed after this. */
    void truncate(int entries) {
        size = entries;
        page.truncate(offsets[entries]);
    }

    private int nextUnused(int[] indices, int from, int to) {
        int at = from;
        while (at < to && used[indices[at]]) {
            at++;
        }
        return at;
    }

    /** Stops at the first value that is not an entry, and returns its place. */
    private int findNumbers(Values values, int from, int[] indices) {
        long[] numbers = values.words;
        for (int i = from; i < values.count; i++) {
            int index = slots[slotOf(numbers[i])] - 1;
            if (index < 0) {
                return i;
            }
            indices[i] = index;
        }
        return values.count;
    }

    private int findByteArrays(Values values, int from, int[] indices) {
        for (int i = from; i < values.count; i++) {
            int index = slots[slotOf(values.words[i], values.lengths[i])] - 1;
            if (index < 0) {
                return i;
            }
            indices[i] = index;
        }
        return values.count;
    }

    /** The slot that has a number, or else an empty one. */
    private int slotOf(long number) {
        int slot = home(number);
        while (slots[slot] != 0 && keys[slots[slot] - 1] != number) {
            slot = after(slot);
        }
        return slot;
    }

    private int slotOf(long address, int length) {
        long hash = ByteArrays.hash(address, length);
        int slot = home(hash);
        while (slots[slot] != 0 && !(keys[slots[slot] - 1] == hash && isEntry(slots[slot] - 1, address, length))) {
            slot = after(slot);
        }
        return slot;
    }

    private boolean isEntry(int index, long address, int length) {
        int start = offsets[index] + type.lengthPrefix();
        return ByteArrays.compare(address, length, page.address() + start, offsets[index + 1] - start) == 0;
    }

    private int home(long key) {
        return (int) (ByteArrays.mix(key) >>> shift);
    }

    private int after(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    private int add(Values values, int at) {
        if (size == keys.length) {
            grow();
        }
        keys[size] = type.isNumber() ? values.words[at] : ByteArrays.hash(values.words[at], values.lengths[at]);
        insert(size);
        PlainEncoder.write(type, values, at, at + 1, page);
        offsets[size + 1] = page.size();
        return size++;
    }

    private void insert(int index) {
        int slot = home(keys[index]);
        while (slots[slot] != 0) {
            slot = after(slot);
        }
        slots[slot] = index + 1;
    }

    /** Collisions cost mispredicted branches, so a table that fits the cache is kept sparser. */
    private void grow() {
        int capacity = Math.max(16, 4 * keys.length);
        keys = Arrays.copyOf(keys, capacity);
        offsets = Arrays.copyOf(offsets, capacity + 1);
        used = Arrays.copyOf(used, capacity);
        slots = new int[capacity * (capacity <= 1024 ? 8 : 4)];
        shift = Long.numberOfLeadingZeros(slots.length - 1);
        for (int index = 0; index < size; index++) {
            insert(index);
        }
    }

    @Override
    public void close() {
        page.close();
    }
}
