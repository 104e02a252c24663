package dev.mullion.io.csv;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some whole records of a CSV file in UTF-8, which one thread splits into cells. Its rows are the records that are not
 * blank, up to the first that is malformed. It is used again for the next records.
 */
final class Chunk {
    /** Small enough to stay in a core's cache while each column is visited. */
    static final int USUAL_BYTES = 1 << 18;

    /** The span of a field that is empty without quotes, or that its row lacks. */
    static final long NULL = 0;

    /** This also bounds what an open quote can swallow. */
    private static final int MAX_CELL_CHARS = 16 << 20;

    private static final String OVERLONG =
            "a cell is longer than the limit of 16 MiB (16,777,216 characters); longer values need Arrow input."
                    + " If no value is that long, a cell in this row opens with \" and never closes";

    /** Room for a last line break, and for reading whole blocks. */
    private static final int SLACK = 2 * Long.SIZE;

    /**
     * Where a chunk lies in its file.
     *
     * @param isPlain whether its fields are simply what lies between delimiters and line breaks
     */
    record Extent(int length, long firstLine, int rows, boolean isPlain) {}

    private final Dialect dialect;
    private byte[] bytes = new byte[SLACK];
    private int length;
    private long firstLine;
    private boolean isPlain;

    /** A bit for each byte, as {@link Dialect#stops} sets them. */
    private long[] stops = {};

    private long[] cells = {};
    private int cellCount;
    private int[] firstCells = new int[16];
    private int[] lineOffsets = new int[16];
    private int rows;
    private int lines;
    private int emptyRows;
    private int blankLines;
    private int trailingBlankLines;
    private @Nullable String fault;

    Chunk(Dialect dialect) {
        this.dialect = dialect;
    }

    /** The array to put this many bytes in, which keeps those that it had. */
    byte[] reserve(int count) {
        if (bytes.length < count + SLACK) {
            bytes = Arrays.copyOf(bytes, count + SLACK);
        }
        return bytes;
    }

    void setLength(int length) {
        this.length = length;
    }

    void setFirstLine(long firstLine) {
        this.firstLine = firstLine;
    }

    /** Finds the cells, and undoes doubled quotes in place. */
    void split() {
        boolean hasQuotes = Bytes.indexOf(bytes, 0, length, Dialect.QUOTE) < length;
        isPlain = dialect.isPlain() && !hasQuotes && length <= MAX_CELL_CHARS;
        splitRecords(wellFormedLength());
    }

    /** The same for text that has been checked before. */
    void splitAgain(Extent known) {
        firstLine = known.firstLine();
        isPlain = known.isPlain();
        splitRecords(length);
    }

    private void splitRecords(int wellFormed) {
        bytes[length] = '\n';
        cellCount = rows = lines = emptyRows = blankLines = trailingBlankLines = 0;
        fault = null;
        findStops();
        for (int at = 0; at < length; ) {
            int line = lines;
            at = isPlain ? splitPlainRecord(at) : splitRecord(at);
            if (wellFormed < length && at > wellFormed && !OVERLONG.equals(fault)) {
                fault = Refusals.NOT_UTF8;
            }
            if (fault != null) {
                lines = line;
                return;
            }
            endRecord(line);
        }
    }

    private int wellFormedLength() {
        int ascii = Bytes.firstNegative(bytes, 0, length);
        if (ascii == length) {
            return length;
        }
        ByteBuffer rest = ByteBuffer.wrap(bytes, ascii, length - ascii);
        CharBuffer unused = CharBuffer.allocate(1 << 11);
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        CoderResult result;
        do {
            result = decoder.decode(rest, unused.clear(), true);
        } while (result.isOverflow());
        return rest.position();
    }

    /** Also makes room for a cell at each of them. */
    private void findStops() {
        int blocks = length / Long.SIZE + 1;
        if (stops.length < blocks) {
            stops = new long[bytes.length / Long.SIZE];
        }
        int count = 0;
        for (int block = 0; block < blocks; block++) {
            stops[block] = dialect.stops(bytes, block * Long.SIZE);
            count += Long.bitCount(stops[block]);
        }
        if (cells.length < count) {
            cells = new long[count + count / 8];
        }
    }

    /** {@link #splitRecord} where there are no quotes, and nothing can go wrong. */
    private int splitPlainRecord(int start) {
        byte delimiter = dialect.lead();
        int count = cellCount;
        int from = start;
        int block = start / Long.SIZE;
        for (long ahead = stops[block] & (-1L << start); ; ahead &= ahead - 1) {
            while (ahead == 0) {
                ahead = stops[++block];
            }
            int to = block * Long.SIZE + Long.numberOfTrailingZeros(ahead);
            cells[count] = to == from ? NULL : Lane.span(from, to - from);
            if (bytes[to] == delimiter) {
                count++;
                from = to + 1;
            } else if (Dialect.isLineBreak(bytes[to])) {
                cellCount = count + 1;
                return passLineBreak(to);
            }
        }
    }

    private int passLineBreak(int at) {
        lines++;
        return at + (bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : 1);
    }

    /** The next delimiter or line break. */
    private int fieldEnd(int from) {
        int block = from / Long.SIZE;
        for (long ahead = stops[block] & (-1L << from); ; ahead &= ahead - 1) {
            while (ahead == 0) {
                ahead = stops[++block];
            }
            int at = block * Long.SIZE + Long.numberOfTrailingZeros(ahead);
            if (dialect.endsField(bytes, at)) {
                return at;
            }
        }
    }

