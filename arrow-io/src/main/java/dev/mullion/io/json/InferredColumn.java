package dev.mullion.io.json;

import java.io.IOException;
import java.nio.CharBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Finds a type from all of the values. With no values it is the null type. */
final class InferredColumn implements ColumnSurvey {
    private enum Kind {
        BOOLEAN("a boolean"),
        NUMBER("a number"),
        STRING("a string"),
        /** How NaN and the infinities are written in valid JSON: a number among numbers, and otherwise a string. */
        NON_FINITE("a string"),
        ARRAY("an array"),
        OBJECT("an object");

        final String noun;

        Kind(String noun) {
            this.noun = noun;
        }
    }

    private record Example(Kind kind, Place place, String shown) {}

    private final KeyPath path;
    private final TableSurvey table;
    private final Map<Kind, Example> examples = new LinkedHashMap<>();
    private final NumberSurvey numbers;
    private final DateSurvey dates;
    private final ObjectSurvey objects;
    private @Nullable InferredColumn items;
    private @Nullable Kind lastKind;

    InferredColumn(KeyPath path, TableSurvey table) {
        this.path = path;
        this.table = table;
        this.numbers = new NumberSurvey(path);
        this.dates = new DateSurvey(path, table.dateSpelling());
        this.objects = new ObjectSurvey((key, siblings) -> table.nested(path, path.member(key), siblings));
    }

    @Override
    public void add(RowCursor cursor) throws IOException {
        switch (cursor.token()) {
            case VALUE_STRING -> addString(cursor);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
                note(Kind.NUMBER, cursor);
                numbers.add(cursor);
            }
            case START_OBJECT -> {
                note(Kind.OBJECT, cursor);
                objects.add(cursor);
            }
            case START_ARRAY -> addArray(cursor);
            case VALUE_TRUE, VALUE_FALSE -> note(Kind.BOOLEAN, cursor);
            default -> {}
        }
    }

    private void addString(RowCursor cursor) throws IOException {
        CharBuffer text = cursor.chars();
        cursor.checkUnicode(text);
        dates.add(text, cursor);
        if ("NaN".contentEquals(text) || "Infinity".contentEquals(text) || "-Infinity".contentEquals(text)) {
            note(Kind.NON_FINITE, cursor);
            numbers.addNonFinite();
        } else {
            note(Kind.STRING, cursor);
        }
    }

    private void addArray(RowCursor cursor) throws IOException {
        note(Kind.ARRAY, cursor);
        if (items == null) {
            items = table.nested(path, path.items(), 0);
        }
        while (cursor.nextItem()) {
            items.add(cursor);
        }
    }

    private void note(Kind kind, RowCursor cursor) throws IOException {
        if (kind != lastKind && !examples.containsKey(kind)) {
            examples.put(kind, new Example(kind, cursor.place(), cursor.shown()));
        }
        lastKind = kind;
    }

    /** The first value of each kind. More than one is a conflict. */
    private List<Example> kinds() {
        boolean absorbed = examples.containsKey(Kind.NUMBER) || examples.containsKey(Kind.STRING);
        return examples.values().stream()
                .filter(example -> !(absorbed && example.kind() == Kind.NON_FINITE))
                .toList();
    }

    /** For when rows are sorted or grouped by this column. */
    Optional<String> keyWarning() {
        return dates.keyWarning();
    }

    boolean isNested() {
        return examples.containsKey(Kind.ARRAY) || examples.containsKey(Kind.OBJECT);
    }

    @Override
    public Column column(String name) {
        if (examples.isEmpty()) {
            return Column.scalar(name, ArrowType.Null.INSTANCE);
        }
        return switch (kinds().get(0).kind()) {
            case BOOLEAN -> Column.scalar(name, ArrowType.Bool.INSTANCE);
            case NUMBER -> Column.scalar(name, numbers.type());
            case STRING, NON_FINITE -> new Column(Field.nullable(name, dates.type()), dates.spelling(), List.of());
            case OBJECT -> Column.nested(name, ArrowType.Struct.INSTANCE, objects.columns());
            case ARRAY ->
                Column.nested(
                        name,
                        ArrowType.List.INSTANCE,
                        List.of(Objects.requireNonNull(items).column("item")));
        };
    }

    @Override
    public Stream<Doubt> doubts() {
        List<Example> kinds = kinds();
        if (kinds.size() > 1) {
            Example first = kinds.get(0);
            Example other = kinds.get(1);
            String reason = "it mixes " + other.shown() + " here with " + first.kind().noun + " on "
                    + first.place().inFile() + "; correct one";
            return Stream.of(new Doubt(path, other.place(), reason));
        }
        return Stream.concat(
                Stream.concat(Stream.ofNullable(numbers.doubt()), Stream.ofNullable(dates.doubt())),
                children().flatMap(ColumnSurvey::doubts));
    }

    @Override
    public Stream<String> lossWarnings() {
        return Stream.concat(numbers.lossWarning().stream(), children().flatMap(ColumnSurvey::lossWarnings));
    }

    private Stream<ColumnSurvey> children() {
        return Stream.concat(Stream.ofNullable(items), objects.surveys().stream());
    }
}
