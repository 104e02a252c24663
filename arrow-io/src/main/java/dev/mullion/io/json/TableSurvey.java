package dev.mullion.io.json;

import dev.mullion.io.csv.ColumnTypes;
import dev.mullion.io.csv.CsvSettings;
import dev.mullion.io.csv.KnownColumns;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The first pass over a file, which checks all of it and keeps the size of its schema within bounds. */
final class TableSurvey {
    /** As deep as a type may be in an Arrow file that is to be read back. */
    private static final int MAX_DEPTH = 64;

    /** Every key takes room in every row, so objects that are used as maps would grow with the square of the file. */
    private static final int MAX_STRUCT_KEYS = 1000;

    private static final int MAX_FIELDS = 10_000;

    private final RowCursor cursor;
    private final Map<String, String> types;
    private final KnownColumns known;
    private final DateParser dateSpelling;
    private final ObjectSurvey rows;
    private int fields;
    private @Nullable Place firstRow;

    private TableSurvey(RowCursor cursor, Map<String, String> types, KnownColumns known, DateParser dateSpelling) {
        this.known = known;
        this.cursor = cursor;
        this.types = types;
        this.dateSpelling = dateSpelling;
        this.rows = new ObjectSurvey((key, siblings) -> column(key));
    }

    static TableSurvey of(RowCursor cursor, CsvSettings settings) throws IOException {
        TableSurvey survey =
                new TableSurvey(cursor, settings.types(), settings.known(), DateParser.of(settings.dateFormat()));
        while (cursor.nextRow(survey::addRow)) {}
        survey.addAbsentKeys(settings);
        List<String> names = survey.rows.keys();
        for (String name : settings.requiredColumns()) {
            if (!names.contains(name)) {
                throw new RequestException("--types names " + Messages.quote(name) + ", but the columns of "
                        + cursor.place().file() + " are " + String.join(", ", names));
            }
        }
        return survey;
    }

    /** Some rows of a stream may all lack a key that others have. */
    private void addAbsentKeys(CsvSettings settings) {
        List<Field> ofFolders = settings.partitionColumns();
        Stream<String> declared =
                known.equals(KnownColumns.NONE) || ofFolders != null ? Stream.empty() : types.keySet().stream();
        Stream.concat(known.schema().getFields().stream().map(Field::getName), declared)
                .filter(key -> ofFolders == null
                        || ofFolders.stream().noneMatch(field -> field.getName().equals(key)))
                .forEach(rows::addKey);
    }

    private void addRow() throws IOException {
        firstRow = firstRow == null ? cursor.place() : firstRow;
        rows.add(cursor);
    }

    private ColumnSurvey column(String name) {
        countField();
        String type = types.get(name);
        if (type != null) {
            return new DeclaredColumn(ColumnTypes.field(name, type), dateSpelling);
        }
        Field earlier = known.field(name);
        InferredColumn inferred = new InferredColumn(KeyPath.of(name), this);
        if (earlier == null) {
            return inferred;
        }
        return KnownColumns.isText(earlier)
                ? new DeclaredColumn(ColumnTypes.field(name, "text"), dateSpelling)
                : new KnownColumn(earlier, inferred);
    }

    /** Starts the survey of an array's items or an object's member. */
    InferredColumn nested(KeyPath parent, KeyPath path, int siblings) {
        if (path.depth() > MAX_DEPTH) {
            throw KeyPath.of(path.column())
                    .refusal(cursor.place(), "it is nested more than " + MAX_DEPTH + " deep; flatten it");
        } else if (siblings == MAX_STRUCT_KEYS) {
            String fix = cursor.isLoneObject() ? Messages.AS_RECORDS : "save them as arrays of keys and values";
            throw parent.refusal(
                    cursor.place(), "its objects have more than " + MAX_STRUCT_KEYS + " different keys; " + fix);
        }
        countField();
        return new InferredColumn(path, this);
    }

    private void countField() {
        if (++fields > MAX_FIELDS) {
            String fix = cursor.isLoneObject()
                    ? Messages.AS_RECORDS
                    : "if keys are data, save them as values, or keep a nested column as text with --types NAME=text";
            throw cursor.place()
                    .refusal("the rows have more than " + MAX_FIELDS + " different keys, nested ones included; " + fix);
        }
    }

    DateParser dateSpelling() {
        return dateSpelling;
    }

    ObjectSurvey rows() {
        return rows;
    }

    /** For a file that is one object, and may hold a table by columns or under a key. */
    Optional<String> shapeWarning() {
        boolean isNested = rows.surveys().stream()
                .anyMatch(survey -> survey instanceof InferredColumn column && column.isNested());
        return Optional.ofNullable(firstRow)
                .filter(place ->
                        isNested && cursor.isLoneObject() && !place.file().matches("(?is).*\\.(jsonl|ndjson)"))
                .map(place -> place.warning(
                        "the file is one object, and is read as one row; if it holds many, " + Messages.AS_RECORDS));
    }
}
