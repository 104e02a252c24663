package dev.mullion.engine.column.lane;

import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Memory;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole column in lane form, off the heap. Workers may write different rows at once. A span is stored as an address
 * in {@code values} and a length in {@code high}.
 *
 * @param high absent for the kinds that need one long
 * @param valid a byte per row; absent if no row is null
 */
public record LaneStore(
        Block values, @Nullable Block high, @Nullable Block valid) implements AutoCloseable {
    public static LaneStore allocate(Memory memory, int rows, boolean wide, boolean nullable) {
        return new LaneStore(
                memory.longs(rows), wide ? memory.longs(rows) : null, nullable ? memory.bytes(rows) : null);
    }

    public void readValues(int from, int count, Lane into, int at) {
        values.read(from, into.values(), at, count);
        if (high != null) {
            high.read(from, into.high(), at, count);
        }
    }

    public void read(int from, int count, Lane into, int at) {
        readValues(from, count, into, at);
        if (valid != null) {
            valid.read(from, into.valid(), at, count);
        } else {
            Arrays.fill(into.valid(), at, at + count, (byte) 1);
        }
    }

    public void write(int to, int count, Lane from, int at) {
        writeValues(to, count, from, at);
        writeValidity(to, count, from, at);
    }

    public void writeValues(int to, int count, Lane from, int at) {
        values.write(to, from.values(), at, count);
        if (high != null) {
            high.write(to, from.high(), at, count);
        }
    }

    public void writeValidity(int to, int count, Lane from, int at) {
        if (valid != null) {
            valid.write(to, from.valid(), at, count);
        }
    }

    public void clear(long row) {
        values.setLong(row, 0);
        if (high != null) {
            high.setLong(row, 0);
        }
    }

    @Override
    public void close() {
        Stream.of(values, high, valid).filter(Objects::nonNull).forEach(Block::close);
    }
}
