package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Builds the values of a lane from pieces, one row after another. Nothing else may append to the lane meanwhile. */
public final class TextWriter {
    private static final int EIGHT_DIGITS = 100_000_000;
    private static final long ZEROS = '0' * Bytes.LOW_BITS;

    private final Lane lane;
    private byte[] bytes;
    private int start;
    private int end;

    /** The end of what is reserved in the lane, which runs a little ahead. */
    private int limit;

    /** Constant text, with room after it so that it is copied in whole words. */
    public record Literal(byte[] padded, int length) {
        public static Literal of(String text) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            return new Literal(Arrays.copyOf(bytes, bytes.length + 2 * Long.BYTES), bytes.length);
        }
    }

    public TextWriter(Lane lane) {
        this.lane = lane;
        bytes = lane.bytes();
        start = lane.bytesUsed();
        end = start;
        limit = start;
    }

    /** Makes what was put since the last call the value of a row. */
    public void endRow(int row) {
        lane.values()[row] = Lane.span(start, end - start);
        start = end;
    }

    /** The bytes that were put since the last row ended. */
    int rowLength() {
        return end - start;
    }

    /** Takes them back. */
    void dropRow() {
        end = start;
    }

    public TextWriter put(int character) {
        makeRoom(1);
        bytes[end++] = (byte) character;
        return this;
    }

    public TextWriter put(byte[] source, int from, int length) {
        makeRoom(length);
        end = Bytes.append(source, from, length, bytes, end);
        return this;
    }

    public TextWriter put(Literal text) {
        return put(text.padded, 0, text.length);
    }

    /** The value of another lane's row, which is not null. */
    public TextWriter put(Lane source, int row) {
        long span = source.values()[row];
        return put(source.bytes(), Lane.spanStart(span), Lane.spanLength(span));
    }

    /** A minus, if the number is negative. */
    public void sign(long number) {
        put('-');
        end -= (int) (~number >>> 63);
    }

    /** A number below 100 as two digits. */
    public TextWriter pair(int number) {
        makeRoom(2);
        int tens = (number * 103) >>> 10;
        bytes[end] = (byte) ('0' + tens);
        bytes[end + 1] = (byte) ('0' + number - 10 * tens);
        end += 2;
        return this;
    }

    /** A number that is not negative, with zeros in front up to a width of at least 1. */
    public TextWriter digits(long number, int width) {
        if (number < EIGHT_DIGITS && width <= Long.BYTES) {
            return upToEightDigits(number, width);
        }
        long head = number / EIGHT_DIGITS;
        if (head < EIGHT_DIGITS && width <= 2 * Long.BYTES) {
            upToEightDigits(head, Math.max(1, width - Long.BYTES));
        } else {
            digits(head, Math.max(1, width - Long.BYTES));
        }
        return word(eightDigits(number - head * EIGHT_DIGITS), Long.BYTES);
    }

    private TextWriter upToEightDigits(long number, int width) {
        long word = eightDigits(number);
        int skipped = Math.min(Long.numberOfTrailingZeros(word ^ ZEROS) >> 3, Long.BYTES - width);
        return word(word >>> (Byte.SIZE * skipped), Long.BYTES - skipped);
    }

    /** The digits of a number below 10^8, the first one lowest. It is split into fours, pairs and digits side by side. */
    public static long eightDigits(long number) {
        long high = (number * 109_951_163) >>> 40; // Divides by 10,000.
        long word = high | ((number - high * 10_000) << 32);
        high = ((word * 10_486) >>> 20) & 0x7F_0000_007FL;
        word = high | ((word - high * 100) << 16);
        high = ((word * 103) >>> 10) & 0xF_000F_000F_000FL;
        return (high | ((word - high * 10) << 8)) + ZEROS;
    }

    /** The lowest {@code count} bytes of a word. */
    public TextWriter word(long word, int count) {
        makeRoom(Long.BYTES);
        Bytes.setWord(bytes, end, word);
        end += count;
        return this;
    }

    /** Takes back the zeros at the end of a fraction that has another digit. */
    public void dropZeros() {
        int dropped;
        do {
            int count = Math.min(end, Long.BYTES);
            long last = (Bytes.word(bytes, end - count) ^ ZEROS) << (Byte.SIZE * (Long.BYTES - count));
            dropped = Long.numberOfLeadingZeros(last) >> 3;
            end -= dropped;
        } while (dropped == Long.BYTES);
    }

    /** Gives back the room that was reserved ahead, so that the lane's bytes in use are just its values. */
    public void finish() {
        lane.truncateBytes(end);
        limit = end;
    }

    private void makeRoom(int length) {
        if (length > limit - end) {
            lane.reserve(Math.max(length - (limit - end), Math.min(end / 8, 1 << 16)));
            bytes = lane.bytes();
            limit = lane.bytesUsed();
        }
    }
}
