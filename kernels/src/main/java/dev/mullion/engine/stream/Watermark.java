package dev.mullion.engine.stream;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A promise that no row will come that sorts before a time, nor, if it is inclusive, at it. */
record Watermark(SortValue time, boolean isInclusive) {
    boolean covers(SortValue other, KeyOrder order) {
        return order.compare(other, time) < (isInclusive ? 1 : 0);
    }

    /** The one that promises more. */
    static @Nullable Watermark later(@Nullable Watermark a, @Nullable Watermark b, KeyOrder order) {
        return a == null || b == null ? (a == null ? b : a) : a.covers(b.time, order) ? a : b;
    }

    static void write(@Nullable Watermark watermark, DataOutput out) throws IOException {
        SortValue.write(watermark == null ? null : watermark.time, out);
        out.writeBoolean(watermark != null && watermark.isInclusive);
    }

    static @Nullable Watermark read(DataInput in) throws IOException {
        SortValue time = SortValue.read(in);
        boolean isInclusive = in.readBoolean();
        return time == null ? null : new Watermark(time, isInclusive);
    }
}
