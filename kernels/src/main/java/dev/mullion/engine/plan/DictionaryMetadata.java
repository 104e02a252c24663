package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.DecimalWidth;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * The field metadata that belongs to a dictionary's type, and so also to values picked from it: an extension type's, a
 * decimal's width, and that by which Polars tells an Enum from a Categorical.
 */
final class DictionaryMetadata {
    private static final Pattern TYPE_KEY =
            Pattern.compile("ARROW:extension:|_PL_ENUM|_PL_CATEGORICAL|POLARS\\.CATEGORICAL_TYPE");

    private final Map<Long, Map<String, String>> byId = new HashMap<>();

    DictionaryMetadata(List<Field> input) {
        input.forEach(this::collect);
    }

    private void collect(Field field) {
        if (field.getDictionary() != null) {
            Map<String, String> metadata = new HashMap<>(field.getMetadata());
            metadata.keySet().removeIf(key -> !TYPE_KEY.matcher(key).lookingAt() && !key.equals(DecimalWidth.KEY));
            byId.putIfAbsent(field.getDictionary().getId(), metadata);
        }
        field.getChildren().forEach(this::collect);
    }

    /** A computed field, with the metadata of every dictionary in it. */
    Field addTo(Field field) {
        Map<String, String> metadata =
                field.getDictionary() == null || !field.getMetadata().isEmpty()
                        ? field.getMetadata()
                        : byId.getOrDefault(field.getDictionary().getId(), Map.of());
        return new Field(
                field.getName(),
                new FieldType(field.isNullable(), field.getType(), field.getDictionary(), metadata),
                field.getChildren().stream().map(this::addTo).toList());
    }
}
