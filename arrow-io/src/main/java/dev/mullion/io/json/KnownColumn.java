package dev.mullion.io.json;

import com.fasterxml.jackson.core.JsonToken;
import dev.mullion.io.csv.ColumnTypes;
import dev.mullion.io.csv.KnownColumns;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** A column that earlier rows have typed. It keeps that type wherever these values can be read as it. */
record KnownColumn(Field known, InferredColumn values) implements ColumnSurvey {
    @Override
    public void add(RowCursor cursor) throws IOException {
        if (!KnownColumns.isNumber(known)) {
            values.add(cursor);
        } else if (!cursor.token().isNumeric() && cursor.token() != JsonToken.VALUE_NULL && !isNonFinite(cursor)) {
            throw cursor.misfit(known);
        }
    }

    private static boolean isNonFinite(RowCursor cursor) throws IOException {
        return cursor.token() == JsonToken.VALUE_STRING && cursor.text().matches("NaN|-?Infinity");
    }

    @Override
    public Column column(String name) {
        return KnownColumns.isNumber(known)
                ? new Column(known, DateParser.ISO, List.of())
                : nearest(known, values.column(name));
    }

    private static Column nearest(Field known, Column found) {
        ArrowType type = found.field().getType();
        if (type instanceof ArrowType.Null) {
            return found;
        } else if (KnownColumns.isText(known)) {
            return Column.scalar(found.name(), ArrowType.Utf8.INSTANCE);
        } else if (KnownColumns.isNumber(known) && KnownColumns.isNumber(found.field())) {
            return Column.scalar(found.name(), known.getType());
        } else if (known.getType() instanceof ArrowType.Timestamp && type instanceof ArrowType.Date) {
            return new Column(ColumnTypes.field(found.name(), "timestamp"), found.dates(), List.of());
        } else if (found.children().isEmpty()) {
            return found;
        }
        List<Column> children = found.children().stream()
                .map(child -> known.getChildren().stream()
                        .filter(field ->
                                type instanceof ArrowType.List || child.name().equals(field.getName()))
                        .findFirst()
                        .map(field -> nearest(field, child))
                        .orElse(child))
                .toList();
        return Column.nested(found.name(), type, children);
    }

    @Override
    public Stream<Doubt> doubts() {
        return values.doubts();
    }

    @Override
    public Stream<String> lossWarnings() {
        return values.lossWarnings();
    }
}
