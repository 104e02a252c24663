package dev.mullion.engine.column.stream;

import dev.mullion.engine.column.Table;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Hands out the batches of tables, which are made only when they are asked for. */
public final class TableReader extends ArrowReader {
    private final Source source;
    private final VectorSchemaRoot root;
    private final Map<Long, Dictionary> used = new HashMap<>();
    private @Nullable Table table;
    private int batch;
    private boolean ended;

    /** The parts of one result, all with the same dictionaries. */
    public interface Source extends AutoCloseable {
        /** The next part, which is the caller's to close, or null after the last. */
        @Nullable
        Table next() throws IOException;

        @Override
        void close();
    }

    /** @param types dictionaries that tell the types of the result's */
    public TableReader(BufferAllocator allocator, Schema schema, DictionaryProvider types, Source source) {
        super(allocator);
        this.source = source;
        root = Table.emptyRoot(schema, allocator);
        schema.getFields().forEach(field -> addDictionaries(field, types));
    }

    private void addDictionaries(Field field, DictionaryProvider types) {
        DictionaryEncoding encoding = field.getDictionary();
        Dictionary model =
                encoding == null || used.containsKey(encoding.getId()) ? null : types.lookup(encoding.getId());
        if (model != null) {
            Field values = model.getVector().getField();
            used.put(encoding.getId(), new Dictionary(values.createVector(allocator), encoding));
            addDictionaries(values, types);
        }
        field.getChildren().forEach(child -> addDictionaries(child, types));
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        root.clear();
        try {
            while (!ended && (table == null || batch == table.batches().count())) {
                advance();
            }
            if (table != null) {
                table.loadInto(root, batch++);
            }
            return table != null;
        } catch (Throwable failure) {
            close();
            throw failure;
        }
    }

    private void advance() throws IOException {
        dropTable();
        table = source.next();
        batch = 0;
        ended = table == null;
        if (table != null) {
            table.dictionaries().forEach((id, values) -> {
                Dictionary target = used.get(id);
                if (target != null) {
                    values.chunks().get(0).loadInto(target.getVector());
                }
            });
        }
    }

    private void dropTable() {
        if (table != null) {
            table.close();
            table = null;
        }
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() {
        return root;
    }

    @Override
    public Map<Long, Dictionary> getDictionaryVectors() {
        return Collections.unmodifiableMap(used);
    }

    @Override
    public @Nullable Dictionary lookup(long id) {
        return used.get(id);
    }

    @Override
    public Set<Long> getDictionaryIds() {
        return getDictionaryVectors().keySet();
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected Schema readSchema() {
        return root.getSchema();
    }

    @Override
    protected void closeReadSource() {}

    @Override
    public void close(boolean closeReadSource) {
        close();
    }

    @Override
    public void close() {
        root.close();
        used.values().forEach(dictionary -> dictionary.getVector().close());
        dropTable();
        source.close();
    }
}
