package dev.mullion.io.csv;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.channels.FileChannel;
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
    private static final Pattern DELIMITER_LINE = Pattern.compile("sep=(.)", Pattern.CASE_INSENSITIVE);

    private final FileChannel file;
    private final String name;
    private int skipLines;
    private char delimiter;
    private boolean padded;

    Layout(FileChannel file, String name, CsvSettings settings) throws IOException {
        this.file = file;
        this.name = name;
        this.skipLines = settings.skipRows();
        Character given = settings.delimiter();
        Character stated = statedDelimiter();
        this.delimiter =
                given != null ? given : stated != null ? stated : likelyDelimiter(settings.decimalComma() ? ';' : ',');
        List<@Nullable String> headings = header(rows()).cells();
        this.padded = delimiter != '\t'
                && headings.size() > 1
                && headings.stream().skip(1).allMatch(cell -> cell != null && cell.startsWith(" "));
    }

    char delimiter() {
        return delimiter;
    }

    /** Starts a pass, and so ends the one before it. */
    Rows rows() throws IOException {
        return new Rows(file, name, skipLines, delimiter, padded);
    }

    Row header(Rows rows) throws IOException {
        Row header = rows.nextFilled();
        if (header == null) {
            throw new DataException(
                    skipLines == 0 ? "there is no header row" : "no header row is left after --skip-rows", name, null);
        } else if (header.cells().stream().anyMatch(cell -> cell != null && cell.indexOf(0) >= 0)) {
            throw new DataException("this is neither Arrow data nor CSV", name, null);
        }
        return header;
    }

    /** Reads and passes the line {@code sep=;} with which files for Excel start. */
    private @Nullable Character statedDelimiter() throws IOException {
        List<Row> first = sample('\0', 1);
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
    private char likelyDelimiter(char usual) throws IOException {
        List<Character> splitHeader = new ArrayList<>();
        List<Character> splitAll = new ArrayList<>();
        Row belowTitle = null;
        for (int i = 0; i < DELIMITERS.length(); i++) {
            char candidate = DELIMITERS.charAt(i);
            List<Row> rows = sample(candidate, SAMPLE_ROWS);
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
    private List<Row> sample(char candidate, int limit) throws IOException {
        List<Row> sample = new ArrayList<>();
        try {
            Rows rows = new Rows(file, name, skipLines, candidate, false);
            for (Row row = rows.nextFilled(); row != null; row = sample.size() < limit ? rows.nextFilled() : null) {
                sample.add(row);
            }
            return sample;
        } catch (DataException unreadable) {
            return sample;
        }
    }
}