    /** Returns where the next record starts, or how far this one was read before its fault. */
    private int splitRecord(int start) {
        for (int at = start; ; ) {
            int first = dialect.skipPadding(bytes, at);
            int end = bytes[first] == Dialect.QUOTE ? addQuoted(first + 1) : addBare(at, at > start);
            if (fault != null) {
                return end + 1;
            } else if (Dialect.isLineBreak(bytes[end])) {
                return passLineBreak(end);
            }
            at = end + dialect.delimiterLength();
        }
    }

    private int addBare(int from, boolean afterDelimiter) {
        int to = fieldEnd(from);
        long span = Lane.span(from, to - from);
        span = dialect.isPadded() && afterDelimiter ? CellBytes.stripLeading(bytes, span) : span;
        cells[cellCount++] = CellBytes.isEmpty(span) ? NULL : span;
        if (isOverlong(bytes, from, to)) {
            fault = OVERLONG;
        }
        return to;
    }

    private int addQuoted(int from) {
        int closing = Dialect.closingQuote(bytes, from, length);
        boolean isOverlong = isOverlong(bytes, from, closing);
        if (isOverlong || closing == length) {
            fault = isOverlong ? OVERLONG : "a quote is never closed";
            return closing;
        }
        int to = from;
        for (int at = from; at < closing; at++) {
            byte next = bytes[at];
            bytes[to++] = next;
            if (next == Dialect.QUOTE) {
                at++;
            } else if (next == '\n' || (next == '\r' && bytes[at + 1] != '\n')) {
                lines++;
            }
        }
        cells[cellCount++] = Lane.span(from, to - from);
        int end = dialect.skipPadding(bytes, closing + 1);
        if (!dialect.endsField(bytes, end)) {
            int stray = CellBytes.string(bytes, Lane.span(end, Integer.BYTES)).codePointAt(0);
            fault = "Unexpected character after closing quote: '" + Character.toString(stray) + "' (0x"
                    + Integer.toHexString(stray) + "); check the quotes, or name the separator with --delimiter";
        }
        return end;
    }

    static boolean isOverlong(byte[] bytes, int from, int to) {
        return to - from > MAX_CELL_CHARS
                && (to - from > 4 * MAX_CELL_CHARS || characters(bytes, from, to) > MAX_CELL_CHARS);
    }

    private static int characters(byte[] bytes, int from, int to) {
        int count = 0;
        for (int at = from; at < to; at++) {
            count += CellBytes.continues(bytes[at]) ? 0 : 1;
        }
        return count;
    }

    private void endRecord(int line) {
        int first = firstCells[rows];
        if (isBlankFrom(first)) {
            emptyRows += cellCount - first > 1 ? 1 : 0;
            trailingBlankLines += cellCount - first > 1 ? 0 : 1;
            cellCount = first;
            return;
        }
        blankLines += trailingBlankLines;
        trailingBlankLines = 0;
        if (rows + 1 == firstCells.length) {
            firstCells = Arrays.copyOf(firstCells, 2 * firstCells.length);
            lineOffsets = Arrays.copyOf(lineOffsets, firstCells.length);
        }
        lineOffsets[rows++] = line;
        firstCells[rows] = cellCount;
    }

    /** Empty text, which has quotes, is a value. */
    private boolean isBlankFrom(int first) {
        for (int i = first; i < cellCount; i++) {
            if (cells[i] != NULL
                    && (CellBytes.isEmpty(cells[i]) || !CellBytes.isEmpty(CellBytes.strip(bytes, cells[i])))) {
                return false;
            }
        }
        return true;
    }

    /** Refuses the record after the last row, if it is malformed. */
    void checkRest(String file) {
        if (fault != null) {
            throw Refusals.at(file, nextLine(), fault);
        }
    }

    Extent extent() {
        return new Extent(length, firstLine, rows, isPlain);
    }

    byte[] bytes() {
        return bytes;
    }

    int rows() {
        return rows;
    }

    int width(int row) {
        return firstCells[row + 1] - firstCells[row];
    }

    long cell(int row, int column) {
        return column < width(row) ? cells[firstCells[row] + column] : NULL;
    }

    /** Lists the cell that each row has in a column. */
    void column(int column, long[] spans) {
        for (int row = 0, first = 0; row < rows; row++) {
            int end = firstCells[row + 1];
            spans[row] = first + column < end ? cells[first + column] : NULL;
            first = end;
        }
    }

    long stripped(int row, int column) {
        return CellBytes.strip(bytes, cell(row, column));
    }

    long line(int row) {
        return firstLine + lineOffsets[row];
    }

    long nextLine() {
        return firstLine + lines;
    }

    /** The blank records that have a delimiter. */
    int emptyRows() {
        return emptyRows;
    }

    /** The other blank records above the last row. */
    int blankLines() {
        return blankLines;
    }

    int trailingBlankLines() {
        return trailingBlankLines;
    }

    Row row(int row) {
        List<@Nullable String> texts = new ArrayList<>();
        for (int column = 0; column < width(row); column++) {
            texts.add(cell(row, column) == NULL ? null : CellBytes.string(bytes, cell(row, column)));
        }
        return new Row(line(row), texts);
    }
}
