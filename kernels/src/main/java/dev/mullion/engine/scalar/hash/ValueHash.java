package dev.mullion.engine.scalar.hash;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;

/**
 * {@code hash}: 63 bits that depend on values alone, and not on their width, scale, unit or layout. Users store these
 * numbers and sample by them, so no release may change one.
 */
public final class ValueHash {
    /** 2^64 divided by the golden ratio. */
    private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;

    private static final long OF_NULL = 0x6A09_E667_F3BC_C908L;

    private ValueHash() {}

    /** It is never null, and never negative, so that its remainders are not. */
    public static BoundExpr bind(List<BoundExpr> operands) {
        if (operands.stream().anyMatch(operand -> operand.kind() == Kind.OPAQUE)) {
            throw Kernels.wrongTypes("hash", "values that are not nested", operands);
        }
        return Kernels.of("hash", ValueType.INT64, operands, (in, rows, out) -> {
            long[] hashes = out.values();
            Arrays.fill(hashes, 0, rows, 0);
            for (int k = 0; k < in.length; k++) {
                long[] words = words(operands.get(k).type(), in[k], rows, out.high());
                byte[] valid = in[k].valid();
                for (int i = 0; i < rows; i++) {
                    hashes[i] = mix((hashes[i] + 1) * GOLDEN + (valid[i] == 0 ? OF_NULL : words[i])) >>> 1;
                }
            }
            Arrays.fill(out.valid(), 0, rows, (byte) 1);
        });
    }

    /** One long for each value, which for a whole number that a long holds is that number. */
    private static long[] words(ValueType type, Lane lane, int rows, long[] words) {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        switch (type.kind()) {
            case TEXT, BINARY -> {
                for (int i = 0; i < rows; i++) {
                    words[i] = ofBytes(lane.bytes(), values[i] & -valid[i]);
                }
            }
            case FLOAT -> {
                for (int i = 0; i < rows; i++) {
                    double value = Lane.toDouble(values[i]);
                    boolean isWhole = value == Math.rint(value) && Math.abs(value) < 0x1p63;
                    words[i] = isWhole ? (long) value : mix(Double.doubleToLongBits(value));
                }
            }
            case UNSIGNED, DECIMAL -> {
                for (int i = 0, scale = type.scale(); i < rows; i++) {
                    words[i] = valid[i] == 0
                            ? 0
                            : ofDecimal(type.kind() == Kind.DECIMAL ? lane.high()[i] : 0, values[i], scale);
                }
            }
            case DATE, TIME, TIMESTAMP, DURATION -> {
                long nanosPerTick = type.nanosPerTick();
                long secondsPerTick = Math.max(1, nanosPerTick / ValueType.NANOS_PER_SECOND);
                Divisor second = new Divisor(Math.max(1, ValueType.NANOS_PER_SECOND / nanosPerTick));
                for (int i = 0; i < rows; i++) {
                    words[i] = second.floorDiv(values[i]) * secondsPerTick
                            + mix(second.floorMod(values[i]) * nanosPerTick);
                }
            }
            default -> {
                return values;
            }
        }
        return words;
    }

    /** Zeros at the end of the fraction do not count. */
    private static long ofDecimal(long high, long low, int scale) {
        if (!Int128.fitsLong(high, low) || scale < 0) {
            BigDecimal stripped = Int128.toBigDecimal(high, low, scale).stripTrailingZeros();
            BigDecimal value = stripped.setScale(Math.max(0, stripped.scale()), RoundingMode.UNNECESSARY);
            long digits = value.unscaledValue().longValue();
            long excess = value.unscaledValue().shiftRight(Long.SIZE).longValue() - (digits >> 63);
            return digits + mix(excess * GOLDEN + value.scale());
        }
        long digits = low;
        int places = scale;
        for (; places > 0 && digits % 10 == 0; places--) {
            digits /= 10;
        }
        return digits + mix(places);
    }

    public static long ofBytes(byte[] bytes, long span) {
        int start = Lane.spanStart(span);
        int length = Lane.spanLength(span);
        long hash = (length + 1L) * GOLDEN;
        for (int done = 0; done < length; done += Long.BYTES) {
            hash = mix(hash ^ Bytes.word(bytes, start + done, length - done));
        }
        return hash;
    }

    /** The finalizer of SplitMix64 (Steele, Lea and Flood, 2014). It takes only 0 to 0. */
    private static long mix(long word) {
        long mixed = (word ^ (word >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D0_49BB_1331_11EBL;
        return mixed ^ (mixed >>> 31);
    }
}
