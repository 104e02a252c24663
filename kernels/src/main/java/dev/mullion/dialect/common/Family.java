package dev.mullion.dialect.common;

import java.time.Duration;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Arrow's types, in the groups that dialects tell apart. */
public enum Family {
    NULL("null"),
    BOOLEAN("a boolean"),
    INTEGER("an integer"),
    FLOAT("a float"),
    DECIMAL("a decimal"),
    /** A date or a timestamp. */
    MOMENT("a date or timestamp"),
    /** A time of day or a duration. */
    CLOCK("a time or duration"),
    TEXT("text"),
    BINARY("binary"),
    LIST("a list"),
    /** What can be moved, but neither compared nor computed with. */
    OTHER("a nested or unsupported value");

    private final String words;

    Family(String words) {
        this.words = words;
    }

    public static Family of(Field field) {
        ArrowType type = field.getType() instanceof ArrowType.ExtensionType extension
                ? extension.storageType()
                : field.getType();
        return switch (type.getTypeID()) {
            case Null -> NULL;
            case Bool -> BOOLEAN;
            case Int -> INTEGER;
            case FloatingPoint -> FLOAT;
            case Decimal -> ((ArrowType.Decimal) type).getBitWidth() == 128 ? DECIMAL : OTHER;
            case Date, Timestamp -> MOMENT;
            case Time, Duration -> CLOCK;
            case Utf8, LargeUtf8, Utf8View -> TEXT;
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> BINARY;
            case List, LargeList, ListView, LargeListView, FixedSizeList -> LIST;
            default -> OTHER;
        };
    }

    /** A column of nulls alone passes for numbers. */
    public boolean isNumber() {
        return this == NULL || this == INTEGER || this == FLOAT || this == DECIMAL;
    }

    public boolean isScalar() {
        return this != LIST && this != OTHER;
    }

    @Override
    public String toString() {
        return words;
    }
}
