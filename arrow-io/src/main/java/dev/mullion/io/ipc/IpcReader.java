package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

/**
 * Reads an Arrow file, or streams of one schema joined end to end. As in Arrow's own readers, a dictionary's vector
 * changes in place between batches.
 */
public final class IpcReader extends ArrowReader {
    private final Input input;
    private final Messages messages;
    private final String name;
    private final Projection projection;
    private final Consumer<String> warnings;
    private final Set<Long> loadedDictionaries = new HashSet<>();
    private final Set<Long> growingDictionaries = new HashSet<>();

    /** By id, the first stored field that uses a dictionary, which has the type of its values. */
    private final Map<Long, Field> storedDictionaries = new HashMap<>();

    private List<Field> stored = List.of();
    private long rows;
    private boolean finished;

    private IpcReader(
            Input input,
            Messages messages,
            String name,
            Projection projection,
            BufferAllocator allocator,
            Consumer<String> warnings) {
        super(allocator, NoCompressionCodec.Factory.INSTANCE);
        this.input = input;
        this.messages = messages;
        this.name = name;
        this.projection = projection;
        this.warnings = warnings;
    }

    public static ArrowReader ofFile(FileInput input, String name, Projection projection, BufferAllocator allocator)
            throws IOException {
        return new IpcReader(input, new Messages.OfFile(input), name, projection, allocator, warning -> {}).opened();
    }

    public static ArrowReader ofStream(
            Input input, String name, Projection projection, BufferAllocator allocator, Consumer<String> warnings)
            throws IOException {
        return new IpcReader(input, new Messages.OfStream(input), name, projection, allocator, warnings).opened();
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
        Schema schema = messages.schema();
        stored = schema.getFields();
        collectDictionaries(stored);
        return new Schema(
                projection.of(stored).stream().map(NarrowDecimals::widened).toList(), schema.getCustomMetadata());
    }

    private void collectDictionaries(List<Field> fields) {
        for (Field field : fields) {
            if (field.getDictionary() != null) {
                storedDictionaries.putIfAbsent(field.getDictionary().getId(), field);
            }
            collectDictionaries(field.getChildren());
        }
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        try {
            for (Message message = messages.next(); message != null; message = messages.next()) {
                if (message.headerType() == MessageHeader.RecordBatch) {
                    RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
                    try (Input.Body body = body(message)) {
                        root.setRowCount(new BatchLoader(message, batch, body, this, allocator)
                                .load(stored, projection, root.getSchema().getFields(), root.getFieldVectors()));
                    }
                    rows += root.getRowCount();
                    return true;
                } else if (message.headerType() == MessageHeader.Schema) {
                    startNextStream(Schemas.read(message).getFields());
                } else {
                    Damage.unless(message.headerType() == MessageHeader.DictionaryBatch, "a message is not a batch");
                    loadDictionary(message, (DictionaryBatch) message.header(new DictionaryBatch()));
                }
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

    /** Each stream brings its own dictionaries. The schema's metadata stays that of the first. */
    private void startNextStream(List<Field> fields) {
        if (!fields.equals(stored)) {
            throw new DataException("after row " + rows + " another stream starts, whose " + difference(fields)
                    + "; joined streams must have one schema");
        }
        loadedDictionaries.clear();
        growingDictionaries.clear();
        dictionaries.values().forEach(dictionary -> dictionary.getVector().clear());
    }

    private String difference(List<Field> fields) {
        for (int i = 0; i < Math.min(fields.size(), stored.size()); i++) {
            String ours = stored.get(i).toString();
            String theirs = fields.get(i).toString();
            if (!fields.get(i).equals(stored.get(i))) {
                return "column " + (i + 1)
                        + (theirs.equals(ours)
                                ? " (" + ours + ") has other metadata or another encoding"
                                : " is (" + theirs + ") and not (" + ours + ")");
            }
        }
        return "number of columns is " + fields.size() + " and not " + stored.size();
    }

    private Input.Body body(Message message) throws IOException {
        Damage.unless(message.bodyLength() >= 0, "a batch has a negative length");
        return input.body(message.bodyLength(), allocator);
    }

    private int loadValues(Message message, DictionaryBatch batch, Field field, FieldVector values) throws IOException {
        Field user = Objects.requireNonNull(storedDictionaries.get(batch.id()));
        try (Input.Body body = body(message)) {
            return new BatchLoader(message, batch.data(), body, this, allocator)
                    .load(List.of(user), Projection.ALL, List.of(field), List.of(values));
        }
    }

    private void loadDictionary(Message message, DictionaryBatch batch) throws IOException {
        Dictionary dictionary = lookup(batch.id());
        if (dictionary == null) {
            Damage.unless(storedDictionaries.containsKey(batch.id()), "a dictionary belongs to no column");
            body(message).close();
            return;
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
                loadValues(message, batch, field, values);
            } else {
                if (growingDictionaries.add(batch.id())) {
                    Vectors.makeGrowable(values, allocator);
                }
                int start = values.getValueCount();
                int count = loadValues(message, batch, field, delta);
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
