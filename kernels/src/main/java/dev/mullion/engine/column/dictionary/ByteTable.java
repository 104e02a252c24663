package dev.mullion.engine.column.dictionary;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Memory;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * A hash table that numbers byte strings, which stay where they lie. A slot holds a value's length and number, its
 * first and last eight bytes, and its address, so those of up to sixteen bytes are told apart without leaving it.
 */
final class ByteTable implements AutoCloseable {
    private static final int SLOT = 4;
    private static final int HEAD = 1;
    private static final int TAIL = 2;
    private static final int ADDRESS = 3;
    private static final int LONGEST_IN_SLOT = 2 * Long.BYTES;
    private static final int CACHED_SLOTS = 1 << 14;

    /** The values whose slots are fetched from memory together. */
    private static final int GROUP = 128;

    private static final long SEED = new SplittableRandom().nextLong();
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final Memory memory;
    private final long[] hashes = new long[GROUP];
    private Block slots;

    /** The address and the length of each value. */
    private Block values;

    private long mask = 8 * GROUP - 1;
    private int count;

    @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the reads that fill the cache.
    private long fetched;

    ByteTable(Memory memory) {
        this.memory = memory;
        slots = emptySlots();
        values = memory.longs(2 * room());
    }

    private Block emptySlots() {
        Block block = memory.longs(SLOT * (mask + 1));
        MemoryUtil.setMemory(block.address(), block.size(), (byte) 0);
        return block;
    }

    /** Collisions cost mispredicted branches, so a table that fits the cache is kept sparse. */
    private long room() {
        return (mask + 1) / 8 * (mask < CACHED_SLOTS ? 1 : 5) + GROUP;
    }

    int count() {
        return count;
    }

    long address(int id) {
        return values.getLong(2L * id);
    }

    int length(int id) {
        return (int) values.getLong(2L * id + 1);
    }

    /** Gives each located row its value's number, which is the next one if the value is new, or -1 if it is null. */
    void number(Lane located, int rows, int[] ids) {
        long[] addresses = located.values();
        long[] lengths = located.high();
        byte[] valid = located.valid();
        for (int from = 0; from < rows; from += GROUP) {
            int size = Math.min(GROUP, rows - from);
            if (count + size > room()) {
                grow();
            }
            for (int i = 0; i < size; i++) {
                hashes[i] = hash(addresses[from + i], Scratch.checkLength(lengths[from + i]));
            }
            if (mask >= CACHED_SLOTS) {
                fetch(size);
            }
            for (int i = from; i < from + size; i++) {
                ids[i] = valid[i] == 0 ? -1 : idOf(hashes[i - from], addresses[i], (int) lengths[i]);
            }
        }
    }

    /** The numbers here of another table's values. */
    int[] adopt(ByteTable other) {
        int[] adopted = new int[other.count];
        int[] ids = new int[GROUP];
        Lane located = Lane.withRoomFor(GROUP);
        Arrays.fill(located.valid(), (byte) 1);
        for (int from = 0; from < other.count; from += GROUP) {
            int size = Math.min(GROUP, other.count - from);
            for (int i = 0; i < size; i++) {
                located.values()[i] = other.address(from + i);
                located.high()[i] = other.length(from + i);
            }
            number(located, size, ids);
            System.arraycopy(ids, 0, adopted, from, size);
        }
        return adopted;
    }

    /** Reads what the probes are about to. These reads do not wait for each other, so their cache misses overlap. */
    private void fetch(int size) {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += slots.getLong(SLOT * (hashes[i] & mask)) + slots.getLong(SLOT * ((hashes[i] + 1) & mask) + ADDRESS);
        }
        for (int i = 0; i < size; i++) {
            long at = SLOT * (hashes[i] & mask);
            sum += MemoryUtil.getByte(
                    slots.getLong(at) >>> 32 > LONGEST_IN_SLOT
                            ? slots.getLong(at + ADDRESS) + Long.BYTES
                            : slots.address());
        }
        fetched = sum;
    }

    private int idOf(long hash, long address, int length) {
        long head = head(address, length);
        long tail = tail(address, length);
        for (long slot = hash & mask; ; slot = (slot + 1) & mask) {
            long at = SLOT * slot;
            long entry = slots.getLong(at);
            if (entry == 0) {
                return add(at, head, tail, address, length);
            }
            if (slots.getLong(at + HEAD) == head
                    && slots.getLong(at + TAIL) == tail
                    && entry >>> 32 == length
                    && (length <= LONGEST_IN_SLOT || hasSameMiddle(address, slots.getLong(at + ADDRESS), length))) {
                return (int) entry - 1;
            }
        }
    }

    private static boolean hasSameMiddle(long a, long b, int length) {
        int at = Long.BYTES;
        while (at < length - Long.BYTES && MemoryUtil.getLong(a + at) == MemoryUtil.getLong(b + at)) {
            at += Long.BYTES;
        }
        return at >= length - Long.BYTES;
    }

    private static long head(long address, int length) {
        if (length >= Integer.BYTES) {
            return length >= Long.BYTES ? MemoryUtil.getLong(address) : MemoryUtil.getInt(address);
        }
        return length == 0 ? 0 : MemoryUtil.getByte(address) << 8 | (MemoryUtil.getByte(address + length / 2) & 0xFF);
    }

    private static long tail(long address, int length) {
        long end = address + length;
        if (length >= Integer.BYTES) {
            return length >= Long.BYTES ? MemoryUtil.getLong(end - Long.BYTES) : MemoryUtil.getInt(end - Integer.BYTES);
        }
        return length == 0 ? 0 : MemoryUtil.getByte(end - 1);
    }

    private static long hash(long address, int length) {
        long hash = mix(mix(head(address, length) ^ SEED) + tail(address, length) + length);
        for (int at = Long.BYTES; at < length - Long.BYTES; at += Long.BYTES) {
            hash = mix(hash ^ MemoryUtil.getLong(address + at));
        }
        return hash;
    }

    private static long mix(long word) {
        return Math.multiplyHigh(word, MIX) ^ (word * MIX);
    }

    private int add(long at, long head, long tail, long address, int length) {
        int id = count++;
        slots.setLong(at, (long) length << 32 | count);
        slots.setLong(at + HEAD, head);
        slots.setLong(at + TAIL, tail);
        slots.setLong(at + ADDRESS, address);
        values.setLong(2L * id, address);
        values.setLong(2L * id + 1, length);
        return id;
    }

    private void grow() {
        try (Block known = values) {
            int total = count;
            slots.close();
            mask = (mask < 1 << 20 ? 4 : 2) * (mask + 1) - 1;
            slots = emptySlots();
            values = memory.longs(2 * room());
            count = 0;
            for (long id = 0; id < total; id++) {
                long address = known.getLong(2 * id);
                int length = (int) known.getLong(2 * id + 1);
                idOf(hash(address, length), address, length);
            }
        }
    }

    @Override
    public void close() {
        slots.close();
        values.close();
    }
}
