package dev.mullion.io.json;

import dev.mullion.io.csv.ColumnTypes;
import dev.mullion.model.U4;
import java.util.Locale;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** The fields that the names of {@link ColumnTypes} stand for. */
final class DeclaredTypes {
    private DeclaredTypes() {}

    static Field field(String column, String typeName) {
        String name = ColumnTypes.checked(typeName).strip().toLowerCase(Locale.ROOT);
        return name.equals("u4") ? U4.field(column) : Field.nullable(column, type(name));
    }

    private static ArrowType type(String name) {
        String[] numbers = name.split("\\D+", -1);
        return switch (name.replaceAll("[^a-z].*", "")) {
            case "int", "uint" -> new ArrowType.Int(Integer.parseInt(numbers[1]), name.startsWith("int"));
            case "float" ->
                new ArrowType.FloatingPoint(
                        name.endsWith("32") ? FloatingPointPrecision.SINGLE : FloatingPointPrecision.DOUBLE);
            case "decimal" -> new ArrowType.Decimal(Integer.parseInt(numbers[1]), Integer.parseInt(numbers[2]), 128);
            case "bool" -> ArrowType.Bool.INSTANCE;
            case "date" -> new ArrowType.Date(DateUnit.DAY);
            case "time" -> new ArrowType.Time(TimeUnit.NANOSECOND, 64);
            case "timestamp" -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            default -> ArrowType.Utf8.INSTANCE;
        };
    }
}
