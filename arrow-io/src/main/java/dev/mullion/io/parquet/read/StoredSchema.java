package dev.mullion.io.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.mullion.engine.column.type.DecimalWidth;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.ExtensionTypeRegistry;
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
            ByteBuffer bytes =
                    ByteBuffer.wrap(Base64.getDecoder().decode(base64)).order(LITTLE_ENDIAN);
            bytes.position(bytes.getInt(0) == CONTINUATION ? 8 : 4);
            var stored = (org.apache.arrow.flatbuf.Schema)
                    Message.getRootAsMessage(bytes).header(new org.apache.arrow.flatbuf.Schema());
            return new StoredSchema(bytes.limit()).convert(stored);
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    /** Arrow Java's own conversion has no bound on its work, and refuses a schema with a narrow decimal. */
    private Schema convert(org.apache.arrow.flatbuf.Schema stored) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < stored.fieldsLength(); i++) {
            fields.add(convert(stored.fields(i), 1));
        }
        return new Schema(fields, convert(stored.customMetadataVector()));
    }

    private Field convert(org.apache.arrow.flatbuf.Field stored, int depth) {
        Damage.unless(depth <= SchemaTree.MAX_DEPTH, "it is nested too deep");
        String name = charged(stored.name());
        List<Field> children = new ArrayList<>();
        for (int i = 0; i < stored.childrenLength(); i++) {
            children.add(convert(stored.children(i), depth + 1));
        }
        Map<String, String> metadata = convert(stored.customMetadataVector());
        ArrowType type = convertType(stored);
        metadata.remove(DecimalWidth.KEY);
        if (type instanceof ArrowType.Decimal decimal && decimal.getBitWidth() < 128) {
            metadata.put(DecimalWidth.KEY, Integer.toString(decimal.getBitWidth()));
            type = new ArrowType.Decimal(decimal.getPrecision(), decimal.getScale(), 128);
        }
        ArrowType.ExtensionType registered = ExtensionTypeRegistry.lookup(metadata.getOrDefault(EXTENSION_NAME, ""));
        if (registered != null) {
            type = registered.deserialize(type, metadata.getOrDefault(EXTENSION_METADATA, ""));
        }
        DictionaryEncoding dictionary = stored.dictionary() == null ? null : convert(stored.dictionary());
        return new Field(name, new FieldType(stored.nullable(), type, dictionary, metadata), children);
    }

    private ArrowType convertType(org.apache.arrow.flatbuf.Field stored) {
        Damage.unless(stored.typeType() != Type.Union, "Parquet has no unions");
        if (stored.typeType() == Type.Decimal) {
            Decimal decimal = (Decimal) stored.type(new Decimal());
            return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
        }
        ArrowType type = ArrowType.getTypeForField(stored);
        return type instanceof ArrowType.Timestamp timestamp
                        && charged(timestamp.getTimezone()).isEmpty()
                ? new ArrowType.Timestamp(timestamp.getUnit(), null)
                : type;
    }

    private static DictionaryEncoding convert(org.apache.arrow.flatbuf.DictionaryEncoding stored) {
        Int index = stored.indexType();
        ArrowType.Int type = index == null ? null : new ArrowType.Int(index.bitWidth(), index.isSigned());
        return new DictionaryEncoding(stored.id(), stored.isOrdered(), type);
    }

    private Map<String, String> convert(KeyValue.@Nullable Vector stored) {
        Map<String, String> metadata = new LinkedHashMap<>();
        for (int i = 0; stored != null && i < stored.length(); i++) {
            metadata.put(charged(stored.get(i).key()), charged(stored.get(i).value()));
        }
        return metadata;
    }

    private String charged(@Nullable String stored) {
        String text = Objects.requireNonNullElse(stored, "");
        bytesLeft -= 16 + text.length();
        Damage.unless(bytesLeft >= 0, "it unfolds to an impossible size");
        return text;
    }

    /** The type of a column that Parquet's schema alone would read as {@code plain}. */
    static ArrowType type(ArrowType plain, @Nullable Field hint) {
        // As in pyarrow, the values of a dictionary have the plain type.
        if (hint == null || (hint.getDictionary() != null && isBytes(plain))) {
            return plain;
        }
        ArrowType stored = storageType(hint);
        if (plain instanceof ArrowType.Timestamp ours && stored instanceof ArrowType.Timestamp theirs) {
            boolean zoned = ours.getTimezone() != null && theirs.getTimezone() != null;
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
