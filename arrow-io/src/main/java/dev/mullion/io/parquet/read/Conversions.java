package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;
import static org.apache.arrow.memory.util.MemoryUtil.putShort;

import dev.mullion.model.DataException;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.format.Type;

/** Rewrites values of a physical type as those of a fixed-width Arrow type. Most are the same bytes already. */
final class Conversions {
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;

    private Conversions() {}

    static Values convert(Values values, Type physical, ArrowType type, Arena arena) {
        if (physical == Type.INT96) {
            return timestamps(values, ((ArrowType.Timestamp) type).getUnit(), arena);
        } else if (type instanceof ArrowType.Int integer) {
            return resize(values, integer.getBitWidth() / 8, arena);
        } else if (type instanceof ArrowType.Decimal decimal) {
            return physical == Type.INT32 || physical == Type.INT64
                    ? resize(values, decimal.getBitWidth() / 8, arena)
                    : fromBigEndian(values, decimal.getBitWidth() / 8, arena);
        }
        return values;
    }

    /** Cuts or sign-extends integers of 4 or 8 bytes. */
    static Values resize(Values values, int width, Arena arena) {
        if (width == values.width()) {
            return values;
        }
        int count = values.count();
        Values resized = new Values(width, count, 0, arena);
        long source = values.data().address();
        long target = resized.append(count);
        boolean areLongs = values.width() == Long.BYTES;
        for (int i = 0; i < count; i++, target += width) {
            long value = areLongs ? getLong(source + 8L * i) : getInt(source + 4L * i);
            switch (width) {
                case 1 -> putByte(target, (byte) value);
                case 2 -> putShort(target, (short) value);
                case 4 -> putInt(target, (int) value);
                default -> {
                    putLong(target, value);
                    for (int at = Long.BYTES; at < width; at += Long.BYTES) {
                        putLong(target + at, value >> 63);
                    }
                }
            }
        }
        return resized;
    }

    private static Values fromBigEndian(Values values, int width, Arena arena) {
        Values decimals = new Values(width, values.count(), 0, arena);
        long target = decimals.append(values.count());
        for (int i = 0; i < values.count(); i++, target += width) {
            long source = values.address(i);
            int length = values.length(i);
            Damage.unless(length > 0, "a decimal has no bytes");
            byte sign = (byte) (getByte(source + Math.max(0, length - width)) >> 7);
            for (int at = 0; at < length - width; at++) {
                Damage.unless(getByte(source + at) == sign, "a decimal is too large for its precision");
            }
            int at = 0;
            for (; at + Long.BYTES <= Math.min(length, width); at += Long.BYTES) {
                putLong(target + at, Long.reverseBytes(getLong(source + length - at - Long.BYTES)));
            }
            for (; at < width; at++) {
                putByte(target + at, at < length ? getByte(source + length - 1 - at) : sign);
            }
        }
        return decimals;
    }

    /** From the nanoseconds of the day and the Julian day, to microseconds or nanoseconds. */
    private static Values timestamps(Values values, TimeUnit unit, Arena arena) {
        Values timestamps = new Values(Long.BYTES, values.count(), 0, arena);
        long source = values.data().address();
        long target = timestamps.append(values.count());
        for (int i = 0; i < values.count(); i++, source += 12) {
            long days = getInt(source + 8) - JULIAN_DAY_OF_EPOCH;
            long nanos = getLong(source);
            putLong(target + 8L * i, unit == TimeUnit.MICROSECOND ? micros(days, nanos) : nanos(days, nanos));
        }
        return timestamps;
    }

    /** Spark's own sum wraps around near the end of a long, and this one wraps back. */
    private static long micros(long days, long nanos) {
        if (nanos % 1000 != 0) {
            throw new DataException("an INT96 timestamp has nanoseconds, though the file says that Spark wrote it");
        }
        return days * (NANOS_PER_DAY / 1000) + nanos / 1000;
    }

    private static long nanos(long days, long nanos) {
        long total = days * NANOS_PER_DAY + nanos;
        if (Math.abs((double) days * NANOS_PER_DAY + (double) nanos - (double) total) > 0x1p62) {
            throw new DataException("overflow: an INT96 timestamp lies outside the years 1677 to 2262, which"
                    + " nanoseconds reach; save the column as TIMESTAMP_MICROS");
        }
        return total;
    }
}
