package dev.mullion.spark;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.model.RequestException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;

/** Spark's types as Arrow's, and back. */
final class SparkTypes {
    /**
     * Holds the Spark type of a column whose values can only be picked, since its Arrow type may not tell a
     * user-defined type from a struct, for one. The engine hands extension metadata on to what is picked.
     */
    private static final String ORIGIN = "ARROW:extension:mullion.spark.type";

    /** Holds the Spark type of collated text inside a nested value. */
    private static final String COLLATED = "ARROW:extension:mullion.spark.collated";

    /** Spark 4.3 added its last parameter, and dropped the overload without it. */
    private static final Method TO_ARROW_SCHEMA = Stream.of(ArrowUtils.class.getMethods())
            .filter(method -> method.getName().equals("toArrowSchema"))
            .max(Comparator.comparingInt(Method::getParameterCount))
            .orElseThrow();

    private SparkTypes() {}

    /** @param sessionZone in any of Spark's spellings, of which Java lacks some, such as {@code +8:00} */
    static Schema toArrow(StructType schema, String sessionZone) {
        String zone = DateTimeUtils.getZoneId(sessionZone).getId();
        return new Schema(Stream.of(schema.fields())
                .map(column -> column.dataType() instanceof StringType
                        ? sparksOwnField(column, zone)
                        : marked(sparksOwnField(column, zone), column.dataType()))
                .toList());
    }

    /** Adds {@link #ORIGIN} and {@link #COLLATED} at every depth. */
    private static Field marked(Field field, DataType type) {
        Map<String, String> metadata = new HashMap<>(field.getMetadata());
        if (type instanceof StringType text && !text.isUTF8BinaryCollation()) {
            metadata.put(COLLATED, text.simpleString());
        } else if (ValueType.of(field, null).kind() == Kind.OPAQUE) {
            metadata.put(ORIGIN, type.json());
        }
        List<DataType> parts = partsOf(type);
        List<Field> children = new ArrayList<>(field.getChildren());
        for (int i = 0; i < parts.size(); i++) {
            children.set(i, marked(children.get(i), parts.get(i)));
        }
        return new Field(field.getName(), new FieldType(field.isNullable(), field.getType(), null, metadata), children);
    }

    /** The types of the children that a type has in Arrow, where Spark names them. */
    private static List<DataType> partsOf(DataType type) {
        if (type instanceof ArrayType array) {
            return List.of(array.elementType());
        } else if (type instanceof MapType map) {
            return List.of(new StructType().add("key", map.keyType()).add("value", map.valueType()));
        }
        return type instanceof StructType struct
                ? Stream.of(struct.fields()).map(StructField::dataType).toList()
                : List.of();
    }

    /** The Spark type of the first text, in or out of a nested value, that does not compare by its bytes. */
    static Optional<String> collatedTextIn(Field field) {
        return Optional.ofNullable(field.getMetadata().get(COLLATED))
                .or(() -> field.getChildren().stream()
                        .flatMap(child -> collatedTextIn(child).stream())
                        .findFirst());
    }

    private static Field sparksOwnField(StructField column, String zone) {
        boolean refuseDuplicateNames = false;
        boolean largeOffsets = false;
        boolean lossless = true;
        Object[] arguments = {
            new StructType().add(column.name(), column.dataType()), zone, refuseDuplicateNames, largeOffsets, lossless
        };
        try {
            Object schema = TO_ARROW_SCHEMA.invoke(null, Arrays.copyOf(arguments, TO_ARROW_SCHEMA.getParameterCount()));
            return ((Schema) schema).getFields().get(0);
        } catch (ReflectiveOperationException e) {
            throw new RequestException("column \"" + column.name() + "\" has the type "
                    + column.dataType().simpleString() + ", which Spark cannot convert to Arrow: " + e.getCause());
        }
    }

    /** The Spark type of a field that {@link #exchanged} gave. */
    static DataType toSpark(Field field) {
        String origin = field.getMetadata().get(ORIGIN);
        if (origin != null) {
            return DataType.fromJson(origin);
        }
        if (field.getType() instanceof ArrowType.Struct) {
            return DataTypes.createStructType(field.getChildren().stream()
                    .map(child -> DataTypes.createStructField(child.getName(), toSpark(child), true))
                    .toList());
        }
        return field.getType() instanceof ArrowType.List
                ? DataTypes.createArrayType(toSpark(field.getChildren().get(0)))
                : ArrowUtils.fromArrowField(field);
    }

    /**
     * A computed field itself if Spark has its type, or else with the nearest type that holds its values in their
     * order.
     */
    static Field exchanged(Field field) {
        ValueType type = ValueType.of(field, null);
        ValueType nearest = nearest(type)
                .orElseThrow(() -> new RequestException("column \"" + field.getName() + "\" has the type " + type
                        + ", which Spark lacks; cast its values to another"));
        return nearest.equals(type) ? field : nearest.toField(field.getName());
    }

    private static Optional<ValueType> nearest(ValueType type) {
        return switch (type.kind()) {
            case NULL, BOOLEAN, DECIMAL -> Optional.of(type);
            case INTEGER ->
                Optional.of(type.isSigned() ? type : ValueType.of(new ArrowType.Int(2 * type.bitWidth(), true)));
            case UNSIGNED -> Optional.of(ValueType.decimal(20, 0));
            case FLOAT ->
                Optional.of(
                        type.bitWidth() > 16
                                ? type
                                : ValueType.of(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)));
            case DATE -> Optional.of(ValueType.DATE32);
            case TIME -> Optional.of(type.withUnit(TimeUnit.NANOSECOND));
            case TIMESTAMP, DURATION ->
                type.unit() == TimeUnit.NANOSECOND
                        ? Optional.empty()
                        : Optional.of(type.withUnit(TimeUnit.MICROSECOND));
            case TEXT -> Optional.of(ValueType.TEXT);
            case BINARY -> Optional.of(ValueType.BINARY);
            case OPAQUE -> Optional.of(type).filter(SparkTypes::needsNoConversion);
        };
    }

    /** An opaque value is either Spark's own or a list or struct that a function made. */
    private static boolean needsNoConversion(ValueType opaque) {
        if (opaque.field().getMetadata().containsKey(ORIGIN)) {
            return true;
        }
        List<Field> children = opaque.field().getChildren();
        return (opaque.arrow() instanceof ArrowType.List || opaque.arrow() instanceof ArrowType.Struct)
                && children.stream()
                        .map(child -> ValueType.of(child, null))
                        .allMatch(element -> nearest(element).equals(Optional.of(element)));
    }
}
