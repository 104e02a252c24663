package dev.mullion.engine.column;

import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Memory;
import java.util.SplittableRandom;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * A hash table that numbers byte strings, which stay where they lie. A slot holds a value's first and last eight bytes,
 * so those of up to sixteen are told apart without leaving it.
 */
final class ByteTable implements AutoCloseable {
    private static final int SLOT = 3;
    private static final long SEED = new SplittableRandom().nextLong();
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final Memory memory;
    private Block slots;

    /** The address and the length of each value. */
    private Block values;

    private long mask = 63;
    private int count;

    ByteTable(Memory memory) {
        this.memory = memory;
        slots = emptySlots();
        values = memory.longs(mask + 1);
    }

    private Block emptySlots() {
        Block block = memory.longs(SLOT * (mask + 1));
        MemoryUtil.setMemory(block.address(), block.size(), (byte) 0);
        return block;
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

    /** The value's number, which is the next one if it is new. */
    int idOf(long address, int length) {
        long head;
        long tail;
        if (length >= Long.BYTES) {
            head = MemoryUtil.getLong(address);
            tail = MemoryUtil.getLong(address + length - Long.BYTES);
        } else if (length >= Integer.BYTES) {
            head = MemoryUtil.getInt(address);
            tail = MemoryUtil.getInt(address + length - Integer.BYTES);
        } else {
            head = length == 0
                    ? 0
                    : MemoryUtil.getByte(address) << 8 | (MemoryUtil.getByte(address + length / 2) & 0xFF);
            tail = length == 0 ? 0 : MemoryUtil.getByte(address + length - 1);
        }
        long hash = mix(mix(head ^ SEED) + tail + length);
        for (int at = Long.BYTES; at < length - Long.BYTES; at += Long.BYTES) {
            hash = mix(hash ^ MemoryUtil.getLong(address + at));
        }
        for (long slot = hash & mask; ; slot = (slot + 1) & mask) {
            long entry = slots.getLong(SLOT * slot);
            int id = (int) entry - 1;
            if (id < 0) {
                return add(SLOT * slot, head, tail, address, length);
            }
            if (slots.getLong(SLOT * slot + 1) == head
                    && slots.getLong(SLOT * slot + 2) == tail
                    && entry >>> 32 == length
                    && (length <= 2 * Long.BYTES || ByteValues.areEqual(address, address(id), length))) {
                return id;
            }
        }
    }

    private static long mix(long word) {
        return Math.multiplyHigh(word, MIX) ^ (word * MIX);
    }

    private int add(long at, long head, long tail, long address, int length) {
        int id = count++;
        slots.setLong(at, (long) length << 32 | count);
        slots.setLong(at + 1, head);
        slots.setLong(at + 2, tail);
        values.setLong(2L * id, address);
        values.setLong(2L * id + 1, length);
        // Collisions cost mispredicted branches, so a table that fits the cache is kept sparse.
        if (count > mask / (mask < 1 << 13 ? 8 : 2)) {
            grow();
        }
        return id;
    }

    private void grow() {
        try (Block known = values) {
            int total = count;
            slots.close();
            mask = (mask < 1 << 20 ? 4 : 2) * (mask + 1) - 1;
            slots = emptySlots();
            values = memory.longs(mask + 1);
            count = 0;
            for (long id = 0; id < total; id++) {
                idOf(known.getLong(2 * id), (int) known.getLong(2 * id + 1));
            }
        }
    }

    @Override
    public void close() {
        slots.close();
        values.close();
    }
}
