package dev.mullion.engine.column.lane;

import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one column on the heap, in the form that its {@link Kind} describes. Every kind lives in longs, so
 * whatever only moves values is written once. Validity is a byte per row, so loops can add and mask with it.
 *
 * <p>The value of a null row is arbitrary, even as a span. The arrays may be longer than the rows in use.
 */
public final class Lane {
    private static final long[] NO_LONGS = {};
    private static final byte[] NO_BYTES = {};

    private long[] values = NO_LONGS;
    private long[] high = NO_LONGS;
    private byte[] valid = NO_BYTES;
    private byte[] bytes = NO_BYTES;
    private int bytesUsed;
    private long version;
    private @Nullable Fault @Nullable [] faults;

    /** Why a row has no value. It becomes an error only if the row's value is needed, which {@code CASE} may avoid. */
    public record Fault(String reason, @Nullable String code) {}

    public static Lane withRoomFor(int rows) {
        return new Lane().reset(rows);
    }

    /** A lane on the caller's arrays. */
    public static Lane over(long[] values, byte[] valid) {
        Lane lane = new Lane();
        lane.values = values;
        lane.valid = valid;
        return lane;
    }

    /** A lane on arrays from the scratch. It must not be reset. */
    public static Lane borrow(Scratch scratch, int rows) {
        return over(scratch.longs(rows), scratch.bytes(rows));
    }

    /** Lets this lane's spans point into the bytes of another. */
    public Lane withBytesOf(Lane other) {
        bytes = other.bytes;
        bytesUsed = other.bytesUsed;
        return this;
    }

    /** Makes this lane's bytes a copy of another's, so that the same spans hold. */
    public void copyBytesOf(Lane other) {
        bytesUsed = 0;
        append(other.bytes, 0, other.bytesUsed);
    }

    /** Forgets the contents and makes room for this many rows. */
    public Lane reset(int rows) {
        if (values.length < rows) {
            values = new long[Scratch.roomFor(rows)];
            valid = new byte[values.length];
        }
        bytesUsed = 0;
        faults = null;
        version++;
        return this;
    }

    /** Tells the contents between two resets from all others of this lane. */
    public long version() {
        return version;
    }

    /** Sets the values of the null rows in a range to 0, and returns how many they are. */
    public int clearNulls(int from, int to) {
        return fillNulls(from, to, 0);
    }

    /** The same with another value. */
    public int fillNulls(int from, int to, long value) {
        int count = 0;
        for (int first = from; first < to; first += Math.min(Long.SIZE, to - first)) {
            long nulls = Bitmaps.unset(valid, first, Math.min(Long.SIZE, to - first));
            count += Long.bitCount(nulls);
            for (; nulls != 0; nulls &= nulls - 1) {
                values[first + Long.numberOfTrailingZeros(nulls)] = value;
            }
        }
        return count;
    }

    /** Makes room for this many rows, and keeps the contents. */
    public Lane grow(int rows) {
        if (values.length < rows) {
            values = Arrays.copyOf(values, Scratch.roomFor(Math.max(rows, values.length * 3L / 2)));
            valid = Arrays.copyOf(valid, values.length);
            high = high.length == 0 ? high : Arrays.copyOf(high, values.length);
        }
        return this;
    }

    public long[] values() {
        return values;
    }

    /** The high halves of decimals. */
    public long[] high() {
        if (high.length < values.length) {
            high = new long[values.length];
        }
        return high;
    }

    /** 1 for a row with a value, 0 for a null. */
    public byte[] valid() {
        return valid;
    }

    /** Copies consecutive rows of another lane to {@code at}; {@code wide} includes their high halves. */
    public void copy(int at, int count, Lane source, int from, boolean wide) {
        System.arraycopy(source.values, from, values, at, count);
        System.arraycopy(source.valid, from, valid, at, count);
        if (wide) {
            System.arraycopy(source.high(), from, high(), at, count);
        }
    }

    /** Copies one row of another lane. */
    public void set(int row, Lane source, int from, boolean wide) {
        values[row] = source.values[from];
        valid[row] = source.valid[from];
        if (wide) {
            high()[row] = source.high()[from];
        }
    }

    /** Whether anyone has asked for the {@link #high} halves. */
    public boolean hasHighHalves() {
        return high.length > 0;
    }

    /** Copies the listed rows of another lane to the first ones of this. */
    public void gather(Lane source, int[] rows, int count, boolean wide) {
        gather(0, source, rows, 0, count, wide);
    }

    /** The same for the rows listed from {@code first} on, to those from {@code at} on. */
    public void gather(int at, Lane source, int[] rows, int first, int count, boolean wide) {
        long[] from = source.values;
        byte[] given = source.valid;
        long[] into = values;
        byte[] flags = valid;
        for (int i = 0; i < count; i++) {
            into[at + i] = from[rows[first + i]];
            flags[at + i] = given[rows[first + i]];
        }
        for (int i = 0; wide && i < count; i++) {
            high()[at + i] = source.high()[rows[first + i]];
        }
    }

    /** Sets a float64 result, which is null unless it is defined. */
    public void setDouble(int row, boolean defined, double value) {
        values[row] = Double.doubleToLongBits(value);
        valid[row] = (byte) (defined ? 1 : 0);
    }

    public static double toDouble(long bits) {
        return Double.longBitsToDouble(bits);
    }

    public static long toBits(double value) {
        return Double.doubleToRawLongBits(value);
    }

    /**
     * A count below 2^51 as a double, exactly. Before Java 22 a cast waits for the last result in its register, which
     * makes the divisions of a loop take turns.
     */
    public static double countAsDouble(long count) {
        return toDouble(toBits(0x1.8p52) + count) - 0x1.8p52;
    }

    /** What spans point into. {@link #reserve} may replace the array. */
    public byte[] bytes() {
        return bytes;
    }

    public int bytesUsed() {
        return bytesUsed;
    }

    /** Appends room for a value to {@link #bytes} and returns its span. */
    public long reserve(int length) {
        long needed = (long) bytesUsed + length;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Scratch.roomFor(Math.max(needed, Math.min(2L * bytes.length, 1 << 30))));
        }
        long span = span(bytesUsed, length);
        bytesUsed += length;
        return span;
    }

    /** Forgets all but the first of {@link #bytes}. */
    public void truncateBytes(int length) {
        bytesUsed = length;
    }

    /** Appends a value to {@link #bytes} and returns its span. */
    public long append(byte[] source, int from, int length) {
        long span = reserve(length);
        System.arraycopy(source, from, bytes, spanStart(span), length);
        return span;
    }

    public static long span(int start, int length) {
        return (long) start << 32 | length;
    }

    public static int spanStart(long span) {
        return (int) (span >>> 32);
    }

    public static int spanLength(long span) {
        return (int) span;
    }

    /** Makes a row null and records why. The first fault of a row stays. */
    public void fail(int row, Fault fault) {
        if (faults == null) {
            faults = new Fault[values.length];
        }
        if (faults[row] == null) {
            faults[row] = fault;
        }
        valid[row] = 0;
    }

    public void fail(int row, String reason) {
        fail(row, new Fault(reason, null));
    }

    /** Fails a row if it has failed in another lane. */
    public void inheritFault(int row, Lane other) {
        Fault fault = other.fault(row);
        if (fault != null) {
            fail(row, fault);
        }
    }

    public boolean hasFaults() {
        return faults != null;
    }

    public @Nullable Fault fault(int row) {
        return faults == null ? null : faults[row];
    }
}
