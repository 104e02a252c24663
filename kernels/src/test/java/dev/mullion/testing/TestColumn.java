package dev.mullion.testing;

import dev.mullion.engine.column.type.TypeNames;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * A column as Java values.
 *
 * @param field as IPC writes it: a dictionary column has the type of its values
 * @param levels the first entries of its dictionary, which the other values follow as they appear
 */
public record TestColumn(Field field, List<Object> values, List<Object> levels) {
    public TestColumn(Field field, List<Object> values) {
        this(field, values, List.of());
    }

    /** A column of literals in any form that {@link Values} takes. */
    public static TestColumn of(Field field, List<?> literals) {
        return new TestColumn(
                field,
                literals.stream().map(literal -> Values.of(field, literal)).toList());
    }

    public String name() {
        return field.getName();
    }

    /** The type as messages write it, such as {@code int64} or {@code dictionary<utf8>}. */
    public String type() {
        return field.getDictionary() == null ? TypeNames.of(field) : "dictionary<" + TypeNames.of(field) + ">";
    }

    public TestColumn take(List<Integer> rows) {
        return new TestColumn(field, rows.stream().map(values::get).toList(), levels);
    }

    @Override
    public String toString() {
        return name() + " " + type() + " " + values;
    }
}
