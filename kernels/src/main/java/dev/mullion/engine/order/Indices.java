package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Memory;

/** A small number for each row, off the heap: in two bytes if they suffice, since fresh memory costs more than widening. */
final class Indices implements AutoCloseable {
    private final boolean narrow;
    private final Block block;

    /** @param limit above every number */
    Indices(int rows, int limit, Memory memory) {
        narrow = limit <= 1 << Short.SIZE;
        block = memory.bytes((long) rows * (narrow ? Short.BYTES : Integer.BYTES));
    }

    int get(int row) {
        return narrow ? block.getUnsignedShort(row) : block.getInt(row);
    }

    void read(int from, int count, int[] into) {
        if (narrow) {
            block.readUnsignedShorts(from, into, count);
        } else {
            block.read(from, into, 0, count);
        }
    }

    void write(int to, int count, int[] from) {
        if (narrow) {
            block.writeShorts(to, from, count);
        } else {
            block.write(to, from, 0, count);
        }
    }

    @Override
    public void close() {
        block.close();
    }
}
