package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;

import dev.mullion.model.DataException;

/**
 * The levels of one leaf, a byte each, as one of the nodes above it sees them: an entry starts a value of that node unless
 * its repetition level is deeper. Levels that can only be zero are left out.
 *
 * @param isComplete whether every entry has a value in the leaf
 */
record Levels(Bytes definitions, Bytes repetitions, int count, boolean isComplete) {
    static int checkedCount(long count) {
        if (count >= Integer.MAX_VALUE) {
            throw new DataException("the lists of one batch have over " + (Integer.MAX_VALUE - 1) + " values");
        }
        return (int) count;
    }

    Validity validity(Node node, Arena arena) {
        boolean isFlat = repetitions.size() == 0;
        if (isFlat && isComplete) {
            return Validity.allValid(count, arena);
        }
        long defined = definitions.address();
        int length = count;
        if (!isFlat) {
            defined = arena.sized(count).address();
            length = copyFirstDefinitions(node.repetition(), defined);
        }
        Bytes bits = arena.sized(Validity.bytesFor(length));
        int valid = 0;
        for (long done = 0; done < length; done += Long.SIZE) {
            long word = atLeast(node.definition(), defined + done, (int) Math.min(Long.SIZE, length - done));
            putLong(bits.address() + done / 8, word);
            valid += Long.bitCount(word);
        }
        return new Validity(bits, length, length - valid);
    }

    /** Copies the definition level of each entry that starts a value, and returns how many do. */
    private int copyFirstDefinitions(int repetition, long target) {
        long defined = definitions.address();
        long repeated = repetitions.address();
        int length = 0;
        for (int i = 0; i < count; i++) {
            putByte(target + length, getByte(defined + i));
            length += level(repeated, i) <= repetition ? 1 : 0;
        }
        return length;
    }

    private static long atLeast(int least, long levels, int count) {
        long word = 0;
        for (int i = 0; i < count; i++) {
            word |= (long) ((least - 1 - level(levels, i)) >>> 31) << i;
        }
        return word;
    }

    /** The 32-bit offsets of so many lists. */
    Bytes offsets(Node.Repeated list, int lists, Arena arena) {
        Bytes offsets = arena.sized(4 * (lists + 1L));
        long target = offsets.address();
        long defined = definitions.address();
        long repeated = repetitions.address();
        int started = 0;
        int elements = 0;
        boolean isOpen = false;
        for (int i = 0; i < count; i++) {
            int repetition = level(repeated, i);
            boolean isElement = level(defined, i) > list.definition();
            if (repetition <= list.repetition()) {
                Damage.unless(started < lists, "its members disagree on their lists");
                putInt(target + 4L * started++, elements);
                isOpen = isElement;
            } else {
                Damage.unless(isOpen && isElement, "its levels continue a list that is null or empty");
            }
            elements += isElement && repetition <= list.repetition() + 1 ? 1 : 0;
        }
        Damage.unless(started == lists, "its members disagree on their lists");
        putInt(target + 4L * lists, elements);
        return offsets;
    }

    /**
     * The levels as the list's element sees them.
     *
     * @param padding how many null elements stand for a list without any, which a list of fixed size needs
     */
    Levels elements(Node.Repeated list, int padding, Arena arena) {
        if (isComplete) {
            return this;
        }
        long defined = definitions.address();
        long repeated = repetitions.address();
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += level(defined, i) > list.definition() ? 1 : padding;
        }
        Levels kept = new Levels(arena.sized(checkedCount(total)), arena.sized(total), (int) total, false);
        long keptDefined = kept.definitions.address();
        long keptRepeated = kept.repetitions.address();
        for (int i = 0; i < count; i++) {
            int copies = level(defined, i) > list.definition() ? 1 : padding;
            for (int copy = 0; copy < copies; copy++) {
                putByte(keptDefined++, getByte(defined + i));
                putByte(keptRepeated++, getByte(repeated + i));
            }
        }
        return kept;
    }

    private static int level(long levels, int index) {
        return getByte(levels + index) & 0xFF;
    }
}
