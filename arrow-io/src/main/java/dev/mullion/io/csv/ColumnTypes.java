package dev.mullion.io.csv;

import dev.mullion.model.RequestException;
import dev.mullion.model.U4;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** The types that a user can give a CSV column. */
public final class ColumnTypes {
    static final ArrowType TIME = new ArrowType.Time(TimeUnit.NANOSECOND, 64);

    private static final Pattern INTEGER = Pattern.compile("(u?)int(8|16|32|64)");
    private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d\\d?), ?(\\d\\d?)\\)");

    private ColumnTypes() {}

    /** Returns the name of a type, or refuses it. */
    public static String checked(String typeName) {
        field("", typeName);
        return typeName;
    }

    public static Field field(String column, String typeName) {
        String name = typeName.strip().toLowerCase(Locale.ROOT);
        return name.equals("u4") ? U4.field(column) : Field.nullable(column, type(name));
    }

    private static ArrowType type(String name) {
        Matcher integer = INTEGER.matcher(name);
        Matcher decimal = DECIMAL.matcher(name);
        if (integer.matches()) {
            return new ArrowType.Int(
                    Integer.parseInt(integer.group(2)), integer.group(1).isEmpty());
        } else if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            if (precision < 1 || precision > 38 || scale > precision) {
                throw new RequestException(name + " needs a precision from 1 to 38, and a scale no larger");
            }
            return new ArrowType.Decimal(precision, scale, 128);
        }
        return switch (name) {
            case "text", "string", "utf8" -> ArrowType.Utf8.INSTANCE;
            case "bool" -> ArrowType.Bool.INSTANCE;
            case "float32" -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case "float64" -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case "date", "date32" -> new ArrowType.Date(DateUnit.DAY);
            case "time" -> TIME;
            case "timestamp" -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            default ->
                throw new RequestException(
                        "unknown column type " + Refusals.quote(name)
                                + "; the types are text, bool, u4, int8 to int64, uint8 to uint64, float32, float64, decimal(P,S), date, time and timestamp");
        };
    }
}
