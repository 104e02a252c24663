package dev.mullion.io.csv;

import dev.mullion.WindowPlan;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The first pass over a CSV file: its shape is checked, and its columns are named and typed. */
final class TableSurvey {
    private static final Pattern TOTAL = Pattern.compile("(grand )?(total|totals|sum):?", Pattern.CASE_INSENSITIVE);
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private final String file;
    private final CsvSettings settings;
    private final Row header;
    private final List<ColumnSurvey> columns = new ArrayList<>();
    private final Map<Integer, Row> firstPadded = new TreeMap<>();
    private long firstLine;
    private long skippedRows;
    private long totalRows;
    private @Nullable Row last;

    TableSurvey(Layout layout, String file, CsvSettings settings) throws IOException {
        this.file = file;
        this.settings = settings;
        Rows rows = layout.rows();
        this.header = layout.header(rows);
        for (int i = 0; i < header.cells().size(); i++) {
            columns.add(new ColumnSurvey(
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
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).add(row.line(), row.stripped(i));
            if (row.isPadded(i)) {
                firstPadded.putIfAbsent(i, row);
            }
        }
        totalRows += isTotal(row) ? 1 : 0;
        firstLine = last == null ? row.line() : firstLine;
        last = row;
    }

    /** Whether a field is only what a separator at the end of a line leaves. */
    private boolean isSpare(Row row, int column) {
        return row.stripped(column).isEmpty() && header.stripped(column).isEmpty();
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

    /** A parser for each column that is kept, by its position in the file. */
    Map<Integer, ColumnParser> parsers() {
        Map<Integer, ColumnParser> parsers = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            if (!header.stripped(i).isEmpty() || !columns.get(i).isEmpty()) {
                parsers.put(i, columns.get(i).parser(file));
            }
        }
        typeEmptyColumns(parsers);
        List<Field> fields = fields(parsers);
        for (ColumnSurvey column : columns) {
            Doubt doubt = column.doubt();
            if (doubt != null && mayBeRead(column.name(), fields)) {
                boolean heading =
                        doubt.line() == firstLine && doubt.value().chars().noneMatch(Character::isDigit);
                throw (heading ? asHeading(doubt) : doubt).refusal(file, column.name());
            }
        }
        return parsers;
    }

    /** A column without values is text, unless the plan needs something else of it: then it is of the null type. */
    private void typeEmptyColumns(Map<Integer, ColumnParser> parsers) {
        WindowPlan plan = settings.plan();
        if (plan == null || fault(plan, fields(parsers)).isEmpty()) {
            return;
        }
        Map<Integer, ColumnParser> nulls = new LinkedHashMap<>(parsers);
        nulls.replaceAll((i, parser) -> columns.get(i).isUntyped() ? parser.ofNulls() : parser);
        parsers.replaceAll((i, parser) ->
                columns.get(i).isUntyped() && mayBeRead(parser.field().getName(), fields(nulls))
                        ? parser.ofNulls()
                        : parser);
    }

    private static List<Field> fields(Map<Integer, ColumnParser> parsers) {
        return parsers.values().stream().map(ColumnParser::field).toList();
    }

    private Doubt asHeading(Doubt doubt) {
        return new Doubt(
                doubt.line(),
                doubt.value(),
                "is unlike the values below it; if this line is the header, pass those above it with --skip-rows "
                        + (doubt.line() - 1) + "; otherwise correct it");
    }

    /** A plan reads a column if it binds differently without it. One that it does not read can pass through as text. */
    private boolean mayBeRead(String column, List<Field> fields) {
        WindowPlan plan = settings.plan();
        return plan == null
                || !fault(plan, fields)
                        .equals(fault(
                                plan,
                                fields.stream()
                                        .filter(field -> !field.getName().equals(column))
                                        .toList()));
    }

    private static String fault(WindowPlan plan, List<Field> fields) {
        try {
            plan.outputSchema(new Schema(fields));
            return "";
        } catch (RequestException e) {
            return e.reason();
        }
    }

    /** What was read as it stands, but may not be what the user thinks. */
    List<String> warnings(Map<Integer, ColumnParser> parsers) {
        List<String> warnings = new ArrayList<>();
        if (skippedRows > 0) {
            warnings.add(
                    file + ": " + skippedRows + (skippedRows == 1 ? " row" : " rows") + " with no values left out");
        }
        if (last != null && totalRows == 1 && isTotal(last)) {
            warnings.add(
                    file + ", line " + last.line() + ": this looks like a total, and is read as a row like any other");
        }
        firstPadded.forEach((i, row) -> {
            ColumnParser parser = parsers.get(i);
            if (parser != null
                    && parser.field().getType() instanceof ArrowType.Utf8
                    && settings.plan() != null
                    && mayBeRead(parser.field().getName(), fields(parsers))) {
                warnings.add(file + ", line " + row.line() + ": column "
                        + Refusals.quote(parser.field().getName())
                        + " has a value with spaces around it, which is not equal to "
                        + Refusals.quote(row.stripped(i)));
            }
        });
        List<String> typedHeadings = parsers.entrySet().stream()
                .filter(column -> !(column.getValue().field().getType() instanceof ArrowType.Utf8))
                .map(column -> header.stripped(column.getKey()))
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
