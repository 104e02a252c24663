package dev.mullion.engine.column.layout;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.RawMemory;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.memory.util.MemoryUtil;

/** Widens fixed-width values into lanes and narrows them back: a typed loop for each layout. */
public final class FixedValues {
    private FixedValues() {}

    public static void read(Layout layout, long buffer, int from, int count, Lane lane, int at) {
        long[] into = lane.values();
        long source = buffer + (long) from * layout.width;
        switch (layout) {
            case BIT -> {
                for (int i = 0; i < count; i++) {
                    into[at + i] = Bitmaps.get(buffer, from + i);
                }
            }
            case INT8, UINT8 -> readBytes(source, layout == Layout.INT8 ? -1 : 0xFFL, count, into, at);
            case INT16, UINT16 -> readShorts(source, layout == Layout.INT16 ? -1 : 0xFFFFL, count, into, at);
            case INT32, UINT32 -> readInts(source, layout == Layout.INT32 ? -1 : 0xFFFF_FFFFL, count, into, at);
            case FLOAT16 -> {
                for (int i = 0; i < count; i++) {
                    into[at + i] = Lane.toBits(Float16.toFloat(MemoryUtil.getShort(source + 2L * i)));
                }
            }
            case FLOAT32 -> readFloats(source, count, into, at);
            case LONG -> RawMemory.read(source, into, at, count);
            case DECIMAL128 -> {
                long[] high = lane.high();
                for (int i = 0; i < count; i++) {
                    into[at + i] = MemoryUtil.getLong(source + 16L * i);
                    high[at + i] = MemoryUtil.getLong(source + 16L * i + 8);
                }
            }
            default -> throw new IllegalArgumentException(layout.name());
        }
    }

    private static void readBytes(long source, long mask, int count, long[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = MemoryUtil.getByte(source + i) & mask;
        }
    }

    private static void readShorts(long source, long mask, int count, long[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = MemoryUtil.getShort(source + 2L * i) & mask;
        }
    }

    private static void readInts(long source, long mask, int count, long[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = MemoryUtil.getInt(source + 4L * i) & mask;
        }
    }

    private static void readFloats(long source, int count, long[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = Lane.toBits(Float.intBitsToFloat(MemoryUtil.getInt(source + 4L * i)));
        }
    }

    /** Copies values of eight bytes, int32 or float32 within raw memory, into the form that a lane would hold. */
    public static void widen(Layout layout, long source, long target, int count) {
        switch (layout) {
            case INT32 -> {
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putLong(target + 8L * i, MemoryUtil.getInt(source + 4L * i));
                }
            }
            case FLOAT32 -> {
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putLong(
                            target + 8L * i, Lane.toBits(Float.intBitsToFloat(MemoryUtil.getInt(source + 4L * i))));
                }
            }
            default -> MemoryUtil.copyMemory(source, target, 8L * count);
        }
    }

    /** The reverse, for values that fit. */
    public static void narrow(Layout layout, long source, long target, int count) {
        switch (layout) {
            case INT32 -> {
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putInt(target + 4L * i, (int) MemoryUtil.getLong(source + 8L * i));
                }
            }
            case FLOAT32 -> {
                for (int i = 0; i < count; i++) {
                    float value = (float) Lane.toDouble(MemoryUtil.getLong(source + 8L * i));
                    MemoryUtil.putInt(target + 4L * i, Float.floatToRawIntBits(value));
                }
            }
            default -> MemoryUtil.copyMemory(source, target, 8L * count);
        }
    }

    /** Writes a lane's rows from {@code at} on, whose values must fit the layout, to rows from {@code to} on. */
    public static void write(Layout layout, Lane lane, int at, int count, Block block, int to) {
        long[] values = lane.values();
        long target = block.address() + (long) to * layout.width;
        switch (layout) {
            case BIT -> {
                byte[] flags = lane.valid();
                for (int i = 0; i < count; i++) {
                    flags[i] = (byte) values[at + i];
                }
                Bitmaps.pack(flags, count, block, to);
            }
            case INT8, UINT8 -> {
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putByte(target + i, (byte) values[at + i]);
                }
            }
            case INT16, UINT16 -> {
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putShort(target + 2L * i, (short) values[at + i]);
                }
            }
            case INT32, UINT32 -> {
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putInt(target + 4L * i, (int) values[at + i]);
                }
            }
            case FLOAT16 -> {
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putShort(target + 2L * i, Float16.toFloat16((float) Lane.toDouble(values[at + i])));
                }
            }
            case FLOAT32 -> {
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putInt(target + 4L * i, Float.floatToRawIntBits((float) Lane.toDouble(values[at + i])));
                }
            }
            case LONG -> block.write(to, values, at, count);
            case DECIMAL128 -> {
                long[] high = lane.high();
                for (int i = 0; i < count; i++) {
                    MemoryUtil.putLong(target + 16L * i, values[at + i]);
                    MemoryUtil.putLong(target + 16L * i + 8, high[at + i]);
                }
            }
            default -> throw new IllegalArgumentException(layout.name());
        }
    }
}
