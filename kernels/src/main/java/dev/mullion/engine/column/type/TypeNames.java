package dev.mullion.engine.column.type;

import dev.mullion.model.U4;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Types as messages and {@code explain} write them. */
public final class TypeNames {
    private TypeNames() {}

    public static String of(Field field) {
        if (U4.isU4(field)) {
            return "u4";
        } else if (field.getType() instanceof ArrowType.Decimal decimal) {
            return "decimal" + DecimalWidth.of(decimal, field.getMetadata()) + "(" + decimal.getPrecision() + ", "
                    + decimal.getScale() + ")";
        }
        String children = field.getChildren().stream().map(TypeNames::of).collect(Collectors.joining(", "));
        return of(field.getType()) + (children.isEmpty() ? "" : "<" + children + ">");
    }

    private static String of(ArrowType type) {
        if (type instanceof ArrowType.ExtensionType extension) {
            return extension.extensionName();
        } else if (type instanceof ArrowType.Int integer) {
            return (integer.getIsSigned() ? "int" : "uint") + integer.getBitWidth();
        } else if (type instanceof ArrowType.FloatingPoint floating) {
            return "float" + (16 << floating.getPrecision().getFlatbufID());
        } else if (type instanceof ArrowType.Date date) {
            return date.getUnit() == DateUnit.DAY ? "date32" : "date64";
        } else if (type instanceof ArrowType.Time time) {
            return "time[" + of(time.getUnit()) + "]";
        } else if (type instanceof ArrowType.Duration duration) {
            return "duration[" + of(duration.getUnit()) + "]";
        } else if (type instanceof ArrowType.Timestamp stamp) {
            return "timestamp[" + of(stamp.getUnit()) + (stamp.getTimezone() == null ? "" : ", " + stamp.getTimezone())
                    + "]";
        }
        return type.getTypeID().name().replaceAll("(?<=.)(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    }

    private static String of(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> "s";
            case MILLISECOND -> "ms";
            case MICROSECOND -> "us";
            case NANOSECOND -> "ns";
        };
    }
}
