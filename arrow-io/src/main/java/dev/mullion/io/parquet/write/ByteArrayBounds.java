package dev.mullion.io.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.io.parquet.write.LeafType.Order;
import java.util.Arrays;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Bounds of text, binary and decimals. Long values give way to shorter ones that lie outside them. */
final class ByteArrayBounds implements Bounds {
    private static final int LONGEST = 64;

    private final LeafType type;

    /** Prefixes of at most one byte more than {@link #LONGEST}, which tells that the value was too long. */
    private byte @Nullable [] min;

    private byte @Nullable [] max;

    ByteArrayBounds(LeafType type) {
        this.type = type;
    }

    @Override
    public void add(Values values, int from, int to) {
        int least = from;
        int greatest = from;
        for (int i = from + 1; i < to; i++) {
            if (compare(values, i, greatest) > 0) {
                greatest = i;
            } else if (compare(values, i, least) < 0) {
                least = i;
            }
        }
        byte[] low = prefix(values, least);
        byte[] high = least == greatest ? low : prefix(values, greatest);
        min = min == null || compare(low, min) < 0 ? low : min;
        max = max == null || compare(high, max) > 0 ? high : max;
    }

    /** A decimal's first byte has its sign, and the rest order as any bytes do. */
    private int compare(Values values, int i, int j) {
        long a = values.words[i];
        long b = values.words[j];
        int first = type.order() == Order.DECIMAL ? MemoryUtil.getByte(a) - MemoryUtil.getByte(b) : 0;
        return first != 0 ? first : ByteArrays.compare(a, values.lengths[i], b, values.lengths[j]);
    }

    private int compare(byte[] a, byte[] b) {
        return type.order() == Order.DECIMAL && a[0] != b[0] ? a[0] - b[0] : Arrays.compareUnsigned(a, b);
    }

    private static byte[] prefix(Values values, int at) {
        byte[] prefix = new byte[Math.min(values.lengths[at], LONGEST + 1)];
        MemoryUtil.copyFromMemory(values.words[at], prefix, 0, prefix.length);
        return prefix;
    }

    @Override
    public void describeIn(Statistics statistics) {
        // A bound of a fixed length cannot be shortened.
        if (min == null || max == null || type.width() > LONGEST) {
            return;
        }
        byte[] upper = max;
        if (max.length > LONGEST) {
            upper = type.order() == Order.TEXT ? textAbove(cut(max)) : bytesAbove(cut(max));
        }
        // There may be nothing above, and bytes that are not the text they claim to be do not survive decoding.
        if (compare(upper, max) >= 0) {
            statistics.setMin_value(cut(min)).setIs_min_value_exact(min.length <= LONGEST);
            statistics.setMax_value(upper).setIs_max_value_exact(max.length <= LONGEST);
        }
    }

    /** Text is cut between characters. */
    private byte[] cut(byte[] value) {
        int length = Math.min(value.length, LONGEST);
        while (type.order() == Order.TEXT && length > 0 && length < value.length && (value[length] & 0xC0) == 0x80) {
            length--;
        }
        return Arrays.copyOf(value, length);
    }

    /** A value greater than any with this prefix, or an empty one if there is none. */
    private static byte[] bytesAbove(byte[] prefix) {
        for (int last = prefix.length - 1; last >= 0; last--) {
            if (++prefix[last] != 0) {
                return Arrays.copyOf(prefix, last + 1);
            }
        }
        return new byte[0];
    }

    private static byte[] textAbove(byte[] prefix) {
        int[] points = new String(prefix, UTF_8).codePoints().toArray();
        for (int last = points.length - 1; last >= 0; last--) {
            if (points[last] < Character.MAX_CODE_POINT) {
                points[last] =
                        points[last] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : points[last] + 1;
                return new String(points, 0, last + 1).getBytes(UTF_8);
            }
        }
        return new byte[0];
    }
}
