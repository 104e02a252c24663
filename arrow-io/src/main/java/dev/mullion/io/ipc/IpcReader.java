package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads an Arrow file or stream. As in Arrow's own readers, a dictionary's vector changes in place between batches. */
public final class IpcReader extends ArrowReader {
    private final Input input;
    private final Messages messages;
    private final String name;
    private final Consumer<String> warnings;
    private final Set<Long> loadedDictionaries = new HashSet<>();
    private final Set<Long> growingDictionaries = new HashSet<>();
    private long rows;
    private boolean finished;

    private IpcReader(
            Input input, Messages messages, String name, BufferAllocator allocator, Consumer<String> warnings) {
        super(allocator, NoCompressionCodec.Factory.INSTANCE);
        this.input = input;
        this.messages = messages;
        this.name = name;
        this.warnings = warnings;
    }

    public static ArrowReader ofFile(FileInput input, String name, BufferAllocator allocator) throws IOException {
        return new IpcReader(input, new Messages.OfFile(input), name, allocator, warning -> {}).opened();
    }

    public static ArrowReader ofStream(Input input, String name, BufferAllocator allocator, Consumer<String> warnings)
            throws IOException {
        return new IpcReader(input, new Messages.OfStream(input), name, allocator, warnings).opened();
    }

    private IpcReader opened() throws IOException {
        try {
            ensureInitialized();
            return this;
        } catch (RuntimeException e) {
            throw explained(e);
        }
    }

    @Override
    protected Schema readSchema() throws IOException {
        return messages.schema();
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        try {
            for (Message message = messages.next(); message != null; message = messages.next()) {
                if (message.headerType() == MessageHeader.RecordBatch) {
                    RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
                    root.setRowCount(load(message, batch, root.getSchema().getFields(), root.getFieldVectors()));
                    rows += root.getRowCount();
                    return true;
                }
                Damage.unless(message.headerType() == MessageHeader.DictionaryBatch, "a message is not a batch");
                loadDictionary(message, (DictionaryBatch) message.header(new DictionaryBatch()));
            }
        } catch (RuntimeException e) {
            root.clear();
            throw explained(e);
        }
        if (messages.endedUnmarked() && !finished) {
            warnings.accept(
                    name + ": the stream has no end marker, so it may be cut short; " + rows + " rows were read");
        }
        finished = true;
        return false;
    }

    private int load(Message message, RecordBatch batch, List<Field> fields, List<FieldVector> vectors)
            throws IOException {
        Damage.unless(message.bodyLength() >= 0, "a batch has a negative length");
        try (Input.Body body = input.body(message.bodyLength(), allocator)) {
            return new BatchLoader(message, batch, body, this, allocator).load(fields, vectors);
        }
    }

    private void loadDictionary(Message message, DictionaryBatch batch) throws IOException {
        Dictionary dictionary = lookup(batch.id());
        if (dictionary == null) {
            throw new Damage("a dictionary belongs to no column");
        }
        FieldVector values = dictionary.getVector();
        Field field = values.getField();
        boolean first = loadedDictionaries.add(batch.id());
        try (FieldVector delta = batch.isDelta() && !first ? field.createVector(allocator) : null) {
            if (delta == null) {
                Damage.unless(first || messages instanceof Messages.OfStream, "it has two dictionaries for one column");
                values.clear();
                growingDictionaries.remove(batch.id());
                clearDictionariesThatUse(batch.id());
                load(message, batch.data(), List.of(field), List.of(values));
            } else {
                if (growingDictionaries.add(batch.id())) {
                    Vectors.makeGrowable(values, allocator);
                }
                int start = values.getValueCount();
                int count = load(message, batch.data(), List.of(field), List.of(delta));
                for (int i = 0; i < count; i++) {
                    values.copyFromSafe(i, start + i, delta);
                }
                values.setValueCount(Math.addExact(start, count));
            }
        }
    }

    /** Indices inside another dictionary's values mean nothing once their own dictionary is replaced. */
    private void clearDictionariesThatUse(long id) {
        for (Dictionary other : dictionaries.values()) {
            if (uses(other.getVector().getField(), id)) {
                other.getVector().clear();
            }
        }
    }

    private static boolean uses(Field field, long id) {
        return (field.getDictionary() != null && field.getDictionary().getId() == id)
                || field.getChildren().stream().anyMatch(child -> uses(child, id));
    }

    /** Flatbuffers and Arrow Java meet malformed metadata with unchecked exceptions of many kinds. */
    private RuntimeException explained(RuntimeException e) {
        if (e instanceof OutOfMemoryException) {
            return e;
        } else if (e instanceof DataException refusal) {
            return new DataException(refusal.reason(), name, null);
        }
        String after = rows == 0 ? "" : " after row " + rows;
        String reason = e instanceof Damage ? e.getMessage() : "its metadata makes no sense";
        return new DataException(name + ": the Arrow data is damaged" + after + ": " + reason, e);
    }

    @Override
    public long bytesRead() {
        return input.position();
    }

    @Override
    protected void closeReadSource() throws IOException {
        input.close();
    }
}
