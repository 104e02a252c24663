package dev.mullion.io.folder;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * The type that holds two files' values of a column unchanged. Producers differ in the widths of offsets and indices,
 * in what they call a list's element, and in where they promise no nulls; and one day's rows may lack a member of a
 * struct, or any element of a list. Here a dictionary column has the field of its values as its one child.
 */
final class CommonType {
    private static final Map<ArrowType, ArrowType> LARGE = Map.of(
            ArrowType.Utf8.INSTANCE, ArrowType.LargeUtf8.INSTANCE,
            ArrowType.Binary.INSTANCE, ArrowType.LargeBinary.INSTANCE,
            ArrowType.List.INSTANCE, ArrowType.LargeList.INSTANCE);

    private CommonType() {}

    /** Null if there is none. It has the name and metadata of the first field that has a type. */
    static @Nullable Field of(Field a, Field b) {
        if (a.getType() instanceof ArrowType.Null || b.getType() instanceof ArrowType.Null) {
            return nullable(a.getType() instanceof ArrowType.Null ? b : a);
        }
        ArrowType type = extensionOf(a).equals(extensionOf(b)) ? widerOf(a, b) : null;
        List<Field> children = type == null ? null : childrenOf(a, b);
        // A map's entries stay a key and a value.
        if (children == null
                || (type instanceof ArrowType.Map
                        && children.get(0).getChildren().size() != 2)) {
            return null;
        }
        DictionaryEncoding encoding = a.getType().equals(type) ? a.getDictionary() : b.getDictionary();
        return new Field(
                a.getName(),
                new FieldType(a.isNullable() || b.isNullable(), type, encoding, a.getMetadata()),
                children);
    }

    private static @Nullable ArrowType widerOf(Field a, Field b) {
        if (a.getDictionary() == null && b.getDictionary() == null) {
            ArrowType large = LARGE.getOrDefault(a.getType(), a.getType());
            return a.getType().equals(b.getType())
                    ? a.getType()
                    : large.equals(LARGE.getOrDefault(b.getType(), b.getType())) ? large : null;
        } else if (a.getDictionary() == null
                || b.getDictionary() == null
                || a.getDictionary().isOrdered() != b.getDictionary().isOrdered()) {
            return null;
        }
        ArrowType.Int left = a.getDictionary().getIndexType();
        ArrowType.Int right = b.getDictionary().getIndexType();
        return left.getIsSigned() != right.getIsSigned()
                ? null
                : left.getBitWidth() < right.getBitWidth() ? right : left;
    }

    private static @Nullable List<Field> childrenOf(Field a, Field b) {
        List<Field> children = new ArrayList<>();
        for (int i = 0; i < a.getChildren().size(); i++) {
            int other = counterpart(a, i, b);
            Field own = a.getChildren().get(i);
            Field common = other < 0 ? nullable(own) : of(own, b.getChildren().get(other));
            if (common == null) {
                return null;
            }
            children.add(common);
        }
        for (int i = 0; i < b.getChildren().size(); i++) {
            if (counterpart(b, i, a) < 0) {
                children.add(nullable(b.getChildren().get(i)));
            }
        }
        return children;
    }

    /** Which child of another field of its kind goes with a field's own, or -1: in a struct, the one of the same name. */
    static int counterpart(Field field, int child, Field other) {
        if (!(field.getType() instanceof ArrowType.Struct)) {
            return child < other.getChildren().size() ? child : -1;
        }
        String name = field.getChildren().get(child).getName();
        long repeats = field.getChildren().subList(0, child).stream()
                .filter(earlier -> Objects.equals(name, earlier.getName()))
                .count();
        for (int i = 0; i < other.getChildren().size(); i++) {
            if (Objects.equals(name, other.getChildren().get(i).getName()) && repeats-- == 0) {
                return i;
            }
        }
        return -1;
    }

    static Field nullable(Field field) {
        return new Field(
                field.getName(),
                new FieldType(true, field.getType(), field.getDictionary(), field.getMetadata()),
                field.getChildren());
    }

    private static List<String> extensionOf(Field field) {
        return List.of(
                field.getMetadata().getOrDefault("ARROW:extension:name", ""),
                field.getMetadata().getOrDefault("ARROW:extension:metadata", ""));
    }
}
