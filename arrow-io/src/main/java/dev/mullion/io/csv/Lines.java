package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.end;
import static dev.mullion.io.csv.CellBytes.start;
import static dev.mullion.io.csv.Dialect.QUOTE;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Some lines of CSV output, joined from the text of each column, with quotes where a cell needs them. */
final class Lines {
    enum Content {
        TEXT,
        NUMBERS,
        /** Dates, times or timestamps. */
        TIMES,
        /** Text that is marked as numbers. The mark may come from any file, so it is not trusted. */
        VERBATIM
    }

    /** A spreadsheet may run a cell that starts with one of these, even after spaces. */
    private static final String FORMULA_STARTS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

    private final CsvSettings settings;
    private final byte[] delimiter;
    private final boolean isDelimiterForeignToNumbers;
    private final NumberScanner number;
    private final Lane[] columns;
    private byte[] bytes = {};
    private int length;

    Lines(CsvSettings settings, int width) {
        char separator = Objects.requireNonNullElse(settings.delimiter(), settings.decimalComma() ? ';' : ',');
        this.settings = settings;
        this.delimiter = String.valueOf(separator).getBytes(StandardCharsets.UTF_8);
        this.isDelimiterForeignToNumbers = ",;\t|".indexOf(separator) >= 0
                && separator != settings.notation().mark();
        this.number = new NumberScanner(settings.notation());
        this.columns = new Lane[width];
    }

    /** Takes a lane of text, and changes its values into fields. A null's is empty. */
    void setColumn(int column, Lane lane, int rows, Content content) {
        columns[column] = lane;
        if (content == Content.NUMBERS && settings.decimalComma()) {
            byte[] text = lane.bytes();
            for (int at = 0; at < lane.bytesUsed(); at++) {
                text[at] = text[at] == '.' ? (byte) ',' : text[at];
            }
        }
        boolean guards = settings.escapeFormulas() && content != Content.NUMBERS;
        boolean isBare = (content == Content.NUMBERS || content == Content.TIMES) && isDelimiterForeignToNumbers;
        boolean mayNeedQuotes = !isBare && mayNeedQuotes(lane.bytes(), 0, lane.bytesUsed());
        long[] spans = lane.values();
        byte[] valid = lane.valid();
        for (int row = 0; row < rows; row++) {
            if (valid[row] == 0) {
                spans[row] = 0;
                continue;
            }
            byte[] text = lane.bytes();
            int from = start(spans[row]);
            int to = end(spans[row]);
            boolean guarded =
                    guards && isFormula(text, from, to) && !(content == Content.VERBATIM && isNumber(text, spans[row]));
            // Some readers take a line that starts with # for a comment.
            boolean quoted = from == to
                    || (column == 0 && text[from] == '#')
                    || (guarded && delimiter[0] == '\'')
                    || (mayNeedQuotes && needsQuotes(text, from, to));
            if (guarded || quoted) {
                spans[row] = escaped(lane, from, to, guarded, quoted);
            }
        }
    }

    /** Looks at whole words, and says yes for a tab too, or for the first byte of a delimiter that has more. */
    private boolean mayNeedQuotes(byte[] text, int from, int to) {
        long delimiters = (delimiter[0] & 0xFF) * Bytes.LOW_BITS;
        long found = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            long word = Bytes.word(text, at);
            long others = word ^ delimiters;
            long unquoted = word ^ (QUOTE * Bytes.LOW_BITS);
            long stops = ((others - Bytes.LOW_BITS) & ~others)
                    | ((unquoted - Bytes.LOW_BITS) & ~unquoted)
                    | ((word - ('\r' + 1) * Bytes.LOW_BITS) & ~word);
            found |= to - at >= Long.BYTES ? stops : stops & Bytes.mask(to - at);
        }
        return (found & Bytes.HIGH_BITS) != 0;
    }

    private boolean needsQuotes(byte[] text, int from, int to) {
        for (int at = mayNeedQuotes(text, from, to) ? from : to; at < to; at++) {
            if (text[at] == QUOTE
                    || Dialect.isLineBreak(text[at])
                    || (text[at] == delimiter[0] && Bytes.equal(text, at, delimiter, 0, delimiter.length) != 0)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isFormula(byte[] text, int from, int to) {
        if (from < to && (text[from] == '\t' || Dialect.isLineBreak(text[from]))) {
            return true;
        }
        int at = from;
        while (at < to && (text[at] == ' ' || (text[at] >= '\t' && text[at] <= '\r'))) {
            at++;
        }
        return at < to && FORMULA_STARTS.indexOf(CellBytes.codePoint(text, at)) >= 0;
    }

    private boolean isNumber(byte[] text, long span) {
        return number.scan(text, start(span), end(span))
                && (number.isModerate() || settings.notation().plain(CellBytes.string(text, span)) != null);
    }

    /** Appends a value to its lane again, with an apostrophe before it or in quotes, and returns its new span. */
    private static long escaped(Lane lane, int from, int to, boolean guarded, boolean quoted) {
        int quotes = 0;
        for (int at = from; at < to; at++) {
            quotes += lane.bytes()[at] == QUOTE ? 1 : 0;
        }
        long span = lane.reserve(to - from + quotes + (guarded ? 1 : 0) + (quoted ? 2 : 0));
        byte[] text = lane.bytes();
        int next = start(span);
        if (quoted) {
            text[next++] = QUOTE;
            text[end(span) - 1] = QUOTE;
        }
        if (guarded) {
            text[next++] = '\'';
        }
        for (int at = from; at < to; at++) {
            text[next++] = text[at];
            if (text[at] == QUOTE) {
                text[next++] = QUOTE;
            }
        }
        return span;
    }

    /** Joins the columns' fields. */
    void join(int rows) {
        long room = (long) rows * (columns.length * delimiter.length + "\"\"\n".length()) + 4 * Long.BYTES;
        for (Lane column : columns) {
            room += column.bytesUsed();
        }
        if (bytes.length < room) {
            bytes = new byte[Math.toIntExact(room + room / 8)];
        }
        length = 0;
        for (int row = 0; row < rows; row++) {
            length = joinRow(row, length);
        }
    }

    private int joinRow(int row, int start) {
        long separator = Bytes.word(delimiter, 0);
        int end = start;
        for (Lane column : columns) {
            long span = column.values()[row];
            end = Bytes.append(column.bytes(), start(span), Lane.spanLength(span), bytes, end);
            Bytes.setWord(bytes, end, separator);
            end += delimiter.length;
        }
        if (columns.length > 0) {
            end -= delimiter.length;
            if (end - start == (columns.length - 1) * delimiter.length) {
                // A row of nulls has its first field quoted, to tell it from a blank line.
                System.arraycopy(bytes, start, bytes, start + 2, end - start);
                bytes[start] = QUOTE;
                bytes[start + 1] = QUOTE;
                end += 2;
            }
        }
        bytes[end] = '\n';
        return end + 1;
    }

    void writeTo(WritableByteChannel channel) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length); rest.hasRemaining(); ) {
            channel.write(rest);
        }
    }
}
