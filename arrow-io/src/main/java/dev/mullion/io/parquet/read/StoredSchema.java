package dev.mullion.io.parquet.read;

import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.DecimalWidth;
import dev.mullion.io.ipc.SchemaMessage;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The Arrow schema that a writer left under {@code ARROW:schema}. Tools that rewrite a file copy it unchanged, so it is
 * only a hint: it chooses among the Arrow types that hold a column's Parquet type, and never changes a value.
 */
final class StoredSchema {
    static final String KEY = "ARROW:schema";

    private static final String EXTENSION_NAME = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;
    private static final String EXTENSION_METADATA = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA;

    private StoredSchema() {}

    /** Null if it is unreadable, which Flatbuffers and Arrow Java say with unchecked exceptions of many kinds. */
    static @Nullable Schema parse(String base64) {
        try {
            return SchemaMessage.decode(Base64.getDecoder().decode(base64));
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    /** The type of a column that Parquet's schema alone would read as {@code plain}. */
    static ArrowType type(ArrowType plain, @Nullable Field hint) {
        // As in pyarrow, the values of a dictionary have the plain type.
        if (hint == null || (hint.getDictionary() != null && isBytes(plain))) {
            return plain;
        }
        ArrowType stored = Layout.storage(hint);
        if (plain instanceof ArrowType.Timestamp ours && stored instanceof ArrowType.Timestamp theirs) {
            boolean zoned = ours.getTimezone() != null
                    && !Objects.requireNonNullElse(theirs.getTimezone(), "").isEmpty();
            return zoned ? new ArrowType.Timestamp(ours.getUnit(), theirs.getTimezone()) : plain;
        }
        boolean holdsTheSame = switch (stored.getTypeID()) {
            case Duration -> plain.equals(new ArrowType.Int(64, true));
            case LargeUtf8, Utf8View -> plain instanceof ArrowType.Utf8;
            case LargeBinary, BinaryView -> plain instanceof ArrowType.Binary;
            case Decimal -> plain instanceof ArrowType.Decimal ours && holds((ArrowType.Decimal) stored, ours);
            case LargeList, ListView, LargeListView -> plain instanceof ArrowType.List;
            case FixedSizeList ->
                plain instanceof ArrowType.List && ((ArrowType.FixedSizeList) stored).getListSize() > 0;
            case Map -> plain instanceof ArrowType.Map;
            default -> false;
        };
        return holdsTheSame ? stored : plain;
    }

    /** Arrow Java has no vector for decimal32 or decimal64, so those are decimal128 with a {@link DecimalWidth} mark. */
    private static boolean holds(ArrowType.Decimal stored, ArrowType.Decimal plain) {
        return stored.getBitWidth() == 256
                && stored.getPrecision() == plain.getPrecision()
                && stored.getScale() == plain.getScale();
    }

    /** As in pyarrow, only text and binary columns get their dictionary back. */
    static @Nullable DictionaryEncoding dictionary(ArrowType plain, @Nullable Field hint, long id) {
        DictionaryEncoding stored = hint == null ? null : hint.getDictionary();
        if (stored == null || !isBytes(plain)) {
            return null;
        }
        return switch (stored.getIndexType().getBitWidth()) {
            case 8, 16, 32, 64 -> new DictionaryEncoding(id, stored.isOrdered(), stored.getIndexType());
            default -> null;
        };
    }

    private static boolean isBytes(ArrowType plain) {
        return plain instanceof ArrowType.Utf8 || plain instanceof ArrowType.Binary;
    }

    /** The field with the hint's metadata, and with its extension type if the storage is as it was. */
    static Field annotate(Field field, @Nullable Field hint) {
        if (hint == null || hint.getMetadata().isEmpty()) {
            return field;
        }
        Map<String, String> theirs = new HashMap<>(hint.getMetadata());
        ArrowType type = field.getType();
        if (hasSameStorage(field, hint)) {
            type = field.getDictionary() == null ? hint.getType() : type;
        } else {
            theirs.remove(EXTENSION_NAME);
            theirs.remove(EXTENSION_METADATA);
        }
        Map<String, String> metadata = new HashMap<>(field.getMetadata());
        metadata.putAll(theirs);
        return new Field(
                field.getName(),
                new FieldType(field.isNullable(), type, field.getDictionary(), metadata),
                field.getChildren());
    }

    private static boolean hasSameStorage(Field field, Field hint) {
        List<Field> children = field.getChildren();
        boolean same = Layout.storage(field).equals(Layout.storage(hint))
                && children.size() == hint.getChildren().size();
        for (int i = 0; same && i < children.size(); i++) {
            same = hasSameStorage(children.get(i), hint.getChildren().get(i));
        }
        return same;
    }
}
