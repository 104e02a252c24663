package dev.mullion.io.ipc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** Converts a stored field to Arrow Java's, whose own conversion refuses any with a decimal32 or decimal64 in it. */
final class StoredFields {
    private StoredFields() {}

    static Field convert(org.apache.arrow.flatbuf.Field stored) {
        if (!hasNarrowDecimal(stored)) {
            return Field.convertField(stored);
        }
        ArrowType.Decimal narrow = narrowDecimal(stored);
        List<Field> children = IntStream.range(0, stored.childrenLength())
                .mapToObj(i -> convert(stored.children(i)))
                .toList();
        FieldType type = new FieldType(
                stored.nullable(),
                narrow == null ? ArrowType.getTypeForField(stored) : narrow,
                encoding(stored.dictionary()),
                metadata(stored.customMetadataLength(), stored::customMetadata));
        return new Field(stored.name(), type, children);
    }

    static Map<String, String> metadata(int size, IntFunction<KeyValue> entries) {
        Map<String, String> metadata = new LinkedHashMap<>();
        for (int i = 0; i < size; i++) {
            KeyValue entry = entries.apply(i);
            metadata.put(Objects.requireNonNullElse(entry.key(), ""), Objects.requireNonNullElse(entry.value(), ""));
        }
        return metadata;
    }

    private static boolean hasNarrowDecimal(org.apache.arrow.flatbuf.Field stored) {
        boolean found = narrowDecimal(stored) != null;
        for (int i = 0; i < stored.childrenLength() && !found; i++) {
            found = hasNarrowDecimal(stored.children(i));
        }
        return found;
    }

    private static ArrowType.@Nullable Decimal narrowDecimal(org.apache.arrow.flatbuf.Field stored) {
        return stored.typeType() == Type.Decimal
                        && stored.type(new Decimal()) instanceof Decimal decimal
                        && (decimal.bitWidth() == 32 || decimal.bitWidth() == 64)
                ? new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth())
                : null;
    }

    private static @Nullable DictionaryEncoding encoding(org.apache.arrow.flatbuf.@Nullable DictionaryEncoding stored) {
        if (stored == null) {
            return null;
        }
        Int index = stored.indexType();
        return new DictionaryEncoding(
                stored.id(),
                stored.isOrdered(),
                index == null ? new ArrowType.Int(32, true) : new ArrowType.Int(index.bitWidth(), index.isSigned()));
    }
}
