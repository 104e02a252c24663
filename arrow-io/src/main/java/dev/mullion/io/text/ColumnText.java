package dev.mullion.io.text;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.scalar.cast.ToText;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.TextWriter;
import dev.mullion.engine.scalar.text.TextWriter.Literal;
import dev.mullion.engine.scalar.text.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.ReusableByteArray;

/**
 * The text of {@link Cells} in UTF-8, for many rows of a vector's current batch at a time, and on any thread. Usual
 * values are written by a loop for their type, and the others through strings.
 */
public final class ColumnText {
    private static final Literal[] BOOLEANS = {Literal.of("false"), Literal.of("true")};

    private final FieldVector vector;
    private final boolean isEncoded;

    /** The vector itself, or its dictionary. */
    private final FieldVector source;

    private final Cells.Column strings;

    public ColumnText(Field field, FieldVector vector, DictionaryProvider dictionaries) {
        this.vector = vector;
        this.isEncoded = field.getDictionary() != null && vector instanceof BaseIntVector;
        this.source =
                isEncoded ? dictionaries.lookup(field.getDictionary().getId()).getVector() : vector;
        this.strings = Cells.of(field, vector, dictionaries);
    }

    /** A guess at the bytes of a row's text. */
    public long typicalLength() {
        FieldVector values = source instanceof RunEndEncodedVector runs ? runs.getValuesVector() : source;
        return (long) Long.BYTES + values.getBufferSize() / Math.max(1, values.getValueCount());
    }

    /** The text of some rows, in the given lane or in a new one. */
    public Lane write(int first, int count, Lane lane) {
        Objects.checkFromIndexSize(first, count, vector.getValueCount());
        lane.reset(count);
        ArrowType type = source.getField().getType();
        boolean isText = type instanceof ArrowType.Utf8
                || type instanceof ArrowType.LargeUtf8
                || type instanceof ArrowType.Utf8View;
        if (isText && source instanceof VariableWidthFieldVector text) {
            locate(first, count, lane);
            if (!isEncoded && text instanceof VarCharVector plain) {
                copyText(plain, first, count, lane);
            } else {
                gatherText(text, count, lane);
            }
            return Utf8.wellFormed(lane, count);
        }
        TextWriter text = new TextWriter(lane);
        if (source instanceof BaseFixedWidthVector fixed && fixed.getTypeWidth() <= 2 * Long.BYTES && hasLoop(type)) {
            locate(first, count, lane);
            load(fixed, count, lane);
            for (int row = 0; (row = writeUsual(type, lane, row, count, text)) < count; row++) {
                writeString(first + row, lane, row, text);
            }
        } else {
            for (int row = 0; row < count; row++) {
                writeString(first + row, lane, row, text);
            }
        }
        text.finish();
        return lane;
    }

    private boolean hasLoop(ArrowType type) {
        return switch (type.getTypeID()) {
            case Bool, Int, Date, Time, Timestamp -> true;
            case FloatingPoint -> source instanceof Float8Vector || source instanceof Float4Vector;
            case Decimal ->
                source instanceof DecimalVector decimals
                        && decimals.getScale() >= 0
                        && decimals.getScale() <= Int128.LONG_DIGITS;
            default -> false;
        };
    }

    private void writeString(int vectorRow, Lane lane, int row, TextWriter text) {
        String value = strings.text(vectorRow);
        lane.valid()[row] = (byte) (value == null ? 0 : 1);
        if (value != null) {
            byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
            text.put(bytes, 0, bytes.length).endRow(row);
        }
    }

    /** Sets the lane's nulls, and its values to the rows of the source. */
    private void locate(int first, int count, Lane lane) {
        long[] rows = lane.values();
        byte[] valid = lane.valid();
        ArrowBuf validity = vector.getValidityBuffer();
        validity.checkBytes(0, (first + count + 7L) / Byte.SIZE);
        Bitmaps.spread(validity.memoryAddress(), first, count, valid, 0);
        for (int i = 0; i < count; i++) {
            rows[i] = (long) first + i;
        }
        for (int i = 0; isEncoded && i < count; i++) {
            if (valid[i] != 0) {
                rows[i] =
                        Objects.checkIndex(((BaseIntVector) vector).getValueAsLong(first + i), source.getValueCount());
                valid[i] = (byte) (source.isNull((int) rows[i]) ? 0 : 1);
            }
        }
    }

    private static void copyText(VarCharVector text, int first, int count, Lane lane) {
        ArrowBuf offsets = text.getOffsetBuffer();
        int base = offsets.getInt((long) Integer.BYTES * first);
        int length = offsets.getInt(Integer.BYTES * ((long) first + count)) - base;
        lane.reserve(length);
        text.getDataBuffer().getBytes(base, lane.bytes(), 0, length);
        long ends = offsets.memoryAddress() + Integer.BYTES * (first + 1L);
        long[] spans = lane.values();
        for (int i = 0, start = 0; i < count; i++) {
            int end = MemoryUtil.getInt(ends + (long) Integer.BYTES * i) - base;
            spans[i] = Lane.span(start, end - start);
            start = end;
        }
    }

