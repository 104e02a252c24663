package dev.mullion.engine.stream;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Expansion;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.model.RequestException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Takes a stream's batches. Their dictionaries are spelled out, since each batch may bring others and a stream has no
 * end, so a batch may differ from the stream's schema in its encodings, its nullability and its metadata.
 */
public final class StreamInput {
    private final Schema schema;
    private final RowCodec codec;
    private @Nullable Schema lastPlain;

    /** @param schema a {@linkplain #plain plain} one */
    StreamInput(Schema schema) {
        this.schema = schema;
        codec = new RowCodec(schema.getFields());
    }

    /** The schema of the same values without dictionaries, and without the metadata that describes a whole table. */
    public static Schema plain(Schema schema, DictionaryProvider dictionaries) {
        return new Schema(schema.getFields().stream()
                .map(field -> plain(field, true, dictionaries))
                .toList());
    }

    private static Field plain(Field field, boolean nullable, DictionaryProvider dictionaries) {
        Field values = field.getDictionary() == null
                ? field
                : Column.typeOf(field, dictionaries).field();
        List<Field> children = values.getChildren().stream()
                .map(child -> plain(child, child.isNullable(), dictionaries))
                .toList();
        return new Field(
                field.getName(), new FieldType(nullable, values.getType(), null, values.getMetadata()), children);
    }

    /** How a schema differs from another in its columns' names and types, if it does. */
    static Optional<String> difference(Schema expected, Schema found) {
        List<String> wanted = describe(expected);
        List<String> given = describe(found);
        return IntStream.range(0, Math.max(wanted.size(), given.size()))
                .filter(i -> i >= wanted.size()
                        || i >= given.size()
                        || !wanted.get(i).equals(given.get(i)))
                .mapToObj(i -> "its column " + (i + 1) + " is " + (i < wanted.size() ? wanted.get(i) : "absent")
                        + ", and that of these rows " + (i < given.size() ? given.get(i) : "absent"))
                .findFirst();
    }

    static List<String> describe(Schema schema) {
        return schema.getFields().stream()
                .map(field -> "\"" + field.getName() + "\" (" + ValueType.of(field, null) + ")")
                .toList();
    }

    RowCodec codec() {
        return codec;
    }

    Cells none(Transaction transaction) {
        return codec.decode(List.of(), transaction);
    }

    Cells take(VectorSchemaRoot root, DictionaryProvider dictionaries, Transaction transaction) {
        Schema given = root.getSchema();
        boolean isPlain = given.equals(lastPlain);
        if (!isPlain) {
            difference(schema, plain(given, dictionaries)).ifPresent(difference -> {
                throw new RequestException("the stream is of another schema: " + difference);
            });
            isPlain = given.getFields().stream().noneMatch(StreamInput::hasDictionary);
            lastPlain = isPlain ? given : lastPlain;
        }
        List<Chunk> chunks = Table.chunksOf(root);
        Cells cells = new Cells(codec, root.getRowCount(), transaction);
        for (int column = 0; column < chunks.size(); column++) {
            Chunk chunk = chunks.get(column);
            chunk = isPlain ? chunk : spelledOut(given.getFields().get(column), chunk, dictionaries, transaction);
            cells.set(column, transaction.own(Column.of(codec.field(column), chunk, null)));
        }
        return cells;
    }

    private static boolean hasDictionary(Field field) {
        return field.getDictionary() != null || field.getChildren().stream().anyMatch(StreamInput::hasDictionary);
    }

    private static Chunk spelledOut(
            Field field, Chunk chunk, DictionaryProvider dictionaries, Transaction transaction) {
        if (field.getDictionary() == null) {
            List<Chunk> children = IntStream.range(0, chunk.children().size())
                    .mapToObj(i -> spelledOut(
                            field.getChildren().get(i), chunk.children().get(i), dictionaries, transaction))
                    .toList();
            return new Chunk(chunk.rows(), chunk.nulls(), chunk.buffers(), children);
        }
        FieldVector entries = dictionaries.lookup(field.getDictionary().getId()).getVector();
        Chunk values = spelledOut(entries.getField(), Chunk.of(entries), dictionaries, transaction);
        try (Column dictionary = Column.of(plain(entries.getField(), true, dictionaries), values, null);
                Column indices = Column.of(field, chunk, dictionary)) {
            return transaction
                    .own(Expansion.ofDictionary(indices, transaction.context()))
                    .chunks()
                    .get(0);
        }
    }
}
