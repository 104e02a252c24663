package dev.mullion.io.json;

import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** How a column, a struct's member or a list's items are read. */
record Column(Field field, DateParser dates, List<Column> children) {
    static Column scalar(String name, ArrowType type) {
        return new Column(Field.nullable(name, type), DateParser.ISO, List.of());
    }

    static Column nested(String name, ArrowType type, List<Column> children) {
        List<Field> fields = children.stream().map(Column::field).toList();
        return new Column(new Field(name, FieldType.nullable(type), fields), DateParser.ISO, children);
    }

    String name() {
        return field.getName();
    }

    /** The number of vectors in which each value takes a slot, even if it is null. */
    int width() {
        return 1 + (isList() ? 0 : children.stream().mapToInt(Column::width).sum());
    }

    /** The greatest width of an item of any list here. */
    int itemWidth() {
        int below = children.stream().mapToInt(Column::itemWidth).max().orElse(0);
        return isList() ? Math.max(below, children.get(0).width()) : below;
    }

    private boolean isList() {
        return field.getType() instanceof ArrowType.List;
    }
}
