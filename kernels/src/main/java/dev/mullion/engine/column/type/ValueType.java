package dev.mullion.engine.column.type;

import dev.mullion.model.RequestException;
import dev.mullion.model.U4;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column or an expression.
 *
 * @param field a nameless, nullable field with the type of the values, and no metadata but an extension type's and a
 *     {@link DecimalWidth}
 * @param dictionary how the values are encoded, for a dictionary column and for what is picked from one
 */
public record ValueType(Kind kind, Field field, @Nullable DictionaryEncoding dictionary) {
    public static final ValueType NULL = of(ArrowType.Null.INSTANCE);
    public static final ValueType BOOLEAN = of(ArrowType.Bool.INSTANCE);
    public static final ValueType INT64 = of(new ArrowType.Int(64, true));
    public static final ValueType UINT64 = of(new ArrowType.Int(64, false));
    public static final ValueType FLOAT64 = of(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
    public static final ValueType TEXT = of(ArrowType.Utf8.INSTANCE);

    public static final ValueType BINARY = of(ArrowType.Binary.INSTANCE);
    public static final ValueType DATE32 = of(new ArrowType.Date(DateUnit.DAY));

    public static final long NANOS_PER_SECOND = 1_000_000_000L;
    public static final long NANOS_PER_DAY = 86_400 * NANOS_PER_SECOND;

    public static ValueType of(ArrowType type) {
        return of(Field.nullable("", type), null);
    }

    /** The type of a field's values, which for a dictionary column is the field of the dictionary's vector. */
    public static ValueType of(Field values, @Nullable DictionaryEncoding dictionary) {
        Map<String, String> extension = new HashMap<>(values.getMetadata());
        extension.keySet().removeIf(key -> !key.startsWith("ARROW:extension:") && !key.equals(DecimalWidth.KEY));
        FieldType type = new FieldType(true, values.getType(), null, extension);
        return new ValueType(kindOf(values.getType()), new Field("", type, values.getChildren()), dictionary);
    }

    public static ValueType decimal(int precision, int scale) {
        return of(new ArrowType.Decimal(precision, scale, 128));
    }

    public static ValueType timestamp(TimeUnit unit, @Nullable String zone) {
        return of(new ArrowType.Timestamp(unit, zone));
    }

    public static ValueType duration(TimeUnit unit) {
        return of(new ArrowType.Duration(unit));
    }

    public static ValueType listOf(ValueType element) {
        return of(new Field("", FieldType.nullable(ArrowType.List.INSTANCE), List.of(element.toField("item"))), null);
    }

    private static Kind kindOf(ArrowType type) {
        if (type instanceof ArrowType.ExtensionType extension) {
            return kindOf(extension.storageType());
        }
        return switch (type.getTypeID()) {
            case Null -> Kind.NULL;
            case Bool -> Kind.BOOLEAN;
            case Int -> type.equals(new ArrowType.Int(64, false)) ? Kind.UNSIGNED : Kind.INTEGER;
            case FloatingPoint -> Kind.FLOAT;
            case Decimal -> ((ArrowType.Decimal) type).getBitWidth() == 128 ? Kind.DECIMAL : Kind.OPAQUE;
            case Date -> Kind.DATE;
            case Time -> Kind.TIME;
            case Timestamp -> Kind.TIMESTAMP;
            case Duration -> Kind.DURATION;
            case Utf8, LargeUtf8, Utf8View -> Kind.TEXT;
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> Kind.BINARY;
            default -> Kind.OPAQUE;
        };
    }

    /** The Arrow type of the values; that of its storage for an extension type. */
    public ArrowType arrow() {
        return field.getType() instanceof ArrowType.ExtensionType extension ? extension.storageType() : field.getType();
    }

    /** This type without its dictionary. */
    public ValueType decoded() {
        return dictionary == null ? this : new ValueType(kind, field, null);
    }

    /** The field of a vector of this type, which for a dictionary column holds the indices. */
    public Field toField(String name) {
        if (dictionary != null) {
            return new Field(name, new FieldType(true, dictionary.getIndexType(), dictionary), null);
        }
        return new Field(name, field.getFieldType(), field.getChildren());
    }

    /** The digits after a decimal's point; 0 for other types. */
    public int scale() {
        return arrow() instanceof ArrowType.Decimal decimal ? decimal.getScale() : 0;
    }

    /** The digits of a decimal. */
    public int precision() {
        return ((ArrowType.Decimal) arrow()).getPrecision();
    }

    /** The size of an integer or a float. */
    public int bitWidth() {
        return arrow() instanceof ArrowType.Int integer
                ? integer.getBitWidth()
                : 16 << ((ArrowType.FloatingPoint) arrow()).getPrecision().getFlatbufID();
    }

    /** The bits of an integer, less its sign. */
    public int valueBits() {
        return U4.isU4(field) ? 4 : bitWidth() - (isSigned() ? 1 : 0);
    }

    public boolean isSigned() {
        return !(arrow() instanceof ArrowType.Int integer) || integer.getIsSigned();
    }

    public boolean hasZone() {
        return arrow() instanceof ArrowType.Timestamp stamp
                && stamp.getTimezone() != null
                && !stamp.getTimezone().isEmpty();
    }

    /** The unit of a temporal type; for date32, seconds. */
    public TimeUnit unit() {
        ArrowType type = arrow();
        if (type instanceof ArrowType.Date date) {
            return date.getUnit() == DateUnit.DAY ? TimeUnit.SECOND : TimeUnit.MILLISECOND;
        }
        return type instanceof ArrowType.Time time
                ? time.getUnit()
                : type instanceof ArrowType.Timestamp stamp ? stamp.getUnit() : ((ArrowType.Duration) type).getUnit();
    }

    /** This time, timestamp or duration with another unit. */
    public ValueType withUnit(TimeUnit unit) {
        if (arrow() instanceof ArrowType.Timestamp stamp) {
            return timestamp(unit, stamp.getTimezone());
        }
        return kind == Kind.DURATION
                ? duration(unit)
                : of(new ArrowType.Time(unit, unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND ? 32 : 64));
    }

    /** What 1 in the lane of a temporal type stands for. */
    public long nanosPerTick() {
        if (arrow() instanceof ArrowType.Date date && date.getUnit() == DateUnit.DAY) {
            return NANOS_PER_DAY;
        }
        return switch (unit()) {
            case SECOND -> NANOS_PER_SECOND;
            case MILLISECOND -> 1_000_000;
            case MICROSECOND -> 1_000;
            case NANOSECOND -> 1;
        };
    }

    /** The zone whose calendar a timestamp follows; UTC for one without a zone and for other types. */
    public ZoneId zone() {
        String zone = arrow() instanceof ArrowType.Timestamp stamp ? stamp.getTimezone() : null;
        try {
            return zone == null || zone.isEmpty()
                    ? ZoneOffset.UTC
                    : ZoneId.of(zone, ZoneId.SHORT_IDS).normalized();
        } catch (DateTimeException e) {
            throw new RequestException("the time zone \"" + zone + "\" is unknown");
        }
    }

    @Override
    public String toString() {
        String values = TypeNames.of(field);
        return dictionary == null ? values : "dictionary<" + values + ">";
    }
}
