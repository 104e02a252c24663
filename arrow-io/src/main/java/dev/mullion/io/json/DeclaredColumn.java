package dev.mullion.io.json;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** A column whose type the user gave. Its values settle only the spelling of dates, and a timestamp's unit and zone. */
final class DeclaredColumn implements ColumnSurvey {
    private final Field field;
    private final DateSurvey dates;

    DeclaredColumn(Field field, DateParser dateSpelling) {
        this.field = field;
        this.dates = new DateSurvey(KeyPath.of(field.getName()), dateSpelling);
    }

    @Override
    public void add(RowCursor cursor) throws IOException {
        if (cursor.token() == JsonToken.VALUE_NULL) {
            return;
        }
        boolean isScalar = cursor.token().isScalarValue();
        String text = cursor.text();
        cursor.checkUnicode(text);
        if (isScalar && isTemporal() && !ScalarLoader.isMissing(text.strip())) {
            dates.add(text.strip(), cursor);
            Doubt doubt = dates.doubt();
            if (doubt != null) {
                throw doubt.refusal();
            }
        }
    }

    private boolean isTemporal() {
        return field.getType() instanceof ArrowType.Date || field.getType() instanceof ArrowType.Timestamp;
    }

    @Override
    public Column column(String name) {
        boolean isTimestamp = field.getType() instanceof ArrowType.Timestamp;
        return new Column(isTimestamp ? Field.nullable(name, dates.timestamp()) : field, dates.spelling(), List.of());
    }

    @Override
    public Stream<Doubt> doubts() {
        return Stream.empty();
    }

    @Override
    public Stream<String> lossWarnings() {
        return Stream.empty();
    }
}
