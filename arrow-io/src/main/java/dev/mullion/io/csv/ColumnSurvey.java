package dev.mullion.io.csv;

import dev.mullion.io.text.Cells;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Finds a column's type from all of its values. */
final class ColumnSurvey {
    /** These are nulls in any column but one of text. */
    private static final Set<String> MISSING = Set.of("", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "\\N");

    private final int position;
    private final String name;
    private final @Nullable String givenType;
    private final Notation notation;
    private final NumberSurvey numbers;
    private final DateSurvey dates;
    private boolean empty = true;
    private long values;
    private long booleans;
    private long times;
    private @Nullable Doubt unsortableTime;
    private @Nullable Row firstPadded;

    ColumnSurvey(int position, String name, CsvSettings settings, char delimiter) {
        this.position = position;
        this.name = name;
        this.givenType = settings.types().get(name);
        this.notation = settings.notation();
        this.numbers = new NumberSurvey(name, notation, delimiter == ';');
        this.dates = new DateSurvey(settings.dateFormat());
    }

    static boolean isMissing(String text) {
        return MISSING.contains(text);
    }

    static boolean isBoolean(String text) {
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    }

    void add(Row row) {
        add(row.line(), row.stripped(position));
        if (firstPadded == null && row.isPadded(position)) {
            firstPadded = row;
        }
    }

    private void add(long line, String text) {
        empty &= text.isEmpty();
        if (isMissing(text)) {
            return;
        }
        values++;
        numbers.add(line, text);
        dates.add(line, text);
        booleans += isBoolean(text) ? 1 : 0;
        if (times == values - 1 && DateSpelling.timeOfDay(text) != null) {
            times++;
            if (unsortableTime == null
                    && (text.charAt(1) == ':' || Character.isLetter(text.charAt(text.length() - 1)))) {
                unsortableTime = new Doubt(
                        line,
                        text,
                        "would not sort as a time of day; read it as one with " + Refusals.typesFlag(name, "time"));
            }
        }
    }

    int position() {
        return position;
    }

    String name() {
        return name;
    }

    boolean isEmpty() {
        return empty;
    }

    /** Whether nothing, neither a value nor the user, says what type the column has. */
    boolean isUntyped() {
        return values == 0 && givenType == null;
    }

    boolean isInferred() {
        return givenType == null;
    }

    /** Whether the column is taken for numbers or booleans, which would not be written back as they were typed. */
    boolean hasManySpellings() {
        ArrowType type = inferredType();
        return isInferred() && (Cells.isNumber(Field.nullable(name, type)) || type instanceof ArrowType.Bool);
    }

    Optional<String> paddingWarning(String file) {
        return Optional.ofNullable(firstPadded)
                .map(row -> file + ", line " + row.line() + ": column " + Refusals.quote(name)
                        + " has a value with spaces around it, which is not equal to "
                        + Refusals.quote(row.stripped(position)));
    }

    Optional<String> lossWarning(String file) {
        return numbers.loss().warning(file);
    }

    /** Set where the column would be read as text only for want of certainty. */
    @Nullable
    Doubt doubt() {
        if (givenType != null || dates.fitsGiven()) {
            return null;
        }
        return numbers.applies(values)
                ? numbers.doubt()
                : dates.applies(values) ? dates.doubt() : times == values ? unsortableTime : null;
    }

    ColumnParser parser(String file) {
        return new ColumnParser(
                position,
                givenType == null ? Field.nullable(name, inferredType()) : givenField(givenType, file),
                notation,
                dates.spelling());
    }

    private ArrowType inferredType() {
        if (values == 0 || doubt() != null) {
            return ArrowType.Utf8.INSTANCE;
        } else if (dates.fitsGiven()) {
            return dates.type();
        } else if (numbers.applies(values)) {
            return numbers.type();
        }
        return dates.applies(values)
                ? dates.type()
                : booleans == values ? ArrowType.Bool.INSTANCE : ArrowType.Utf8.INSTANCE;
    }

    private Field givenField(String type, String file) {
        Field field = ColumnTypes.field(name, type);
        boolean timestamp = field.getType() instanceof ArrowType.Timestamp;
        Doubt doubt = dates.doubt();
        if (doubt != null && (timestamp || field.getType() instanceof ArrowType.Date)) {
            throw doubt.refusal(file, name);
        }
        return timestamp ? Field.nullable(name, dates.timestamp()) : field;
    }
}
