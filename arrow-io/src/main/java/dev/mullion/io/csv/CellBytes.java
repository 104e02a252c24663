package dev.mullion.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import java.util.stream.Stream;

/** What {@link String} would say of a cell, asked of its UTF-8 bytes. A span is a start and a length, as in a lane. */
final class CellBytes {
    /** These are nulls in any column but one of text. */
    private static final long[] MISSING = Stream.of("NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "\\N")
            .map(marker -> marker.getBytes(UTF_8))
            .mapToLong(marker -> key(marker, 0, marker.length))
            .toArray();

    private static final int LONGEST_MISSING = 4;

    private CellBytes() {}

    static int start(long span) {
        return Lane.spanStart(span);
    }

    static int end(long span) {
        return Lane.spanStart(span) + Lane.spanLength(span);
    }

    static boolean isEmpty(long span) {
        return Lane.spanLength(span) == 0;
    }

    static String string(byte[] bytes, long span) {
        return new String(bytes, start(span), Lane.spanLength(span), UTF_8);
    }

    static long strip(byte[] bytes, long span) {
        boolean isBare = isEmpty(span) || (bytes[start(span)] > ' ' && bytes[end(span) - 1] > ' ');
        return isBare ? span : stripTrailing(bytes, stripLeading(bytes, span));
    }

    static long stripLeading(byte[] bytes, long span) {
        int from = start(span);
        while (from < end(span) && Character.isWhitespace(codePoint(bytes, from))) {
            from += width(bytes[from]);
        }
        return Lane.span(from, Math.max(0, end(span) - from));
    }

    private static long stripTrailing(byte[] bytes, long span) {
        int to = end(span);
        for (int at = to - 1; at >= start(span); at--) {
            if (!continues(bytes[at])) {
                if (!Character.isWhitespace(codePoint(bytes, at))) {
                    break;
                }
                to = at;
            }
        }
        return Lane.span(start(span), to - start(span));
    }

    /** Whether stripped text is empty, or a marker such as {@code NA}. */
    static boolean isMissing(byte[] bytes, int from, int to) {
        if (to == from || to - from > LONGEST_MISSING || isDigit(bytes[from])) {
            return to == from;
        }
        long key = key(bytes, from, to - from);
        for (long marker : MISSING) {
            if (key == marker) {
                return true;
            }
        }
        return false;
    }

    private static long key(byte[] bytes, int from, int length) {
        return Bytes.word(bytes, from, length) << Byte.SIZE | length;
    }

    static boolean isBoolean(byte[] bytes, int from, int to) {
        return isWord(bytes, from, to, "true") || isWord(bytes, from, to, "false");
    }

    /** Whether the text is this word of small ASCII letters, in any case. */
    static boolean isWord(byte[] bytes, int from, int to, String word) {
        return to - from == word.length() && startsWithWord(bytes, from, to, word);
    }

    static boolean startsWithWord(byte[] bytes, int from, int to, String word) {
        int same = 0;
        while (same < word.length() && from + same < to && (bytes[from + same] | 0x20) == word.charAt(same)) {
            same++;
        }
        return same == word.length();
    }

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    /** Eight bytes as a word, in which those of digits have become 0 to 9. */
    static long digitValues(byte[] bytes, int at) {
        return Bytes.word(bytes, at) ^ ('0' * Bytes.LOW_BITS);
    }

    /** The digits that such a word starts with. */
    static int countDigits(long values) {
        return Long.numberOfTrailingZeros((values | (values + (0x80 - 10) * Bytes.LOW_BITS)) & Bytes.HIGH_BITS) >> 3;
    }

    /** The value of two digits, or -1 if there are not two before {@code to}. */
    static int twoDigits(byte[] bytes, int at, int to) {
        return at + 2 <= to && isDigit(bytes[at]) && isDigit(bytes[at + 1])
                ? 10 * bytes[at] + bytes[at + 1] - 11 * '0'
                : -1;
    }

    static boolean continues(byte utf8) {
        return (utf8 & 0xC0) == 0x80;
    }

    /** The bytes of the character that starts with this one. */
    static int width(byte lead) {
        return lead >= 0 ? 1 : Integer.numberOfLeadingZeros(~lead << 24);
    }

    static int codePoint(byte[] bytes, int at) {
        int width = width(bytes[at]);
        int value = bytes[at] & (0xFF >> width);
        for (int i = 1; i < width; i++) {
            value = value << 6 | (bytes[at + i] & 0x3F);
        }
        return value;
    }
}
