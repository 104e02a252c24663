package dev.mullion.io.ipc;

import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.io.Compression;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes a reader's batches as an Arrow file or stream. After a failure the end marker and footer are not written. */
public final class IpcWriter implements AutoCloseable {
    private final ArrowReader table;
    private final BufferedChannel buffered;
    private final WriteChannel out;
    private final BufferAllocator allocator;
    private final Compression compression;

    /** Dictionaries that are used by other dictionaries' values come before those. */
    private final Map<Long, OutputDictionary> dictionaries = new LinkedHashMap<>();

    private final Set<Long> innerDictionaries = new HashSet<>();

    /** By id, a dictionary's values as the file states them. */
    private final Map<Long, Field> storedValues = new HashMap<>();

    private List<Field> storedColumns = List.of();
    private boolean hasWrittenBatch;

    private IpcWriter(
            ArrowReader table, WritableByteChannel channel, BufferAllocator allocator, Compression compression) {
        this.table = table;
        this.buffered = new BufferedChannel(channel);
        this.out = new WriteChannel(buffered);
        this.allocator = allocator;
        this.compression = compression;
    }

    public static void writeFile(
            ArrowReader table, WritableByteChannel channel, BufferAllocator allocator, Compression compression)
            throws IOException {
        try (IpcWriter writer = new IpcWriter(table, channel, allocator, compression)) {
            writer.file();
        }
    }

    public static void writeStream(
            ArrowReader table, WritableByteChannel channel, BufferAllocator allocator, Compression compression)
            throws IOException {
        try (IpcWriter writer = new IpcWriter(table, channel, allocator, compression)) {
            writer.stream();
        }
    }

    /** A changed dictionary is sent whole, as Polars reads replacements but not deltas. */
    private void stream() throws IOException {
        boolean more = table.loadNextBatch();
        writeSchema(table.getVectorSchemaRoot().getSchema());
        for (; more; more = table.loadNextBatch()) {
            boolean innerChanged = false;
            for (long id : dictionaries.keySet()) {
                boolean changed = mayHaveNewDictionaries()
                        && dictionary(id).replace(table.lookup(id).getVector());
                if (changed || innerChanged) {
                    writeDictionary(id);
                }
                innerChanged |= changed && innerDictionaries.contains(id);
            }
            writeBatch();
            buffered.flush();
        }
        writeEndMarker();
        out.close();
    }

    /** Dictionaries come last, when all their values are known; readers find them through the footer. */
    private void file() throws IOException {
        boolean more = table.loadNextBatch();
        out.write(Messages.OfFile.MAGIC);
        out.align();
        Schema given = table.getVectorSchemaRoot().getSchema();
        Schema schema = writeSchema(FooterMetadata.removeFrom(given));
        List<ArrowBlock> batchBlocks = new ArrayList<>();
        if (!more) {
            mergeDictionaries();
        }
        for (; more; more = table.loadNextBatch()) {
            if (mayHaveNewDictionaries()) {
                mergeDictionaries();
            }
            batchBlocks.add(writeBatch());
        }
        List<ArrowBlock> dictionaryBlocks = new ArrayList<>();
        for (long id : dictionaries.keySet()) {
            dictionaryBlocks.add(writeDictionary(id));
        }
        writeEndMarker();
        ArrowFooter footer = new ArrowFooter(schema, dictionaryBlocks, batchBlocks, FooterMetadata.in(given));
        out.writeIntLittleEndian((int) out.write(footer, false));
        out.write(Messages.OfFile.MAGIC);
        out.close();
    }

    /** A plan's result has the same dictionaries throughout, which spares comparing them for each batch. */
    private boolean mayHaveNewDictionaries() {
        return !hasWrittenBatch || !(table instanceof TableReader);
    }

    private void mergeDictionaries() {
        dictionaries.forEach((id, dictionary) -> {
            dictionary.merge(table.lookup(id).getVector());
            if (dictionary.renumbering() != null && innerDictionaries.contains(id)) {
                throw new DataException(
                        "a dictionary inside another one is replaced, which a file cannot hold; write a stream (.arrows)");
            }
        });
    }

    private Schema writeSchema(Schema schema) throws IOException {
        storedColumns = stored(schema.getFields(), false);
        Schema stored = new Schema(storedColumns, schema.getCustomMetadata());
        MessageSerializer.serialize(out, stored);
        return stored;
    }

    /** The fields as a file states them: a dictionary column has the type of its values, not of its indices. */
    private List<Field> stored(List<Field> fields, boolean insideDictionary) {
        List<Field> stored = new ArrayList<>();
        for (Field field : fields) {
            DictionaryEncoding encoding = field.getDictionary();
            Field values = encoding == null
                    ? field
                    : table.lookup(encoding.getId()).getVector().getField();
            List<Field> children = stored(values.getChildren(), insideDictionary || encoding != null);
            Field own = NarrowDecimals.narrowed(new Field(
                    field.getName(),
                    new FieldType(field.isNullable(), values.getType(), encoding, field.getMetadata()),
                    children));
            stored.add(encoding == null ? own : withTypeOfDictionary(own));
            if (encoding != null) {
                dictionaries.putIfAbsent(encoding.getId(), new OutputDictionary(values, allocator));
                if (insideDictionary) {
                    innerDictionaries.add(encoding.getId());
                }
            }
        }
        return stored;
    }

    /** Columns that share a dictionary must agree on its width, so the first one decides. */
    private Field withTypeOfDictionary(Field user) {
        Field values = storedValues.computeIfAbsent(
                user.getDictionary().getId(),
                id -> new Field(user.getName(), FieldType.nullable(user.getType()), user.getChildren()));
        FieldType type = new FieldType(user.isNullable(), values.getType(), user.getDictionary(), user.getMetadata());
        return new Field(user.getName(), type, user.getChildren());
    }

    private ArrowBlock writeBatch() throws IOException {
        hasWrittenBatch = true;
        VectorSchemaRoot root = table.getVectorSchemaRoot();
        ArrowRecordBatch plain = BatchUnloader.unload(
                root.getRowCount(),
                root.getSchema().getFields(),
                root.getFieldVectors(),
                id -> dictionary(id).renumbering(),
                allocator);
        try (ArrowRecordBatch batch = compressed(BatchNarrower.narrow(plain, storedColumns, allocator))) {
            return MessageSerializer.serialize(out, batch);
        }
    }

    private ArrowBlock writeDictionary(long id) throws IOException {
        List<Field> stored = List.of(Objects.requireNonNull(storedValues.get(id)));
        ArrowRecordBatch plain = BatchNarrower.narrow(dictionary(id).values(), stored, allocator);
        try (ArrowDictionaryBatch batch = new ArrowDictionaryBatch(id, compressed(plain), false)) {
            return MessageSerializer.serialize(out, batch);
        }
    }

    private ArrowRecordBatch compressed(ArrowRecordBatch plain) {
        if (compression == Compression.NONE) {
            return plain;
        }
        try (plain) {
            return BatchUnloader.compress(plain, compression == Compression.LZ4 ? Codec.LZ4 : Codec.ZSTD, allocator);
        }
    }

    private void writeEndMarker() throws IOException {
        out.writeIntLittleEndian(MessageSerializer.IPC_CONTINUATION_TOKEN);
        out.writeIntLittleEndian(0);
    }

    private OutputDictionary dictionary(long id) {
        return Objects.requireNonNull(dictionaries.get(id));
    }

    @Override
    public void close() {
        dictionaries.values().forEach(OutputDictionary::close);
    }
}
