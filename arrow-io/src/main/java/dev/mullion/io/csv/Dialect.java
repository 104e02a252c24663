package dev.mullion.io.csv;

import static dev.mullion.engine.column.lane.Bytes.HIGH_BITS;
import static dev.mullion.engine.column.lane.Bytes.LOW_BITS;

import dev.mullion.engine.column.lane.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Where fields start and end in UTF-8. A quote opens a field only at its start, and inside it two stand for one. A line
 * ends with LF, CRLF or CR.
 */
final class Dialect {
    static final byte QUOTE = '"';

    /** Multiplying by it moves the high bit of each byte into the top byte. */
    private static final long GATHER = 0x0002_0408_1020_4081L;

    private final byte[] delimiter;
    private final byte lead;
    private final boolean padded;

    /** With {@code padded}, spaces after a delimiter and around quotes belong to no cell. */
    Dialect(char delimiter, boolean padded) {
        this.delimiter = String.valueOf(delimiter).getBytes(StandardCharsets.UTF_8);
        this.lead = this.delimiter[0];
        this.padded = padded;
    }

    static boolean isLineBreak(int character) {
        return character == '\n' || character == '\r';
    }

    boolean isPadded() {
        return padded;
    }

    int delimiterLength() {
        return delimiter.length;
    }

    boolean endsField(byte[] bytes, int at) {
        return bytes[at] == lead ? delimiter.length == 1 || isWholeDelimiter(bytes, at) : isLineBreak(bytes[at]);
    }

    private boolean isWholeDelimiter(byte[] bytes, int at) {
        return Arrays.equals(bytes, at, at + delimiter.length, delimiter, 0, delimiter.length);
    }

    /**
     * A bit for each of 64 bytes, set if it may end a field: if it starts a delimiter, or is no greater than CR. The
     * first byte's is the lowest.
     */
    long stops(byte[] bytes, int from) {
        long leads = (lead & 0xFF) * LOW_BITS;
        long stops = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            long word = Bytes.word(bytes, from + Long.BYTES * i);
            long controls = ~(((word & ~HIGH_BITS) + (0x7F - '\r') * LOW_BITS) | word) & HIGH_BITS;
            stops = stops >>> Byte.SIZE | (((controls | Bytes.zeros(word ^ leads)) * GATHER) & 0xFFL << 56);
        }
        return stops;
    }

    /** Whether every delimiter is the one byte {@link #lead}, and nothing more. */
    boolean isPlain() {
        return delimiter.length == 1 && !padded;
    }

    byte lead() {
        return lead;
    }

    int skipPadding(byte[] bytes, int from) {
        int at = from;
        while (isPadding(bytes[at])) {
            at++;
        }
        return at;
    }

    private boolean isPadding(byte character) {
        return padded && character >= 0 && character <= ' ' && character != lead && !isLineBreak(character);
    }

    /** Whether a quote that is in no quoted field opens one. The bytes start with a record. */
    boolean opensField(byte[] bytes, int quote) {
        int at = quote;
        while (at > 0 && isPadding(bytes[at - 1])) {
            at--;
        }
        return startsField(bytes, at);
    }

    boolean startsField(byte[] bytes, int at) {
        return at == 0
                || isLineBreak(bytes[at - 1])
                || (at >= delimiter.length
                        && bytes[at - delimiter.length] == lead
                        && endsField(bytes, at - delimiter.length));
    }

    /** The quote that closes a field whose content starts at {@code from}, or else {@code to}. */
    static int closingQuote(byte[] bytes, int from, int to) {
        int at = Bytes.indexOf(bytes, from, to, QUOTE);
        while (at + 1 < to && bytes[at + 1] == QUOTE) {
            at = Bytes.indexOf(bytes, at + 2, to, QUOTE);
        }
        return at;
    }
}
