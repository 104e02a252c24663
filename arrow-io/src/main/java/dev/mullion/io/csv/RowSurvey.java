package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.end;
import static dev.mullion.io.csv.CellBytes.isWord;
import static dev.mullion.io.csv.CellBytes.start;

import dev.mullion.model.DataException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Checks that rows are as wide as their header, notes those that may be no data, and numbers the lines. */
final class RowSurvey {
    private static final int NO_ROW = -1;

    /** A chunk's first row of the wrong width, the first that repeats the header, and how many look like totals. */
    record Findings(int misshapen, int repeatedHeader, int totals) {
        static final Findings NONE = new Findings(NO_ROW, NO_ROW, 0);
    }

    private final String file;
    private final Row header;
    private final byte[][] headings;
    private final List<Chunk.Extent> extents = new ArrayList<>();
    private long nextLine;
    private long pendingBlankLines;
    private long skippedRows;
    private long totals;
    private boolean endsInTotal;

    // Lines count from 1, so these are 0 until there is such a row.
    private long firstLine;
    private long lastLine;
    private long repeatedHeaderLine;

    RowSurvey(String file, Row header, long linesBefore) {
        this.file = file;
        this.header = header;
        this.headings = IntStream.range(0, header.cells().size())
                .mapToObj(i -> header.stripped(i).getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        this.nextLine = header.lastLine() + linesBefore + 1;
    }

    /** On any thread. */
    Findings inspect(Chunk chunk) {
        int repeatedHeader = NO_ROW;
        int count = 0;
        for (int row = 0; row < chunk.rows(); row++) {
            if (!fitsHeader(chunk, row)) {
                return new Findings(row, repeatedHeader, count);
            }
            repeatedHeader = repeatedHeader == NO_ROW && repeatsHeader(chunk, row) ? row : repeatedHeader;
            count += isTotal(chunk, row) ? 1 : 0;
        }
        return new Findings(NO_ROW, repeatedHeader, count);
    }

    /** The widths may differ by what separators at the end of a line leave. */
    private boolean fitsHeader(Chunk chunk, int row) {
        int width = chunk.width(row);
        for (int i = Math.min(width, headings.length); i < Math.max(width, headings.length); i++) {
            if (i < width ? !CellBytes.isEmpty(chunk.stripped(row, i)) : headings[i].length > 0) {
                return false;
            }
        }
        return true;
    }

    /** As in files joined end to end, where a byte-order mark may stand before it. */
    private boolean repeatsHeader(Chunk chunk, int row) {
        for (int i = 1; i < headings.length; i++) {
            long text = chunk.stripped(row, i);
            if (end(text) - start(text) != headings[i].length
                    || !Arrays.equals(chunk.bytes(), start(text), end(text), headings[i], 0, headings[i].length)) {
                return false;
            }
        }
        long first = chunk.stripped(row, 0);
        return headings.length > 1
                && CellBytes.string(chunk.bytes(), first).replace("\uFEFF", "").equals(header.stripped(0));
    }

    private static boolean isTotal(Chunk chunk, int row) {
        byte[] bytes = chunk.bytes();
        long text = chunk.stripped(row, 0);
        int from = start(text);
        int to = end(text) - (!CellBytes.isEmpty(text) && bytes[end(text) - 1] == ':' ? 1 : 0);
        if (CellBytes.startsWithWord(bytes, from, to, "grand") && bytes[from + "grand".length()] == ' ') {
            from += "grand ".length();
        }
        return isWord(bytes, from, to, "total") || isWord(bytes, from, to, "totals") || isWord(bytes, from, to, "sum");
    }

    /** For one chunk after another. It learns its first line here. */
    void add(Chunk chunk, Findings findings) {
        chunk.setFirstLine(nextLine);
        nextLine = chunk.nextLine();
        if (findings.misshapen() != NO_ROW) {
            throw wrongWidth(chunk, findings.misshapen());
        }
        chunk.checkRest(file);
        if (chunk.extent().length() > 0) {
            extents.add(chunk.extent());
        }
        if (chunk.rows() > 0) {
            firstLine = firstLine == 0 ? chunk.line(0) : firstLine;
            lastLine = chunk.line(chunk.rows() - 1);
            endsInTotal = isTotal(chunk, chunk.rows() - 1);
            skippedRows += headings.length == 1 ? pendingBlankLines + chunk.blankLines() : 0;
            pendingBlankLines = 0;
        }
        pendingBlankLines += chunk.trailingBlankLines();
        skippedRows += chunk.emptyRows();
        totals += findings.totals();
        if (repeatedHeaderLine == 0 && findings.repeatedHeader() != NO_ROW) {
            repeatedHeaderLine = chunk.line(findings.repeatedHeader());
        }
    }

    private DataException wrongWidth(Chunk chunk, int row) {
        int width = chunk.width(row);
        String fix = (firstLine == 0 && row == 0) || headings.length == 1
                ? "pass any title lines with --skip-rows, or name the separator with --delimiter"
                : width > headings.length
                        ? "a value with a separator in it needs quotes"
                        : "is the file cut short, or is this a footnote?";
        return Refusals.at(
                file,
                chunk.line(row),
                "this row has " + width + (width == 1 ? " field" : " fields") + ", but the header on line "
                        + header.line() + " has " + headings.length + "; " + fix);
    }

    List<Chunk.Extent> extents() {
        return List.copyOf(extents);
    }

    long firstLine() {
        return firstLine;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (skippedRows > 0) {
            warnings.add(
                    file + ": " + skippedRows + (skippedRows == 1 ? " row" : " rows") + " with no values left out");
        }
        if (totals == 1 && endsInTotal) {
            warnings.add(
                    file + ", line " + lastLine + ": this looks like a total, and is read as a row like any other");
        }
        if (repeatedHeaderLine > 0) {
            warnings.add(file + ", line " + repeatedHeaderLine
                    + ": this repeats the header, and is read as a row like any other");
        }
        return warnings;
    }
}
