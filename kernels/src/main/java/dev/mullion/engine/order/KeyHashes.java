package dev.mullion.engine.order;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Hashes of key values, equal where the values are as keys, whatever their encoding. */
public final class KeyHashes {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private KeyHashes() {}

    /** The hash of some keys and then the one that a lane holds at a row. */
    public static long add(long hash, Kind kind, Lane lane, int row) {
        long value = lane.values()[row];
        if (lane.valid()[row] == 0) {
            return mix(mix(~hash));
        } else if (kind.isBytes()) {
            return add(hash, lane.bytes(), Lane.spanStart(value), Lane.spanLength(value));
        }
        return mix((kind == Kind.DECIMAL ? mix(hash + lane.high()[row]) : hash) + SortCode.of(kind, value));
    }

    private static long add(long before, byte[] bytes, int start, int length) {
        long hash = mix(before + length);
        int at = start;
        for (; at + Long.BYTES <= start + length; at += Long.BYTES) {
            hash = mix(hash + (long) LONGS.get(bytes, at));
        }
        long tail = 0;
        for (; at < start + length; at++) {
            tail = tail << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return mix(hash + tail);
    }

    public static long mix(long word) {
        long mixed = (word ^ (word >>> 32)) * GOLDEN_RATIO;
        mixed = (mixed ^ (mixed >>> 29)) * GOLDEN_RATIO;
        return mixed ^ (mixed >>> 32);
    }
}
