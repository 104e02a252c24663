package dev.mullion.io.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    private static final int CONTINUATION = -1;
    private static final String EXTENSION_NAME = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;
    private static final String EXTENSION_METADATA = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA;

    /** Flatbuffers may share fields and strings, so a small schema could otherwise unfold into any size. */
    private long bytesLeft;

    private StoredSchema(int storedBytes) {
        bytesLeft = (1 << 20) + 16L * storedBytes;
    }

    /** Null if it is unreadable, which Flatbuffers and Arrow Java say with unchecked exceptions of many kinds. */
    static @Nullable Schema parse(String base64) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(base64)).order(LITTLE_ENDIAN);
            bytes.position(bytes.getInt(0) == CONTINUATION ? 8 : 4);
            var stored = (org.apache.arrow.flatbuf.Schema) org.apache.arrow.flatbuf.Message.getRootAsMessage(bytes)
                    .header(new org.apache.arrow.flatbuf.Schema());
            StoredSchema budget = new StoredSchema(bytes.limit());
            for (int i = 0; i < stored.customMetadataLength(); i++) {
                budget.charge(stored.customMetadata(i));
            }
            for (int i = 0; i < stored.fieldsLength(); i++) {
                budget.charge(stored.fields(i), 1);
            }
            return Schema.convertSchema(stored);
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    private void charge(org.apache.arrow.flatbuf.Field field, int depth) {
        Damage.unless(
                depth <= SchemaTree.MAX_DEPTH && field.typeType() != org.apache.arrow.flatbuf.Type.Union,
                "no readable column has such a type");
        charge(field.name());
        if (ArrowType.getTypeForField(field) instanceof ArrowType.Timestamp timestamp) {
            charge(timestamp.getTimezone());
        }
        for (int i = 0; i < field.customMetadataLength(); i++) {
            charge(field.customMetadata(i));
        }
        for (int i = 0; i < field.childrenLength(); i++) {
            charge(field.children(i), depth + 1);
        }
    }

    private void charge(org.apache.arrow.flatbuf.KeyValue entry) {
        charge(Objects.requireNonNull(entry.key()));
        charge(Objects.requireNonNull(entry.value()));
    }

    private void charge(@Nullable String text) {
        bytesLeft -= 16 + (text == null ? 0 : text.length());
        Damage.unless(bytesLeft >= 0, "it unfolds to an impossible size");
    }

    /** The type of a column that Parquet's schema alone would read as {@code plain}. */
    static ArrowType type(ArrowType plain, @Nullable Field hint) {
        if (hint == null) {
            return plain;
        }
        ArrowType stored = storageType(hint);
        if (plain instanceof ArrowType.Timestamp ours && stored instanceof ArrowType.Timestamp theirs) {
            boolean zoned = ours.getTimezone() != null
                    && !Objects.requireNonNullElse(theirs.getTimezone(), "").isEmpty();
            return zoned ? new ArrowType.Timestamp(ours.getUnit(), theirs.getTimezone()) : plain;
        }
        boolean holdsTheSame =
                switch (stored.getTypeID()) {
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

    /** Arrow Java has no vector for decimal32 or decimal64, so those stay decimal128. */
    private static boolean holds(ArrowType.Decimal stored, ArrowType.Decimal plain) {
        return stored.getBitWidth() == 256
                && stored.getPrecision() == plain.getPrecision()
                && stored.getScale() == plain.getScale();
    }

    /** As in pyarrow, only text and binary columns get their dictionary back. */
    static @Nullable DictionaryEncoding dictionary(ArrowType plain, @Nullable Field hint, long id) {
        DictionaryEncoding stored = hint == null ? null : hint.getDictionary();
        if (stored == null || !(plain instanceof ArrowType.Utf8 || plain instanceof ArrowType.Binary)) {
            return null;
        }
        return switch (stored.getIndexType().getBitWidth()) {
            case 8, 16, 32, 64 -> new DictionaryEncoding(id, stored.isOrdered(), stored.getIndexType());
            default -> null;
        };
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
        boolean same = storageType(field).equals(storageType(hint))
                && children.size() == hint.getChildren().size();
        for (int i = 0; same && i < children.size(); i++) {
            same = hasSameStorage(children.get(i), hint.getChildren().get(i));
        }
        return same;
    }

    /** An extension type that the application has registered stands in the place of its storage type. */
    static ArrowType storageType(Field field) {
        return field.getType() instanceof ArrowType.ExtensionType extension ? extension.storageType() : field.getType();
    }
}