    private static void gatherText(VariableWidthFieldVector text, int count, Lane lane) {
        ReusableByteArray value = new ReusableByteArray();
        for (int i = 0; i < count; i++) {
            if (lane.valid()[i] != 0) {
                text.read((int) lane.values()[i], value);
                lane.values()[i] = lane.append(value.getBuffer(), 0, (int) value.getLength());
            }
        }
    }

    /** Replaces the rows of the source by their values. */
    private static void load(BaseFixedWidthVector fixed, int count, Lane lane) {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        int width = fixed.getTypeWidth();
        fixed.getDataBuffer().checkBytes(0, (long) width * fixed.getValueCount());
        long address = fixed.getDataBuffer().memoryAddress();
        boolean unsigned = fixed.getField().getType() instanceof ArrowType.Int type && !type.getIsSigned();
        long mask = unsigned ? -1L >>> (Long.SIZE - Byte.SIZE * width) : -1;
        for (int i = 0; i < count; i++) {
            if (valid[i] == 0) {
                continue;
            }
            long at = address + width * values[i];
            if (width >= Long.BYTES) {
                values[i] = MemoryUtil.getLong(at);
                if (width > Long.BYTES) {
                    lane.high()[i] = MemoryUtil.getLong(at + Long.BYTES);
                }
            } else if (fixed instanceof BitVector bits) {
                values[i] = bits.get((int) values[i]);
            } else {
                values[i] = mask
                        & (width == Integer.BYTES
                                ? MemoryUtil.getInt(at)
                                : width == Short.BYTES ? MemoryUtil.getShort(at) : MemoryUtil.getByte(at));
            }
        }
    }

    /** Each loop writes from a row on, and returns the first that it cannot write, or the end. */
    private int writeUsual(ArrowType type, Lane lane, int from, int to, TextWriter text) {
        return switch (type.getTypeID()) {
            case Bool -> booleans(lane, from, to, text);
            case Int -> integers(((ArrowType.Int) type).getIsSigned(), lane, from, to, text);
            case Decimal -> decimals(((ArrowType.Decimal) type).getScale(), lane, from, to, text);
            case FloatingPoint ->
                source instanceof Float8Vector ? doubles(lane, from, to, text) : floats(lane, from, to, text);
            default -> TimeText.write(type, lane, from, to, text);
        };
    }

    private static int booleans(Lane lane, int from, int to, TextWriter text) {
        for (int row = from; row < to; row++) {
            if (lane.valid()[row] != 0) {
                text.put(BOOLEANS[(int) lane.values()[row]]).endRow(row);
            }
        }
        return to;
    }

    private static int integers(boolean signed, Lane lane, int from, int to, TextWriter text) {
        for (int row = from; row < to; row++) {
            long value = lane.values()[row];
            if (lane.valid()[row] == 0) {
                continue;
            } else if (!signed && value < 0) {
                long tens = (value >>> 1) / 5;
                text.digits(tens, 1).digits(value - 10 * tens, 1);
            } else if (value == Long.MIN_VALUE) {
                return row;
            } else {
                text.sign(value);
                text.digits(Math.abs(value), 1);
            }
            text.endRow(row);
        }
        return to;
    }

    private static int decimals(int scale, Lane lane, int from, int to, TextWriter text) {
        Divisor unit = new Divisor(Int128.powerOfTen(scale));
        for (int row = from; row < to; row++) {
            long value = lane.values()[row];
            if (lane.valid()[row] != 0) {
                if (!Int128.fitsLong(lane.high()[row], value) || value == Long.MIN_VALUE) {
                    return row;
                }
                text.sign(value);
                text.digits(unit.divide(Math.abs(value)), 1);
                if (scale > 0) {
                    text.put('.').digits(unit.remainder(Math.abs(value)), scale);
                }
                text.endRow(row);
            }
        }
        return to;
    }

    private static int doubles(Lane lane, int from, int to, TextWriter text) {
        ShortestDecimal small = new ShortestDecimal();
        for (int row = from; row < to; row++) {
            if (lane.valid()[row] != 0) {
                long bits = lane.values()[row];
                if (!ToText.writeFloat(bits, text) && !small.write(Lane.toDouble(bits), text)) {
                    return row;
                }
                text.endRow(row);
            }
        }
        return to;
    }

    private static int floats(Lane lane, int from, int to, TextWriter text) {
        ShortestDecimal digits = new ShortestDecimal();
        for (int row = from; row < to; row++) {
            if (lane.valid()[row] != 0) {
                if (!digits.write(Float.intBitsToFloat((int) lane.values()[row]), text)) {
                    return row;
                }
                text.endRow(row);
            }
        }
        return to;
    }
}
