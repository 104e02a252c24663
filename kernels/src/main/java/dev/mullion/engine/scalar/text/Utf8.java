package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.cast.Values;

/** Characters in UTF-8 bytes. */
public final class Utf8 {
    private Utf8() {}

    /** Whether every byte of a lane is a character. It may say no for a byte that no row uses. */
    static boolean isAscii(Lane lane) {
        return isAscii(lane.bytes(), 0, lane.bytesUsed());
    }

    static boolean isAscii(byte[] bytes, int from, int to) {
        return Bytes.firstNegative(bytes, from, to) == to;
    }

    static boolean continues(byte utf8) {
        return (utf8 & 0xC0) == 0x80;
    }

    static int length(byte[] bytes, int from, int to) {
        int length = to - from;
        for (int at = from; at < to; at += Long.BYTES) {
            long word = Bytes.word(bytes, at, to - at);
            length -= Long.bitCount(word & ~(word << 1) & Bytes.HIGH_BITS);
        }
        return length;
    }

    /** Where the next character starts. */
    static int next(byte[] bytes, int at, int to) {
        int next = at + 1;
        while (next < to && continues(bytes[next])) {
            next++;
        }
        return next;
    }

    static int skip(byte[] bytes, int from, int to, int characters) {
        int at = from;
        for (int i = 0; i < characters; i++) {
            at = next(bytes, at, to);
        }
        return at;
    }

    /** The lane itself, or if some row is not UTF-8, a copy with U+FFFD for what is malformed, as in a {@link String}. */
    public static Lane wellFormed(Lane lane, int rows) {
        int row = isAscii(lane) ? rows : 0;
        while (row < rows && (lane.valid()[row] == 0 || isWellFormed(lane.bytes(), lane.values()[row]))) {
            row++;
        }
        if (row == rows) {
            return lane;
        }
        Lane mended = Lane.withRoomFor(rows);
        mended.copy(0, rows, lane, 0, false);
        for (int i = 0; i < rows; i++) {
            if (lane.valid()[i] != 0) {
                Values.setText(Values.text(lane, i), mended, i);
            }
        }
        return mended;
    }

    static boolean isWellFormed(byte[] bytes, long span) {
        int to = Lane.spanStart(span) + Lane.spanLength(span);
        for (int at = Lane.spanStart(span); (at = Bytes.firstNegative(bytes, at, to)) < to; ) {
            int lead = bytes[at] & 0xFF;
            int size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
            if (lead < 0xC2 || lead > 0xF4 || next(bytes, at, to) != at + size) {
                return false;
            }
            // The second byte tells overlong forms, surrogates, and what is past U+10FFFF.
            int second = bytes[at + 1] & 0xFF;
            if (second < (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0)
                    || second > (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xFF)) {
                return false;
            }
            at += size;
        }
        return true;
    }
}
