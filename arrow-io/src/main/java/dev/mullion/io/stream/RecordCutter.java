package dev.mullion.io.stream;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Cuts arriving UTF-8 after whole records: the lines of CSV, or the objects of JSON. */
final class RecordCutter {
    /** A busy pipe is read up to this much at a time. */
    private static final int PIECE_BYTES = 1 << 20;

    private static final int MAX_RECORD_BYTES = 1 << 26;

    private final InputStream text;
    private final String name;
    private final boolean isJson;
    private final boolean[] isDelimiter = new boolean[256];
    private byte[] bytes = new byte[PIECE_BYTES];
    private int length;
    private int scanned;
    private int cut;
    private boolean ended;

    private boolean inQuotes;
    private boolean isEscaped;
    private boolean quoteOpens = true;
    private int depth;

    RecordCutter(InputStream text, String name, boolean isJson) {
        this.text = text;
        this.name = name;
        this.isJson = isJson;
        useDelimiters(",;\t|");
    }

    /** What may stand before a quoted field of CSV. */
    void useDelimiters(String delimiters) {
        Arrays.fill(isDelimiter, false);
        delimiters.chars().forEach(delimiter -> {
            byte[] encoded = Character.toString(delimiter).getBytes(StandardCharsets.UTF_8);
            isDelimiter[encoded[encoded.length - 1] & 0xFF] = true;
        });
    }

    boolean hasEnded() {
        return ended;
    }

    /** Waits for one record, and gives all that have arrived. At the end it gives what is left, whole or not. */
    byte[] next() throws IOException {
        while (!ended && (cut == 0 || (length < PIECE_BYTES && text.available() > 0))) {
            if (length == MAX_RECORD_BYTES) {
                throw new DataException(
                        "a row is longer than the limit of 64 MiB; is a quote or a brace never closed?", name, null);
            } else if (length == bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * length);
            }
            int count = text.read(bytes, length, bytes.length - length);
            ended = count < 0;
            length += Math.max(0, count);
            if (isJson) {
                scanJson();
            } else {
                scanCsv();
            }
            scanned = length;
        }
        int taken = ended ? length : cut;
        byte[] piece = Arrays.copyOf(bytes, taken);
        System.arraycopy(bytes, taken, bytes, 0, length - taken);
        length -= taken;
        scanned = length;
        cut = 0;
        return piece;
    }

    /** Text that is no object is cut at its line's end, so that its error does not wait. */
    private void scanJson() {
        for (int at = scanned; at < length; at++) {
            byte next = bytes[at];
            if (inQuotes) {
                inQuotes = isEscaped || next != '"';
                isEscaped = !isEscaped && next == '\\';
                cut = next == '\n' ? at + 1 : cut;
            } else if (next == '"') {
                inQuotes = true;
            } else if (next == '{') {
                depth++;
            } else if ((next == '}' && --depth <= 0) || (next == '\n' && depth <= 0)) {
                cut = at + 1;
            }
        }
    }

    /** A CR ends a record once the next byte shows that it is not half of a CRLF. */
    private void scanCsv() {
        for (int at = scanned; at < length; at++) {
            byte next = bytes[at];
            if (inQuotes) {
                // A quote right after the closing one opens the field again.
                inQuotes = next != '"';
                quoteOpens = true;
            } else {
                cut = next == '\n' ? at + 1 : at > 0 && bytes[at - 1] == '\r' ? at : cut;
                inQuotes = next == '"' && quoteOpens;
                quoteOpens = isDelimiter[next & 0xFF] || next == '\n' || next == '\r' || (quoteOpens && next == ' ');
            }
        }
    }
}
