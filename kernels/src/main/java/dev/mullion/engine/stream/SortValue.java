package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One row of a lane that holds a key, which outlives the lane. */
record SortValue(boolean isValid, long value, long high, byte[] bytes) {
    private static final byte[] NO_BYTES = {};

    static SortValue of(Kind kind, Lane lane, int row) {
        long value = lane.values()[row];
        if (lane.valid()[row] == 0) {
            return new SortValue(false, 0, 0, NO_BYTES);
        } else if (kind.isBytes()) {
            int start = Lane.spanStart(value);
            return new SortValue(true, 0, 0, Arrays.copyOfRange(lane.bytes(), start, start + Lane.spanLength(value)));
        }
        return new SortValue(true, value, kind == Kind.DECIMAL ? lane.high()[row] : 0, NO_BYTES);
    }

    static SortValue of(long value, long high) {
        return new SortValue(true, value, high, NO_BYTES);
    }

    Lane toLane(Kind kind) {
        Lane lane = Lane.withRoomFor(1);
        lane.valid()[0] = (byte) (isValid ? 1 : 0);
        lane.values()[0] = kind.isBytes() ? lane.append(bytes, 0, bytes.length) : value;
        lane.high()[0] = high;
        return lane;
    }

    static void write(@Nullable SortValue value, DataOutput out) throws IOException {
        out.writeByte(value == null ? 0 : value.isValid ? 2 : 1);
        if (value != null && value.isValid) {
            out.writeLong(value.value);
            out.writeLong(value.high);
            Entries.writeBytes(value.bytes, out);
        }
    }

    static @Nullable SortValue read(DataInput in) throws IOException {
        return switch (in.readByte()) {
            case 0 -> null;
            case 1 -> new SortValue(false, 0, 0, NO_BYTES);
            default -> new SortValue(true, in.readLong(), in.readLong(), Entries.readBytes(in));
        };
    }
}
