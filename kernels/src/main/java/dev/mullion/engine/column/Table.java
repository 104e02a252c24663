package dev.mullion.engine.column;

import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Columns on the same batches, with the dictionaries that they use, by id. It owns a reference to each. */
public record Table(Schema schema, Batches batches, List<Column> columns, Map<Long, Column> dictionaries)
        implements AutoCloseable {
    public static final DictionaryProvider NO_DICTIONARIES = new DictionaryProvider.MapDictionaryProvider();

    /** Shares a root's memory. */
    public static Table of(VectorSchemaRoot root, DictionaryProvider provider) {
        List<Chunk> chunks = chunksOf(root);
        Map<Long, Column> dictionaries = new HashMap<>();
        collectDictionaries(root.getSchema().getFields(), provider, dictionaries);
        return of(root.getSchema(), Batches.of(root.getRowCount()), List.of(chunks), dictionaries);
    }

    private static void collectDictionaries(List<Field> fields, DictionaryProvider provider, Map<Long, Column> into) {
        for (Field field : fields) {
            DictionaryEncoding encoding = field.getDictionary();
            Dictionary found = encoding == null ? null : provider.lookup(encoding.getId());
            if (encoding == null || found == null) {
                collectDictionaries(field.getChildren(), provider, into);
            } else if (!into.containsKey(encoding.getId())) {
                Field values = found.getVector().getField();
                into.put(encoding.getId(), Column.of(values, Chunk.of(found.getVector()), null));
                collectDictionaries(values.getChildren(), provider, into);
            }
        }
    }

    /** A table that retains the chunks, given batch by batch, and takes over the dictionaries. */
    public static Table of(Schema schema, Batches batches, List<List<Chunk>> chunks, Map<Long, Column> dictionaries) {
        List<Column> columns = new ArrayList<>();
        for (Field field : schema.getFields()) {
            int index = columns.size();
            Column dictionary = field.getDictionary() == null
                    ? null
                    : dictionaries.get(field.getDictionary().getId());
            columns.add(new Column(
                    field, chunks.stream().map(batch -> batch.get(index)).toList(), batches, dictionary));
        }
        return new Table(schema, batches, columns, dictionaries);
    }

    public static List<Chunk> chunksOf(VectorSchemaRoot root) {
        for (FieldVector vector : root.getFieldVectors()) {
            if (vector.getValueCount() != root.getRowCount()) {
                throw new DataException("column \"" + vector.getName() + "\" has " + vector.getValueCount()
                        + " values in a batch of " + root.getRowCount() + " rows; call setRowCount after filling it");
            }
        }
        return root.getFieldVectors().stream().map(Chunk::of).toList();
    }

    /** Another table with these dictionaries. */
    public Table with(Schema other, List<Column> shared, Batches cut) {
        dictionaries.values().forEach(Column::retain);
        return new Table(other, cut, shared.stream().map(Column::retain).toList(), dictionaries);
    }

    /** Makes a root of this schema share one batch. */
    public void loadInto(VectorSchemaRoot root, int batch) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).chunks().get(batch).loadInto(root.getVector(i));
        }
        root.setRowCount(batches.size(batch));
    }

    /** A table of one batch as a root of the caller's. */
    public VectorSchemaRoot toRoot(BufferAllocator allocator) {
        VectorSchemaRoot root = emptyRoot(schema, allocator);
        try {
            loadInto(root, 0);
            return root;
        } catch (RuntimeException | Error failure) {
            root.close();
            throw failure;
        }
    }

    public static VectorSchemaRoot emptyRoot(Schema schema, BufferAllocator allocator) {
        return new VectorSchemaRoot(
                schema,
                schema.getFields().stream()
                        .map(field -> field.createVector(allocator))
                        .toList(),
                0);
    }

    @Override
    public void close() {
        columns.forEach(Column::close);
        dictionaries.values().forEach(Column::close);
    }
}
