package dev.mullion.io.parquet.read;

import dev.mullion.model.DataException;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The Arrow type of a primitive column, as pyarrow chooses it. A logical type outranks a converted one, and an annotation
 * that is unknown, or does not suit the physical type, leaves the physical type as it is.
 */
final class LeafTypes {
    private static final int MAX_FIXED_LENGTH = 1 << 24;
    private static final int MAX_DECIMAL128_DIGITS = 38;
    private static final int MAX_DECIMAL256_DIGITS = 76;

    private LeafTypes() {}

    static ArrowType of(SchemaElement element) {
        ArrowType physical = physical(element);
        ArrowType annotated = annotated(element);
        return annotated == null ? physical : annotated;
    }

    /** Whether the format defines an order for the column's type, and it is that of the Arrow type. */
    static boolean isOrdered(SchemaElement element) {
        boolean isAnnotated = element.isSetLogicalType() || element.isSetConverted_type();
        return element.type != Type.INT96 && (!isAnnotated || annotated(element) != null);
    }

    /** The canonical Arrow extension type that the annotation stands for. */
    static @Nullable String extension(SchemaElement element) {
        LogicalType logical = element.logicalType;
        if (annotated(element) == null) {
            return null;
        } else if (logical == null ? element.converted_type == ConvertedType.JSON : logical.isSetJSON()) {
            return "arrow.json";
        }
        return logical != null && logical.isSetUUID() ? "arrow.uuid" : null;
    }

    private static ArrowType physical(SchemaElement element) {
        return switch (element.type) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case INT32 -> new ArrowType.Int(32, true);
            case INT64 -> new ArrowType.Int(64, true);
            case INT96 ->
                new ArrowType.Timestamp(
                        element.converted_type == ConvertedType.TIMESTAMP_MICROS
                                ? TimeUnit.MICROSECOND
                                : TimeUnit.NANOSECOND,
                        null);
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case BYTE_ARRAY -> ArrowType.Binary.INSTANCE;
            case FIXED_LEN_BYTE_ARRAY -> {
                Damage.unless(
                        element.type_length > 0 && element.type_length <= MAX_FIXED_LENGTH,
                        "its fixed length is not between 1 byte and 16 MiB");
                yield new ArrowType.FixedSizeBinary(element.type_length);
            }
        };
    }

    private static @Nullable ArrowType annotated(SchemaElement element) {
        if (element.isSetLogicalType() && element.logicalType.isSet()) {
            return logical(element, element.logicalType);
        }
        return element.isSetConverted_type() ? converted(element) : null;
    }

    private static @Nullable ArrowType logical(SchemaElement element, LogicalType logical) {
        return switch (logical.getSetField()) {
            case STRING, JSON -> on(Type.BYTE_ARRAY, element, ArrowType.Utf8.INSTANCE);
            case ENUM, BSON -> on(Type.BYTE_ARRAY, element, ArrowType.Binary.INSTANCE);
            case DECIMAL -> decimal(element, logical.getDECIMAL().precision, logical.getDECIMAL().scale);
            case DATE -> on(Type.INT32, element, new ArrowType.Date(DateUnit.DAY));
            case TIME -> time(element, unit(logical.getTIME().unit));
            case TIMESTAMP ->
                timestamp(element, unit(logical.getTIMESTAMP().unit), logical.getTIMESTAMP().isAdjustedToUTC);
            case INTEGER -> integer(element, logical.getINTEGER().bitWidth, logical.getINTEGER().isSigned);
            case UUID -> onFixed(16, element, new ArrowType.FixedSizeBinary(16));
            case FLOAT16 -> onFixed(2, element, new ArrowType.FloatingPoint(FloatingPointPrecision.HALF));
            case UNKNOWN -> ArrowType.Null.INSTANCE;
            default -> null;
        };
    }

    private static @Nullable ArrowType converted(SchemaElement element) {
        return switch (element.converted_type) {
            case UTF8, JSON -> on(Type.BYTE_ARRAY, element, ArrowType.Utf8.INSTANCE);
            case ENUM, BSON -> on(Type.BYTE_ARRAY, element, ArrowType.Binary.INSTANCE);
            case DECIMAL -> decimal(element, element.precision, element.scale);
            case DATE -> on(Type.INT32, element, new ArrowType.Date(DateUnit.DAY));
            case TIME_MILLIS -> time(element, TimeUnit.MILLISECOND);
            case TIME_MICROS -> time(element, TimeUnit.MICROSECOND);
            case TIMESTAMP_MILLIS -> timestamp(element, TimeUnit.MILLISECOND, true);
            case TIMESTAMP_MICROS -> timestamp(element, TimeUnit.MICROSECOND, true);
            case INT_8 -> integer(element, 8, true);
            case INT_16 -> integer(element, 16, true);
            case INT_32 -> integer(element, 32, true);
            case INT_64 -> integer(element, 64, true);
            case UINT_8 -> integer(element, 8, false);
            case UINT_16 -> integer(element, 16, false);
            case UINT_32 -> integer(element, 32, false);
            case UINT_64 -> integer(element, 64, false);
            default -> null;
        };
    }

    private static @Nullable ArrowType on(Type physical, SchemaElement element, ArrowType type) {
        return element.type == physical ? type : null;
    }

    private static @Nullable ArrowType onFixed(int length, SchemaElement element, ArrowType type) {
        return element.type_length == length ? on(Type.FIXED_LEN_BYTE_ARRAY, element, type) : null;
    }

    private static @Nullable ArrowType integer(SchemaElement element, int bits, boolean signed) {
        return switch (bits) {
            case 8, 16, 32 -> on(Type.INT32, element, new ArrowType.Int(bits, signed));
            case 64 -> on(Type.INT64, element, new ArrowType.Int(bits, signed));
            default -> null;
        };
    }

    private static @Nullable ArrowType time(SchemaElement element, TimeUnit unit) {
        return unit == TimeUnit.MILLISECOND
                ? on(Type.INT32, element, new ArrowType.Time(unit, 32))
                : on(Type.INT64, element, new ArrowType.Time(unit, 64));
    }

    private static @Nullable ArrowType timestamp(SchemaElement element, TimeUnit unit, boolean isInstant) {
        return on(Type.INT64, element, new ArrowType.Timestamp(unit, isInstant ? "UTC" : null));
    }

    private static TimeUnit unit(org.apache.parquet.format.TimeUnit unit) {
        Damage.unless(unit.isSet(), "its unit of time is unknown");
        return unit.isSetMILLIS()
                ? TimeUnit.MILLISECOND
                : unit.isSetMICROS() ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND;
    }

    private static @Nullable ArrowType decimal(SchemaElement element, int precision, int scale) {
        Damage.unless(precision > 0 && scale >= 0 && scale <= precision, "its precision or scale is impossible");
        if (precision > MAX_DECIMAL256_DIGITS) {
            throw new DataException(
                    "a decimal of " + precision + " digits cannot be read; the limit is " + MAX_DECIMAL256_DIGITS);
        }
        return switch (element.type) {
            case INT32, INT64, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                new ArrowType.Decimal(precision, scale, precision <= MAX_DECIMAL128_DIGITS ? 128 : 256);
            default -> null;
        };
    }
}
