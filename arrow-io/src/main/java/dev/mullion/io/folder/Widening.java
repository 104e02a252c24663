package dev.mullion.io.folder;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Context;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Gives a file's numbers, times, text or dictionary indices their {@link CommonType}. No value ever changes. */
final class Widening {
    private static final int ROWS_AT_ONCE = 1 << 12;

    private Widening() {}

    /**
     * A column of the caller's.
     *
     * @throws ArithmeticException if the wider type lacks one of the values
     */
    static Column of(Chunk chunk, ArrowType narrow, ArrowType wide, Context context) {
        try (Column source = Column.of(Field.nullable("", narrow), chunk, null);
                ColumnWriter writer = new ColumnWriter(ValueType.of(wide), source.batches(), context)) {
            Lane lane = new Lane();
            for (int from = 0, count; from < chunk.rows(); from += count) {
                count = Math.min(ROWS_AT_ONCE, chunk.rows() - from);
                source.read(from, count, lane.reset(count), 0);
                if (narrow instanceof ArrowType.Int integer && wide instanceof ArrowType.FloatingPoint) {
                    toFloats(lane, count, integer.getIsSigned());
                } else if (wide instanceof ArrowType.Timestamp
                        || wide instanceof ArrowType.Time
                        || wide instanceof ArrowType.Duration) {
                    multiply(
                            lane,
                            count,
                            source.type().nanosPerTick() / ValueType.of(wide).nanosPerTick());
                }
                writer.write(from, count, lane, 0);
            }
            return writer.finish();
        }
    }

    private static void toFloats(Lane lane, int count, boolean signed) {
        lane.clearNulls(0, count);
        long[] values = lane.values();
        for (int i = 0; i < count; i++) {
            double value = (double) values[i];
            // The cast back saturates, which would let the greatest long pass.
            if ((long) value != values[i] || value == 0x1p63 || (!signed && value < 0)) {
                throw new ArithmeticException();
            }
            values[i] = Lane.toBits(value);
        }
    }

    private static void multiply(Lane lane, int count, long factor) {
        lane.clearNulls(0, count);
        long[] values = lane.values();
        for (int i = 0; i < count; i++) {
            values[i] = Math.multiplyExact(values[i], factor);
        }
    }
}
