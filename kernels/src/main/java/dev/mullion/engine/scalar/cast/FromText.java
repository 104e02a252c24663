package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.time.Gregorian;
import dev.mullion.engine.scalar.time.WallClock;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The fast paths of casts from text. They read the plainest spellings, and defer all others to {@link Texts#parse}. */
public final class FromText {
    private static final long UNREAD = Long.MIN_VALUE;
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int SECONDS_LENGTH = "2000-01-01 00:00:00".length();
    private static final int NANO_DIGITS = 9;

    private FromText() {}

    static @Nullable ScalarKernel fastPath(ValueType to) {
        return switch (to.kind()) {
            case INTEGER, UNSIGNED, DECIMAL -> to.scale() >= 0 && to.scale() <= Int128.LONG_DIGITS ? exact(to) : null;
            case FLOAT -> to.bitWidth() >= Float.SIZE ? floats(to) : null;
            case DATE, TIMESTAMP -> moments(to);
            default -> null;
        };
    }

    private static ScalarKernel exact(ValueType type) {
        int scale = type.scale();
        return (in, rows, out) -> {
            long[] values = out.values();
            long[] scales = out.high();
            readNumbers(in[0], rows, out);
            for (int i = 0; i < rows; i++) {
                int missing = scale - (int) scales[i];
                long unit = Int128.powerOfTen(Math.abs(missing));
                if (missing < 0) {
                    values[i] = (values[i] + Long.signum(values[i]) * (unit / 2)) / unit;
                } else if (Int128.fitsLong(Math.multiplyHigh(values[i], unit), values[i] * unit)) {
                    values[i] *= unit;
                } else {
                    Rowwise.defer(out, i);
                }
            }
            NumberCasts.scaleInto(type, 1, values, rows, out);
        };
    }

    private static ScalarKernel floats(ValueType type) {
        return (in, rows, out) -> {
            long[] values = out.values();
            long[] scales = out.high();
            readNumbers(in[0], rows, out);
            for (int i = 0; i < rows; i++) {
                boolean isMinusZero =
                        values[i] == 0 && out.valid()[i] > 0 && in[0].bytes()[Lane.spanStart(in[0].values()[i])] == '-';
                values[i] =
                        Lane.toBits(isMinusZero ? -0.0 : Int128.toDouble(values[i] >> 63, values[i], (int) scales[i]));
            }
            NumberCasts.narrow(type, rows, out);
        };
    }

    /** Reads up to 18 digits, with perhaps a minus and a point, as unscaled values, with their scales as high halves. */
    private static void readNumbers(Lane in, int rows, Lane out) {
        byte[] bytes = in.bytes();
        long[] values = out.values();
        long[] scales = out.high();
        for (int i = 0; i < rows; i++) {
            long span = in.values()[i] & -out.valid()[i];
            int end = Lane.spanStart(span) + Lane.spanLength(span);
            long minus = ((Bytes.word(bytes, Lane.spanStart(span), 1) ^ '-') - 1) >> 63;
            int start = Lane.spanStart(span) - (int) minus;
            int point = Bytes.indexOf(bytes, start, end, (byte) '.');
            int scale = Math.max(0, end - point - 1);
            int count = point - start + scale;
            long whole = count > 0 && count <= Int128.LONG_DIGITS ? digits(bytes, start, point - start) : UNREAD;
            long fraction = whole < 0 ? UNREAD : digits(bytes, point + 1, scale);
            if (fraction < 0) {
                Rowwise.defer(out, i);
                values[i] = 0;
                scales[i] = 0;
            } else {
                long size = whole * Int128.powerOfTen(scale) + fraction;
                values[i] = (size ^ minus) - minus;
                scales[i] = scale;
            }
        }
    }

    /** The value of up to 18 digits, eight at a time; or a negative one if some byte is no digit. */
    public static long digits(byte[] bytes, int from, int count) {
        if (count <= Long.BYTES) {
            return upToEightDigits(bytes, from, count);
        }
        int rest = count - Long.BYTES;
        long head = rest <= Long.BYTES ? upToEightDigits(bytes, from, rest) : digits(bytes, from, rest);
        long tail = upToEightDigits(bytes, from + rest, Long.BYTES);
        return (head | tail) < 0 ? UNREAD : head * 100_000_000 + tail;
    }

    private static long upToEightDigits(byte[] bytes, int from, int count) {
        if (count == 0) {
            return 0;
        }
        long word = (Bytes.word(bytes, from) ^ ('0' * Bytes.LOW_BITS)) << (Byte.SIZE * (Long.BYTES - count));
        if (((word | (word + (0x80 - 10) * Bytes.LOW_BITS)) & Bytes.HIGH_BITS) != 0) {
            return UNREAD;
        }
        return Bytes.valueOfDigits(word);
    }

    /** Reads {@code 2000-01-31}, perhaps with a time to the second or finer, and for a type in UTC perhaps a {@code Z}. */
    private static ScalarKernel moments(ValueType type) {
        WallClock clock = new WallClock(type);
        Divisor tick = new Divisor(type.kind() == Kind.DATE ? ValueType.NANOS_PER_DAY : type.nanosPerTick());
        boolean isUtc = type.zone().equals(ZoneOffset.UTC);
        return (in, rows, out) -> {
            byte[] bytes = in[0].bytes();
            long[] values = out.values();
            for (int i = 0; i < rows; i++) {
                long span = in[0].values()[i] & -out.valid()[i];
                int at = Lane.spanStart(span);
                int length = Lane.spanLength(span);
                length -= isUtc && length > SECONDS_LENGTH && bytes[at + length - 1] == 'Z' ? 1 : 0;
                long nanos =
                        length == DATE_LENGTH ? 0 : length < SECONDS_LENGTH ? UNREAD : timeOfDay(bytes, at, length);
                long days = nanos == UNREAD || bytes[at + 4] != '-' || bytes[at + 7] != '-'
                        ? Gregorian.NO_DATE
                        : Gregorian.days(digits(bytes, at, 4), pair(bytes, at + 5), pair(bytes, at + 8));
                values[i] = clock.localTicks(days, tick.divide(nanos));
                if (days == Gregorian.NO_DATE) {
                    Rowwise.defer(out, i);
                }
            }
            clock.fromLocal(values, rows, out);
        };
    }

    /** The nanoseconds of the time after a date, or {@link #UNREAD}. */
    private static long timeOfDay(byte[] bytes, int at, int length) {
        int hour = pair(bytes, at + 11);
        int minute = pair(bytes, at + 14);
        int second = pair(bytes, at + 17);
        int scale = length - SECONDS_LENGTH - 1;
        long nanos = scale < 0 ? 0 : UNREAD;
        if (scale > 0 && scale <= NANO_DIGITS && bytes[at + SECONDS_LENGTH] == '.') {
            long fraction = digits(bytes, at + SECONDS_LENGTH + 1, scale);
            nanos = fraction == UNREAD ? UNREAD : fraction * Int128.powerOfTen(NANO_DIGITS - scale);
        }
        boolean isPunctuated =
                (bytes[at + 10] == ' ' || bytes[at + 10] == 'T') && bytes[at + 13] == ':' && bytes[at + 16] == ':';
        return isPunctuated && hour < 24 && minute < 60 && second < 60 && nanos != UNREAD
                ? ((hour * 60L + minute) * 60 + second) * ValueType.NANOS_PER_SECOND + nanos
                : UNREAD;
    }

    /** The value of two digits, or else 100. */
    private static int pair(byte[] bytes, int at) {
        int tens = (bytes[at] & 0xFF) ^ '0';
        int ones = (bytes[at + 1] & 0xFF) ^ '0';
        return tens > 9 || ones > 9 ? 100 : 10 * tens + ones;
    }
}
