package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.setMemory;

import dev.mullion.model.DataException;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * The distinct byte arrays of one chunk of an Arrow dictionary column, in their order of arrival: those of its dictionary
 * page, and then those of pages that fell back to another encoding.
 */
final class DictionaryBuilder {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** So that no file can be made to collide. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private final ArrowType.Int indexType;
    private final Values entries;
    private final int[] length = new int[1];

    /** Open addressing, at most half full. A slot holds an entry's index plus one. */
    private final Bytes slots;

    private long slotMask;
    private int published = -1;

    DictionaryBuilder(ArrowType.Int indexType, Arena arena) {
        this.indexType = indexType;
        entries = new Values(Values.VARIABLE, 0, 0, arena);
        slots = arena.empty(0);
        rehash(64);
    }

    /** Appends the 32-bit index of each value, and adds the values that are new. */
    void encode(Values values, Values indices) {
        long target = indices.append(values.count());
        for (int i = 0; i < values.count(); i++) {
            putInt(target + 4L * i, indexOf(values.address(i), values.length(i)));
        }
        int bits = indexType.getBitWidth() - (indexType.getIsSigned() ? 1 : 0);
        if (bits < 31 && entries.count() > 1 << bits) {
            throw new DataException("it has more distinct values than the " + indexType.getBitWidth()
                    + "-bit indices of its dictionary can number");
        }
    }

    /** A copy of the entries, or null if they are those of the last call. */
    @Nullable
    Values changedEntries(Arena arena) {
        if (published == entries.count()) {
            return null;
        }
        published = entries.count();
        return entries.copy(arena);
    }

    private int indexOf(long value, int size) {
        long slot = find(value, size);
        if (getInt(slot) != 0) {
            return getInt(slot) - 1;
        }
        length[0] = size;
        Bytes.copyPadded(value, entries.append(length, 1), size);
        putInt(slot, entries.count());
        if (entries.count() > slotMask / 2) {
            rehash(2 * (slotMask + 1));
        }
        return entries.count() - 1;
    }

    /** The address of the slot that has the value, or of the free one where it belongs. */
    private long find(long value, int size) {
        long hash = seed + size;
        for (int at = 0; at < size; at += Long.BYTES) {
            hash = (hash ^ word(value, at, size)) * MULTIPLIER;
            hash ^= hash >>> 32;
        }
        for (long probe = (hash * MULTIPLIER) >>> 32; ; probe++) {
            long slot = slots.address() + 4 * (probe & slotMask);
            if (getInt(slot) == 0 || isEntry(getInt(slot) - 1, value, size)) {
                return slot;
            }
        }
    }

    private boolean isEntry(int index, long value, int size) {
        long entry = entries.address(index);
        boolean equal = entries.length(index) == size;
        for (int at = 0; equal && at < size; at += Long.BYTES) {
            equal = word(entry, at, size) == word(value, at, size);
        }
        return equal;
    }

    /** Eight bytes of a padded value, less those past its end. */
    private static long word(long value, int at, int size) {
        return getLong(value + at) << (8 * Math.max(0, Long.BYTES - (size - at)));
    }

    private void rehash(long capacity) {
        slots.clear();
        setMemory(slots.append(4 * capacity), 4 * capacity, (byte) 0);
        slotMask = capacity - 1;
        for (int i = 0; i < entries.count(); i++) {
            putInt(find(entries.address(i), entries.length(i)), i + 1);
        }
    }
}
