package dev.mullion.io.csv;

import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The columns that earlier rows of a stream have fixed, and that later text is read with.
 *
 * @param schema without fields for the first rows
 * @param owner what has fixed them, as a message names it
 * @param remedy where a user can choose other types, as the start of a sentence that goes on with the flag
 * @param linesBefore the lines of the input between its header, if it has one, and this text
 */
public record KnownColumns(Schema schema, String owner, String remedy, long linesBefore) {
    public static final KnownColumns NONE = new KnownColumns(new Schema(List.of()), "", "", 0);

    public static KnownColumns ofState(Schema schema, Path state) {
        return new KnownColumns(
                schema, "the state " + state, "start a new state, and give its first run the type with", 0);
    }

    public static KnownColumns ofFirstRows(Schema schema) {
        return new KnownColumns(schema, "the first rows", "give the type from the start with", 0);
    }

    public KnownColumns after(long lines) {
        return new KnownColumns(schema, owner, remedy, lines);
    }

    public boolean isEmpty() {
        return schema.getFields().isEmpty();
    }

    /** Null if there is no one column of that name. */
    public @Nullable Field field(String name) {
        List<Field> named = schema.getFields().stream()
                .filter(field -> name.equals(field.getName()))
                .toList();
        return named.size() == 1 ? named.get(0) : null;
    }

    /** What follows the news that a value does not fit its column's type. */
    public String advice(String column, String value) {
        if (field(column) == null) {
            return "; correct it, or give another type with --types";
        }
        String type = value.matches("[-+]?(0|[1-9]\\d*)?\\.\\d+([eE].*)?")
                ? "float64"
                : value.matches("\\d{4}-\\d\\d-\\d\\d[T ]\\d.*") ? "timestamp" : "text";
        return ", its type in " + owner + "; correct it, or " + remedy(column, type);
    }

    public String remedy(String column, String type) {
        return remedy + " " + Refusals.typesFlag(column, type);
    }

    public static boolean isText(Field field) {
        return switch (field.getType().getTypeID()) {
            case Utf8, LargeUtf8, Utf8View -> true;
            default -> false;
        };
    }

    /** Whether it has numbers of a type that text can be read as. */
    public static boolean isNumber(Field field) {
        ArrowType type = field.getType();
        return type instanceof ArrowType.Int
                || (type instanceof ArrowType.FloatingPoint real && real.getPrecision() != FloatingPointPrecision.HALF)
                || (type instanceof ArrowType.Decimal decimal && decimal.getBitWidth() == 128);
    }
}
