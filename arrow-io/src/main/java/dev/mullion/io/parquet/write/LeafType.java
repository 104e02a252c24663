package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.layout.Layout;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.jspecify.annotations.Nullable;

/**
 * How Parquet holds an Arrow type that has no children. The choices are pyarrow's.
 *
 * @param width the bytes of a value, or 0 if they vary
 */
record LeafType(
        Type physical,
        int width,
        Order order,
        ValueReader reader,
        @Nullable LogicalType logical,
        @Nullable ConvertedType converted) {

    /** How values compare. The first three are numbers in {@link Values}, and the others byte arrays. */
    enum Order {
        SIGNED,
        UNSIGNED,
        FLOAT,
        DECIMAL,
        BINARY,
        TEXT
    }

    boolean isNumber() {
        return order == Order.SIGNED || order == Order.UNSIGNED || order == Order.FLOAT;
    }

    /** The bytes that state a value's length in the plain encoding. */
    int lengthPrefix() {
        return width == 0 ? Integer.BYTES : 0;
    }

    /** Null if Parquet has no such type. */
    static @Nullable LeafType of(ArrowType type, @Nullable String extension) {
        return switch (type.getTypeID()) {
            case Null -> signed(Integer.BYTES).as(LogicalType.UNKNOWN(new NullType()), null);
            case Bool -> bare(Type.BOOLEAN, 1, Order.SIGNED, new ValueReader.Bits());
            case Int -> integer((ArrowType.Int) type);
            case FloatingPoint -> floating(Layout.widthOf(type));
            case Decimal -> decimal((ArrowType.Decimal) type);
            case Date -> date(((ArrowType.Date) type).getUnit());
            case Time -> time(((ArrowType.Time) type).getUnit(), Layout.widthOf(type));
            case Timestamp -> timestamp((ArrowType.Timestamp) type);
            case Duration -> signed(Long.BYTES);
            case Binary, LargeBinary, BinaryView -> bytes(type, Order.BINARY);
            case Utf8, LargeUtf8, Utf8View ->
                "arrow.json".equals(extension)
                        ? bytes(type, Order.TEXT).as(LogicalType.JSON(new JsonType()), ConvertedType.JSON)
                        : bytes(type, Order.TEXT).as(LogicalType.STRING(new StringType()), ConvertedType.UTF8);
            case FixedSizeBinary -> fixed(((ArrowType.FixedSizeBinary) type).getByteWidth(), extension);
            default -> null;
        };
    }

    void describeIn(SchemaElement element) {
        element.setType(physical).setLogicalType(logical).setConverted_type(converted);
        if (physical == Type.FIXED_LEN_BYTE_ARRAY) {
            element.setType_length(width);
        }
        if (logical != null && logical.isSetDECIMAL()) {
            element.setPrecision(logical.getDECIMAL().precision).setScale(logical.getDECIMAL().scale);
        }
    }

    private static LeafType bare(Type physical, int width, Order order, ValueReader reader) {
        return new LeafType(physical, width, order, reader, null, null);
    }

    private LeafType as(LogicalType newLogical, @Nullable ConvertedType newConverted) {
        return new LeafType(physical, width, order, reader, newLogical, newConverted);
    }

    private static LeafType signed(int width) {
        return integer(width, Order.SIGNED, new ValueReader.Numbers(width, true));
    }

    private static LeafType integer(int width, Order order, ValueReader reader) {
        return width == Long.BYTES ? bare(Type.INT64, 8, order, reader) : bare(Type.INT32, 4, order, reader);
    }

    private static LeafType integer(ArrowType.Int type) {
        int bits = type.getBitWidth();
        boolean signed = type.getIsSigned();
        LeafType leaf =
                integer(bits / 8, signed ? Order.SIGNED : Order.UNSIGNED, new ValueReader.Numbers(bits / 8, signed));
        return signed && bits >= Integer.SIZE
                ? leaf
                : leaf.as(
                        LogicalType.INTEGER(new IntType((byte) bits, signed)),
                        ConvertedType.valueOf((signed ? "INT_" : "UINT_") + bits));
    }

    private static LeafType floating(int width) {
        ValueReader reader = new ValueReader.Numbers(width, true);
        return width == Short.BYTES
                ? bare(Type.FIXED_LEN_BYTE_ARRAY, width, Order.FLOAT, reader)
                        .as(LogicalType.FLOAT16(new Float16Type()), null)
                : bare(width == Float.BYTES ? Type.FLOAT : Type.DOUBLE, width, Order.FLOAT, reader);
    }

    private static @Nullable LeafType decimal(ArrowType.Decimal type) {
        int precision = type.getPrecision();
        int width = type.getBitWidth() / Byte.SIZE;
        int length = (int) Math.ceil((precision * Math.log(10) / Math.log(2) + 1) / Byte.SIZE);
        if (precision < 1 || length > width || type.getScale() < 0 || type.getScale() > precision) {
            return null;
        }
        return bare(Type.FIXED_LEN_BYTE_ARRAY, length, Order.DECIMAL, new ValueReader.Decimals(width, length))
                .as(LogicalType.DECIMAL(new DecimalType(type.getScale(), precision)), ConvertedType.DECIMAL);
    }

    private static LeafType date(DateUnit unit) {
        LeafType days = unit == DateUnit.DAY ? signed(4) : integer(4, Order.SIGNED, new ValueReader.Days());
        return days.as(LogicalType.DATE(new DateType()), ConvertedType.DATE);
    }

    private static LeafType time(TimeUnit unit, int width) {
        return ticks(unit, width)
                .as(
                        LogicalType.TIME(new TimeType(false, unitOf(unit))),
                        byUnit(unit, ConvertedType.TIME_MILLIS, ConvertedType.TIME_MICROS));
    }

    private static LeafType timestamp(ArrowType.Timestamp type) {
        boolean isInstant = type.getTimezone() != null && !type.getTimezone().isEmpty();
        return ticks(type.getUnit(), Long.BYTES)
                .as(
                        LogicalType.TIMESTAMP(new TimestampType(isInstant, unitOf(type.getUnit()))),
                        byUnit(type.getUnit(), ConvertedType.TIMESTAMP_MILLIS, ConvertedType.TIMESTAMP_MICROS));
    }

    private static LeafType ticks(TimeUnit unit, int width) {
        return unit == TimeUnit.SECOND ? integer(width, Order.SIGNED, new ValueReader.Seconds(width)) : signed(width);
    }

    private static org.apache.parquet.format.TimeUnit unitOf(TimeUnit unit) {
        return switch (unit) {
            case SECOND, MILLISECOND -> org.apache.parquet.format.TimeUnit.MILLIS(new MilliSeconds());
            case MICROSECOND -> org.apache.parquet.format.TimeUnit.MICROS(new MicroSeconds());
            case NANOSECOND -> org.apache.parquet.format.TimeUnit.NANOS(new NanoSeconds());
        };
    }

    private static @Nullable ConvertedType byUnit(TimeUnit unit, ConvertedType millis, ConvertedType micros) {
        return switch (unit) {
            case SECOND, MILLISECOND -> millis;
            case MICROSECOND -> micros;
            case NANOSECOND -> null;
        };
    }

    private static LeafType bytes(ArrowType type, Order order) {
        Layout layout = Layout.of(type);
        ValueReader reader = layout == Layout.VIEWS
                ? new ValueReader.Views()
                : new ValueReader.OffsetBytes(layout == Layout.OFFSETS64);
        return bare(Type.BYTE_ARRAY, 0, order, reader);
    }

    private static LeafType fixed(int width, @Nullable String extension) {
        LeafType leaf = bare(Type.FIXED_LEN_BYTE_ARRAY, width, Order.BINARY, new ValueReader.FixedBytes(width));
        return width == 16 && "arrow.uuid".equals(extension) ? leaf.as(LogicalType.UUID(new UUIDType()), null) : leaf;
    }
}
