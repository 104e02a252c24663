package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;
import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;

import dev.mullion.model.DataException;

/**
 * Decoded values of a physical type, without nulls: side by side if they have one width, and otherwise in padded memory
 * behind Arrow's 32-bit offsets. A boolean takes a byte.
 */
final class Values {
    /** The width of byte arrays. */
    static final int VARIABLE = 0;

    private final int width;
    private final Bytes data;
    private final Bytes offsets;
    private int count;

    /** The expected count and bytes of byte arrays only save growing. */
    Values(int width, int expectedCount, long expectedBytes, Arena arena) {
        this.width = width;
        data = arena.empty(width == VARIABLE ? expectedBytes + Bytes.PADDING : (long) expectedCount * width);
        offsets = arena.empty(width == VARIABLE ? 4 * (expectedCount + 1L) : 0);
        putInt(offsets.append(4), 0);
    }

    int width() {
        return width;
    }

    int count() {
        return count;
    }

    Bytes data() {
        return data;
    }

    Bytes offsets() {
        return offsets;
    }

    long address(int index) {
        return data.address() + (width == VARIABLE ? getInt(offsets.address() + 4L * index) : (long) index * width);
    }

    int length(int index) {
        return (int) (address(index + 1) - address(index));
    }

    /** Adds values of the fixed width, and returns the address for their bytes. */
    long append(int added) {
        count += added;
        return data.append((long) added * width);
    }

    /** Adds values of these lengths, and returns the address of padded memory for their bytes. */
    long append(int[] lengths, int added) {
        long end = data.size();
        if (width == VARIABLE) {
            long ends = offsets.append(4L * added);
            for (int i = 0; i < added; i++) {
                end += lengths[i];
                putInt(ends + 4L * i, (int) end);
            }
            if (end > Integer.MAX_VALUE) {
                throw new DataException("one batch has over 2 GB of text; write the file with smaller row groups");
            }
        } else {
            for (int i = 0; i < added; i++) {
                Damage.unless(lengths[i] == width, "a value does not have its column's fixed length");
                end += width;
            }
        }
        count += added;
        return data.appendPadded(end - data.size());
    }

    void clear() {
        count = 0;
        data.clear();
        offsets.clear();
        offsets.append(4);
    }

    Values copy(Arena arena) {
        Values copy = new Values(width, count, data.size(), arena);
        copy.count = count;
        copyMemory(data.address(), copy.data.append(data.size()), data.size());
        copy.offsets.clear();
        copyMemory(offsets.address(), copy.offsets.append(offsets.size()), offsets.size());
        return copy;
    }
}
