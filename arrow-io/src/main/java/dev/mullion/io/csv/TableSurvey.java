package dev.mullion.io.csv;

import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** The first pass over a CSV file: its shape is checked, and its columns are named and their values surveyed. */
final class TableSurvey {
    private static final Pattern TOTAL = Pattern.compile("(grand )?(total|totals|sum):?", Pattern.CASE_INSENSITIVE);
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private final String file;
    private final CsvSettings settings;
    private final Row header;
    private final List<ColumnSurvey> columns = new ArrayList<>();
    private long firstLine;
    private long skippedRows;
    private long totalRows;
    private @Nullable Row last;
    private @Nullable Row repeatedHeader;

    TableSurvey(Layout layout, String file, CsvSettings settings) throws IOException {
        this.file = file;
        this.settings = settings;
        Rows rows = layout.rows();
        this.header = layout.header(rows);
        for (int i = 0; i < header.cells().size(); i++) {
            columns.add(new ColumnSurvey(
                    i,
                    header.stripped(i).isEmpty() ? "column" + (i + 1) : header.stripped(i),
                    settings,
                    layout.delimiter()));
        }
        long blankLines = 0;
        for (Row row = rows.next(); row != null; row = rows.next()) {
            if (!row.isBlank()) {
                add(row);
                skippedRows += columns.size() == 1 ? blankLines : 0;
                blankLines = 0;
            } else if (row.cells().size() > 1) {
                skippedRows++;
            } else {
                blankLines++;
            }
        }
        checkNames();
    }

    private void add(Row row) {
        int width = row.cells().size();
        if (IntStream.range(Math.min(width, columns.size()), Math.max(width, columns.size()))
                .anyMatch(i -> !isSpare(row, i))) {
            String fix = last == null || columns.size() == 1
                    ? "pass any title lines with --skip-rows, or name the separator with --delimiter"
                    : width > columns.size()
                            ? "a value with a separator in it needs quotes"
                            : "is the file cut short, or is this a footnote?";
            throw Refusals.at(
                    file,
                    row.line(),
                    "this row has " + width + (width == 1 ? " field" : " fields") + ", but the header on line "
                            + header.line() + " has " + columns.size() + "; " + fix);
        }
        columns.forEach(column -> column.add(row));
        if (repeatedHeader == null && repeatsHeader(row)) {
            repeatedHeader = row;
        }
        totalRows += isTotal(row) ? 1 : 0;
        firstLine = last == null ? row.line() : firstLine;
        last = row;
    }

    /** Whether a field is only what a separator at the end of a line leaves. */
    private boolean isSpare(Row row, int column) {
        return row.stripped(column).isEmpty() && header.stripped(column).isEmpty();
    }

    /** As in files joined end to end, where a byte-order mark may stand before it. */
    private boolean repeatsHeader(Row row) {
        return columns.size() > 1
                && row.stripped(0).replace("\uFEFF", "").equals(header.stripped(0))
                && IntStream.range(1, columns.size())
                        .allMatch(i -> row.stripped(i).equals(header.stripped(i)));
    }

    private static boolean isTotal(Row row) {
        return TOTAL.matcher(row.stripped(0)).matches();
    }

    /** Only the first column may hold values under no name, as the index of a data frame does. */
    private void checkNames() {
        for (int i = 1; i < columns.size(); i++) {
            if (header.stripped(i).isEmpty() && !columns.get(i).isEmpty()) {
                throw Refusals.at(
                        file,
                        header.line(),
                        "column " + (i + 1)
                                + " has no name; name it, or if this line is a title, pass it with --skip-rows "
                                + header.line());
            }
        }
        List<String> names = columns.stream().map(ColumnSurvey::name).toList();
        for (String name : settings.types().keySet()) {
            if (!names.contains(name)) {
                throw new RequestException("--types names " + Refusals.quote(name) + ", but the columns of " + file
                        + " are " + String.join(", ", names));
            }
        }
    }

    /** The columns that have a name or a value. */
    List<ColumnSurvey> keptColumns() {
        return columns.stream()
                .filter(column -> !header.stripped(column.position()).isEmpty() || !column.isEmpty())
                .toList();
    }

    DataException refusal(ColumnSurvey column, Doubt doubt) {
        boolean heading = doubt.line() == firstLine && doubt.value().chars().noneMatch(Character::isDigit);
        return (heading ? asHeading(doubt) : doubt).refusal(file, column.name());
    }

    private Doubt asHeading(Doubt doubt) {
        return new Doubt(
                doubt.line(),
                doubt.value(),
                "is unlike the values below it; if this line is the header, pass those above it with --skip-rows "
                        + (doubt.line() - 1) + "; otherwise correct it");
    }

    /** What was read as it stands, but may not be what the user thinks. */
    List<String> warnings(List<ColumnParser> parsers) {
        List<String> warnings = new ArrayList<>();
        if (skippedRows > 0) {
            warnings.add(
                    file + ": " + skippedRows + (skippedRows == 1 ? " row" : " rows") + " with no values left out");
        }
        if (last != null && totalRows == 1 && isTotal(last)) {
            warnings.add(
                    file + ", line " + last.line() + ": this looks like a total, and is read as a row like any other");
        }
        if (repeatedHeader != null) {
            warnings.add(file + ", line " + repeatedHeader.line()
                    + ": this repeats the header, and is read as a row like any other");
        }
        List<String> typedHeadings = parsers.stream()
                .filter(parser -> !(parser.field().getType() instanceof ArrowType.Utf8)
                        || ColumnParser.isVerbatim(parser.field()))
                .map(parser -> header.stripped(parser.position()))
                .toList();
        if (!typedHeadings.isEmpty()
                && typedHeadings.stream()
                        .allMatch(text -> Notation.resemblesNumber(text) || DateSpelling.resemblesDate(text))
                && !typedHeadings.stream().allMatch(YEAR.asMatchPredicate())) {
            warnings.add(file + ", line " + header.line()
                    + ": this looks like data, and is read as the names of the columns");
        }
        return warnings;
    }
}
