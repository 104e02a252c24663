package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Scratch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Writes the values of one row of some columns, of any type, as bytes, and reads many such rows back as {@link Cells}.
 * A row starts with its number in the stream. A value that a lane holds is a byte of validity and then its longs, or its
 * length and its bytes. Any other is the buffers of an Arrow array of that one value.
 */
final class RowCodec {
    private static final int LONGEST_FIXED = 1 + 2 * Long.BYTES;

    private final List<Field> fields;
    private final ValueType[] types;
    private final Lane spare = new Lane();
    private ByteBuffer out = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

    RowCodec(List<Field> fields) {
        this.fields = fields;
        types = fields.stream().map(field -> ValueType.of(field, null)).toArray(ValueType[]::new);
    }

    int columns() {
        return types.length;
    }

    Field field(int column) {
        return fields.get(column);
    }

    ValueType type(int column) {
        return types[column];
    }

    Kind kind(int column) {
        return types[column].kind();
    }

    static long idOf(byte[] row) {
        return Bytes.word(row, 0);
    }

    byte[] encode(long id, Cells cells, int row) {
        out.clear().putLong(id);
        for (int column = 0; column < types.length; column++) {
            Kind kind = kind(column);
            if (kind == Kind.OPAQUE) {
                byte[] array = ArrayBytes.of(cells.column(column), row, cells.context());
                withRoom(array.length).put(array);
            } else {
                Lane lane = cells.laneWith(column, row, spare);
                int at = cells.hasLane(column) ? row : 0;
                int length = kind.isBytes() ? Lane.spanLength(lane.values()[at]) & -lane.valid()[at] : 0;
                put(kind, lane, at, withRoom(LONGEST_FIXED + (long) length));
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private ByteBuffer withRoom(long bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(Scratch.roomFor(out.position() + bytes))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(out.flip());
        }
        return out;
    }

    private static void put(Kind kind, Lane lane, int row, ByteBuffer out) {
        long value = lane.values()[row];
        out.put(lane.valid()[row]);
        if (lane.valid()[row] != 0 && kind.isBytes()) {
            out.putInt(Lane.spanLength(value)).put(lane.bytes(), Lane.spanStart(value), Lane.spanLength(value));
        } else if (lane.valid()[row] != 0) {
            out.putLong(value);
            if (kind == Kind.DECIMAL) {
                out.putLong(lane.high()[row]);
            }
        }
    }

    Cells decode(List<byte[]> rows, Transaction transaction) {
        Cells cells = new Cells(this, rows.size(), transaction);
        ByteBuffer[] in = new ByteBuffer[rows.size()];
        Arrays.setAll(
                in,
                row -> ByteBuffer.wrap(rows.get(row))
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .position(Long.BYTES));
        for (int column = 0; column < types.length; column++) {
            if (kind(column) == Kind.OPAQUE) {
                cells.set(column, transaction.own(ArrayBytes.read(field(column), in, transaction.context())));
            } else {
                Lane lane = Lane.withRoomFor(in.length);
                for (int row = 0; row < in.length; row++) {
                    get(kind(column), in[row], lane, row);
                }
                cells.set(column, lane);
            }
        }
        return cells;
    }

    private static void get(Kind kind, ByteBuffer in, Lane lane, int row) {
        lane.valid()[row] = in.get();
        if (lane.valid()[row] != 0 && kind.isBytes()) {
            int length = in.getInt();
            lane.values()[row] = lane.append(in.array(), in.arrayOffset() + in.position(), length);
            in.position(in.position() + length);
        } else if (lane.valid()[row] != 0) {
            lane.values()[row] = in.getLong();
            if (kind == Kind.DECIMAL) {
                lane.high()[row] = in.getLong();
            }
        }
    }
}
