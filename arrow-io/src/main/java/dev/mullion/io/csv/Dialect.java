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

    /** The next delimiter or line break, of which there must be one. */
    int fieldEnd(byte[] bytes, int from) {
        long leads = (lead & 0xFF) * LOW_BITS;
        int at = from;
        while (true) {
            long word = Bytes.word(bytes, at);
            long others = word ^ leads;
            // Marks the first byte that is the delimiter's, or no greater than CR.
            long stops = (((others - LOW_BITS) & ~others) | ((word - ('\r' + 1) * LOW_BITS) & ~word)) & HIGH_BITS;
            if (stops == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(stops) >> 3;
            if (endsField(bytes, at)) {
                return at;
            }
            at++;
        }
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
                || (at >= delimiter.length && bytes[at - delimiter.length] == lead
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
