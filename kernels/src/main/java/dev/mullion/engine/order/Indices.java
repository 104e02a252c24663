package dev.mullion.engine.order;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Memory;
import java.util.Arrays;

/**
 * For each row of a table, an index into a lane: off the heap, and in two bytes if they suffice. The loops that move
 * values read the indices where they lie, which hides the wait for them.
 */
final class Indices implements AutoCloseable {
    private final boolean narrow;
    private final Block block;

    /** @param limit above every index */
    Indices(int rows, int limit, Memory memory) {
        narrow = limit <= 1 << Short.SIZE;
        block = memory.bytes((long) rows * (narrow ? Short.BYTES : Integer.BYTES));
    }

    int get(long row) {
        return narrow ? block.getUnsignedShort(row) : block.getInt(row);
    }

    void write(int to, int count, int[] from) {
        if (narrow) {
            block.writeShorts(to, from, count);
        } else {
            block.write(to, from, 0, count);
        }
    }

    /** Copies the values that some rows name to consecutive places from {@code at}. */
    void gather(long from, int count, long[] source, long[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = source[get(from + i)];
        }
    }

    /** Copies the values that some rows name to those rows of a block. */
    void gather(long from, int count, long[] source, Block into) {
        for (int i = 0; i < count; i++) {
            into.setLong(from + i, source[get(from + i)]);
        }
    }

    /** The same for validity, from a source of {@code size} rows. */
    void gatherValidity(long from, int count, byte[] source, int size, byte[] into, int at) {
        if (Bitmaps.areAllSet(source, size)) {
            Arrays.fill(into, at, at + count, (byte) 1);
            return;
        }
        for (int i = 0; i < count; i++) {
            into[at + i] = source[get(from + i)];
        }
    }

    /**
     * Copies consecutive rows of a lane, from {@code at} on, to the places that some rows name, without their validity.
     */
    void scatterValues(long from, int count, Lane source, int at, Lane into, boolean wide) {
        scatter(from, count, source.values(), at, into.values());
        if (wide) {
            scatter(from, count, source.high(), at, into.high());
        }
    }

    private void scatter(long from, int count, long[] source, int at, long[] into) {
        for (int i = 0; i < count; i++) {
            into[get(from + i)] = source[at + i];
        }
    }

    /** Adds the nulls, to places that start out valid. Rows without one are passed over many at a time. */
    void scatterNulls(long from, int count, byte[] source, int at, byte[] into) {
        for (int done = 0; done < count; done += Long.SIZE) {
            long nulls = Bitmaps.unset(source, at + done, Math.min(Long.SIZE, count - done));
            for (; nulls != 0; nulls &= nulls - 1) {
                into[get(from + done + Long.numberOfTrailingZeros(nulls))] = 0;
            }
        }
    }

    @Override
    public void close() {
        block.close();
    }
}
