package dev.mullion.engine.column.layout;

import dev.mullion.model.tree.Interval;
import java.time.Duration;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** How an Arrow type stores its values. */
public enum Layout {
    NULL(0),
    BIT(0),
    INT8(1),
    UINT8(1),
    INT16(2),
    UINT16(2),
    INT32(4),
    UINT32(4),
    FLOAT16(2),
    FLOAT32(4),
    /** Any eight bytes, which a lane holds as they are. */
    LONG(8),
    DECIMAL128(16),
    /** A fixed width that lanes do not hold. */
    OTHER_FIXED(0),
    FIXED_BYTES(0),
    OFFSETS32(4),
    OFFSETS64(8),
    VIEWS(16),
    /** Values that lie in child arrays. */
    NESTED(0);

    /** The bytes for each row in the second buffer, where all types of the layout agree on them. */
    public final int width;

    Layout(int width) {
        this.width = width;
    }

    public static ArrowType storage(Field field) {
        return field.getType() instanceof ArrowType.ExtensionType extension ? extension.storageType() : field.getType();
    }

    public static Layout of(ArrowType type) {
        return switch (type.getTypeID()) {
            case Null -> NULL;
            case Bool -> BIT;
            case Int -> integer(widthOf(type), ((ArrowType.Int) type).getIsSigned());
            case Date, Time, Timestamp, Duration -> integer(widthOf(type), true);
            case FloatingPoint -> widthOf(type) == 2 ? FLOAT16 : widthOf(type) == 4 ? FLOAT32 : LONG;
            case Decimal -> widthOf(type) == 16 ? DECIMAL128 : OTHER_FIXED;
            case Interval -> OTHER_FIXED;
            case FixedSizeBinary -> FIXED_BYTES;
            case Utf8, Binary -> OFFSETS32;
            case LargeUtf8, LargeBinary -> OFFSETS64;
            case Utf8View, BinaryView -> VIEWS;
            default -> NESTED;
        };
    }

    private static Layout integer(int width, boolean signed) {
        return switch (width) {
            case 1 -> signed ? INT8 : UINT8;
            case 2 -> signed ? INT16 : UINT16;
            case 4 -> signed ? INT32 : UINT32;
            default -> LONG;
        };
    }

    /** The bytes of one value of a fixed-width type. */
    public static int widthOf(ArrowType type) {
        return TypeLayout.getTypeLayout(type).getBufferLayouts().get(1).getTypeBitWidth() / Byte.SIZE;
    }

    /** Whether a value comes back from a lane with the same bits. A narrow float's NaN might not. */
    public boolean survivesLanes() {
        return switch (this) {
            case BIT, INT8, UINT8, INT16, UINT16, INT32, UINT32, LONG, DECIMAL128 -> true;
            default -> false;
        };
    }

    public boolean isBytes() {
        return this == FIXED_BYTES || this == OFFSETS32 || this == OFFSETS64 || this == VIEWS;
    }
}
