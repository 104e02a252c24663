package dev.mullion.spark;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.model.RequestException;
import java.lang.reflect.Method;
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
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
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

    /** Spark 4.3 added its last parameter, and dropped the overload without it. */
    private static final Method TO_ARROW_SCHEMA = Stream.of(ArrowUtils.class.getMethods())
            .filter(method -> method.getName().equals("toArrowSchema"))
            .max(Comparator.comparingInt(Method::getParameterCount))
            .orElseThrow();

    private SparkTypes() {}

    static Schema toArrow(StructType schema, String zone) {
        return new Schema(
                Stream.of(schema.fields()).map(field -> toArrow(field, zone)).toList());
    }

    private static Field toArrow(StructField column, String zone) {
        Field field = sparksOwnField(column, zone);
        if (ValueType.of(field, null).kind() != Kind.OPAQUE) {
            return field;
        }
        Map<String, String> metadata = new HashMap<>(field.getMetadata());
        metadata.put(ORIGIN, column.dataType().json());
        return new Field(field.getName(), new FieldType(true, field.getType(), null, metadata), field.getChildren());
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

    /** An opaque value is either Spark's own or a list that a function made. */
    private static boolean needsNoConversion(ValueType opaque) {
        if (opaque.field().getMetadata().containsKey(ORIGIN)) {
            return true;
        }
        List<Field> children = opaque.field().getChildren();
        return opaque.arrow() instanceof ArrowType.List
                && children.stream()
                        .map(child -> ValueType.of(child, null))
                        .allMatch(element -> nearest(element).equals(Optional.of(element)));
    }
}
