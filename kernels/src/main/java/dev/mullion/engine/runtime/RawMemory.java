package dev.mullion.engine.runtime;

import org.apache.arrow.memory.util.MemoryUtil;

/** Bulk copies between arrays and raw memory, which Arrow offers for bytes alone. */
public final class RawMemory {
    private RawMemory() {}

    public static void read(long address, long[] into, int at, int count) {
        for (int i = 0; i < count; i++) {
            into[at + i] = MemoryUtil.getLong(address + ((long) i << 3));
        }
    }
}
