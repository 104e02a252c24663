package dev.mullion.io.csv;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a CSV file's table starts and how its fields are separated. */
final class Layout {
    private static final String DELIMITERS = ",;\t|";
    private static final int SAMPLE_ROWS = 100;
    private static final int SAMPLE_CHUNK_BYTES = 1 << 12;
    private static final Pattern DELIMITER_LINE = Pattern.compile("sep=(.)", Pattern.CASE_INSENSITIVE);

    private final String name;
    private final Charset encoding;
    private final char delimiter;
    private final Dialect dialect;
    private final Row header;
    private int skipLines;

    Layout(SeekableByteChannel file, String name, CsvSettings settings) throws IOException {
        this.name = name;
        this.encoding = settings.encoding();
        this.skipLines = settings.skipRows();
        Character given = settings.delimiter();
        Character stated = statedDelimiter(file);
        char usual = settings.decimalComma() ? ';' : ',';
        this.delimiter = given != null ? given : stated != null ? stated : likelyDelimiter(file, usual);
        List<@Nullable String> headings =
                readHeader(file, new Dialect(delimiter, false)).cells();
        boolean padded = delimiter != '\t'
                && headings.size() > 1
                && headings.stream().skip(1).allMatch(cell -> cell != null && cell.startsWith(" "));
        this.dialect = new Dialect(delimiter, padded);
        this.header = readHeader(file, dialect);
    }

    String name() {
        return name;
    }

    char delimiter() {
        return delimiter;
    }

    Dialect dialect() {
        return dialect;
    }

    Row header() {
        return header;
    }

    /** The text below the header. It starts a pass, and so ends the one before it. */
    InputStream body(SeekableByteChannel file) throws IOException {
        return Utf8Input.open(file, encoding, header.lastLine());
    }

    DataException notInEncoding() {
        return new DataException(
                "this is not " + encoding.name() + " text; name the right encoding with --encoding", name, null);
    }

    private Row readHeader(SeekableByteChannel file, Dialect candidate) throws IOException {
        List<Row> first = new ArrayList<>();
        readRows(file, candidate, 1, first);
        if (first.isEmpty()) {
            throw new DataException(
                    skipLines == 0 ? "there is no header row" : "no header row is left after --skip-rows", name, null);
        } else if (first.get(0).cells().stream().anyMatch(cell -> cell != null && cell.indexOf(0) >= 0)) {
            throw new DataException(
                    "this is neither Arrow data nor CSV, unless it needs an --encoding such as UTF-16LE", name, null);
        }
        return first.get(0);
    }

    /** Reads and passes the line {@code sep=;} with which files for Excel start. */
    private @Nullable Character statedDelimiter(SeekableByteChannel file) throws IOException {
        List<Row> first = sample(file, '\0', 1);
        Matcher line = DELIMITER_LINE.matcher(
                first.isEmpty()
                        ? ""
                        : Objects.requireNonNullElse(first.get(0).cells().get(0), ""));
        if (!line.matches() || line.group(1).equals("\"")) {
            return null;
        }
        skipLines = Math.toIntExact(first.get(0).line());
        return line.group(1).charAt(0);
    }

    /** The delimiter that splits the header; of several, the one that splits the first rows alike. */
    private char likelyDelimiter(SeekableByteChannel file, char usual) throws IOException {
        List<Character> splitHeader = new ArrayList<>();
        List<Character> splitAll = new ArrayList<>();
        Row belowTitle = null;
        for (int i = 0; i < DELIMITERS.length(); i++) {
            char candidate = DELIMITERS.charAt(i);
            List<Row> rows = sample(file, candidate, SAMPLE_ROWS);
            if (!rows.isEmpty() && rows.get(0).cells().size() > 1) {
                splitHeader.add(candidate);
                if (widths(rows) == 1) {
                    splitAll.add(candidate);
                }
            } else if (candidate != ',' && rows.size() > 2) {
                List<Row> body =
                        rows.stream().dropWhile(row -> row.cells().size() == 1).toList();
                belowTitle = body.size() > rows.size() / 2 && widths(body) == 1 ? body.get(0) : belowTitle;
            }
        }
        if (splitAll.size() > 1) {
            throw new DataException(
                    "both '" + splitAll.get(0) + "' and '" + splitAll.get(1)
                            + "' could separate the fields; name one with --delimiter",
                    name,
                    null);
        } else if (splitHeader.isEmpty() && belowTitle != null) {
            throw Refusals.at(
                    name,
                    belowTitle.line(),
                    "a table seems to start here; pass the lines above it with --skip-rows " + (belowTitle.line() - 1)
                            + ", or read one column with --delimiter ,");
        }
        return !splitAll.isEmpty() ? splitAll.get(0) : !splitHeader.isEmpty() ? splitHeader.get(0) : usual;
    }

    private static long widths(List<Row> rows) {
        return rows.stream().mapToInt(row -> row.cells().size()).distinct().count();
    }

    /** The first rows under a delimiter, as far as they can be read with it. The real pass reports any fault. */
    private List<Row> sample(SeekableByteChannel file, char candidate, int limit) throws IOException {
        List<Row> sample = new ArrayList<>();
        try {
            readRows(file, new Dialect(candidate, false), limit, sample);
            return sample;
        } catch (DataException unreadable) {
            return sample;
        }
    }

    private void readRows(SeekableByteChannel file, Dialect candidate, int limit, List<Row> rows) throws IOException {
        try {
            InputStream text = Utf8Input.open(file, encoding, skipLines);
            ChunkCutter cutter = new ChunkCutter(text, candidate, SAMPLE_CHUNK_BYTES);
            Chunk chunk = new Chunk(candidate);
            for (long line = skipLines + 1L; !cutter.isExhausted(); line = chunk.nextLine()) {
                cutter.next(chunk);
                chunk.setFirstLine(line);
                chunk.split();
                for (int row = 0; row < chunk.rows(); row++) {
                    rows.add(chunk.row(row));
                    if (rows.size() == limit) {
                        return;
                    }
                }
                chunk.checkRest(name);
            }
        } catch (CharacterCodingException e) {
            throw notInEncoding();
        }
    }
}
