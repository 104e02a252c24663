package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Turns a stored schema into Arrow Java's, after the checks that Arrow Java leaves out. */
final class Schemas {
    private static final int MAX_DEPTH = 64;
    private static final int MAX_UNION_MEMBERS = 128;
    private static final int BYTES_PER_ENTRY = 4;

    /** Fields and strings may be shared, so a small schema could otherwise unfold into any size. */
    private long entriesLeft;

    private long textLeft;

    private Schemas(int storedBytes) {
        entriesLeft = storedBytes / BYTES_PER_ENTRY;
        textLeft = (32L << 20) + storedBytes;
    }

    static Schema read(Message message) {
        return withSoundDictionaries(readEmbedded(message));
    }

    /** Where no dictionary follows the schema, some writers give all of them one id. */
    static Schema readEmbedded(Message message) {
        return read((org.apache.arrow.flatbuf.Schema) message.header(new org.apache.arrow.flatbuf.Schema()));
    }

    /** A file's schema, with its {@link FooterMetadata}. */
    static Schema read(Footer footer) {
        Schemas budget = new Schemas(footer.getByteBuffer().limit());
        for (int i = 0; i < footer.customMetadataLength(); i++) {
            budget.charge(footer.customMetadata(i));
        }
        Map<String, String> metadata = StoredFields.metadata(footer.customMetadataLength(), footer::customMetadata);
        return FooterMetadata.addTo(withSoundDictionaries(read(footer.schema())), metadata);
    }

    private static Schema read(org.apache.arrow.flatbuf.@Nullable Schema stored) {
        if (stored == null) {
            throw new Damage("it has no schema");
        }
        if (stored.endianness() != Endianness.Little) {
            throw Conversions.refusal(null, "big-endian Arrow data", Conversions.READ_IPC);
        }
        Schemas budget = new Schemas(stored.getByteBuffer().limit());
        for (int i = 0; i < stored.customMetadataLength(); i++) {
            budget.charge(stored.customMetadata(i));
        }
        for (int i = 0; i < stored.fieldsLength(); i++) {
            budget.charge(stored.fields(i), 1);
        }
        List<Field> fields = IntStream.range(0, stored.fieldsLength())
                .mapToObj(i -> checked(StoredFields.convert(stored.fields(i))))
                .toList();
        return new Schema(fields, StoredFields.metadata(stored.customMetadataLength(), stored::customMetadata));
    }

    private void charge(org.apache.arrow.flatbuf.Field field, int depth) {
        if (depth > MAX_DEPTH) {
            throw new DataException("a column's type is nested more than " + MAX_DEPTH + " deep");
        }
        charge(field.name());
        if (field.typeType() == Type.Union) {
            int members = ((Union) field.type(new Union())).typeIdsLength();
            Damage.unless(members >= 0 && members <= MAX_UNION_MEMBERS, "a union has too many members");
        } else if (field.typeType() == Type.Timestamp) {
            charge(((Timestamp) field.type(new Timestamp())).timezone());
        }
        for (int i = 0; i < field.customMetadataLength(); i++) {
            charge(field.customMetadata(i));
        }
        for (int i = 0; i < field.childrenLength(); i++) {
            charge(field.children(i), depth + 1);
        }
    }

    private void charge(KeyValue entry) {
        charge(entry.key());
        charge(entry.value());
    }

    private void charge(@Nullable String text) {
        entriesLeft--;
        textLeft -= text == null ? 0 : text.length();
        Damage.unless(entriesLeft >= 0 && textLeft >= 0, "its schema unfolds to an impossible size");
    }

    /** The field with a name, and with a union's implicit type ids spelled out. */
    private static Field checked(Field field) {
        String name = Objects.requireNonNullElse(field.getName(), "");
        List<Field> children =
                field.getChildren().stream().map(Schemas::checked).toList();
        ArrowType type = field.getType();
        if (type instanceof ArrowType.Int integer && integer.getBitWidth() == 128) {
            throw new DataException("column \"" + name
                    + "\": 128-bit integers cannot be read; in Polars, write it after .cast(pl.Decimal(38, 0))");
        } else if (type instanceof ArrowType.FixedSizeBinary binary) {
            Damage.unless(binary.getByteWidth() >= 0, "a type has a negative width");
        } else if (type instanceof ArrowType.FixedSizeList list) {
            Damage.unless(list.getListSize() >= 0, "a type has a negative width");
        } else if (type instanceof ArrowType.Union union) {
            int[] ids = union.getTypeIds().length == 0
                    ? IntStream.range(0, children.size()).toArray()
                    : union.getTypeIds();
            long sound = IntStream.of(ids)
                    .filter(id -> id >= 0 && id < MAX_UNION_MEMBERS)
                    .distinct()
                    .count();
            Damage.unless(
                    sound == ids.length && sound == children.size(), "a union's type ids do not match its members");
            type = new ArrowType.Union(union.getMode(), ids);
        }
        return new Field(
                name, new FieldType(field.isNullable(), type, field.getDictionary(), field.getMetadata()), children);
    }

    private static Schema withSoundDictionaries(Schema schema) {
        checkDictionaries(schema.getFields(), new HashMap<>());
        return schema;
    }

    private static void checkDictionaries(List<Field> fields, Map<Long, Field> firstById) {
        for (Field field : fields) {
            checkDictionaries(field.getChildren(), firstById);
            Field first = field.getDictionary() == null
                    ? null
                    : firstById.putIfAbsent(field.getDictionary().getId(), field);
            Damage.unless(
                    first == null
                            || (first.getType().equals(field.getType())
                                    && first.getChildren().equals(field.getChildren())),
                    "columns of different types share a dictionary");
        }
    }
}
