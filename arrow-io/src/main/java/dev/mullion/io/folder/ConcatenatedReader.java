package dev.mullion.io.folder;

import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Take;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The batches of one file after another, in the columns of their {@link CommonSchema}. One file is open at a time. */
public final class ConcatenatedReader extends ArrowReader {
    private final CommonSchema common;
    private final List<Integer> columns;
    private final PrimitiveIterator.OfInt remaining;
    private final Opener opener;
    private final VectorSchemaRoot root;
    private final VectorSchemaRoot partitionValues;
    private final Map<Long, Dictionary> ownDictionaries = new HashMap<>();
    private final Context context;
    private @Nullable ArrowReader current;
    private List<Integer> positions = List.of();
    private int file;
    private long rowsRead;
    private long bytesOfEarlierFiles;

    /** Opens some columns of a file, whose first row will have this number in the whole table. */
    @FunctionalInterface
    public interface Opener {
        ArrowReader open(int file, Set<Integer> columns, long firstRow) throws IOException;
    }

    /** @param columns positions in the common schema, in ascending order */
    public ConcatenatedReader(
            CommonSchema common,
            PartitionColumns partitions,
            List<Integer> columns,
            PrimitiveIterator.OfInt files,
            Opener opener,
            BufferAllocator allocator) {
        super(allocator);
        this.common = common;
        this.columns = columns;
        this.opener = opener;
        remaining = files;
        partitionValues = partitions.values(1, allocator);
        List<Field> fields =
                columns.stream().map(common.schema().getFields()::get).toList();
        root = VectorSchemaRoot.create(new Schema(fields, common.schema().getCustomMetadata()), allocator);
        fields.forEach(this::addDictionaries);
        context = Context.open(allocator, Options.defaults().withThreads(1));
    }

    private void addDictionaries(Field field) {
        DictionaryEncoding encoding = field.getDictionary();
        if (encoding != null) {
            Field values = common.dictionary(encoding.getId());
            ownDictionaries.put(encoding.getId(), new Dictionary(values.createVector(allocator), encoding));
            addDictionaries(values);
        }
        field.getChildren().forEach(this::addDictionaries);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        root.clear();
        while (current == null || !current.loadNextBatch()) {
            closeReadSource();
            if (!remaining.hasNext()) {
                return false;
            }
            file = remaining.nextInt();
            positions = columns.stream()
                    .map(column -> common.positionIn(file, column))
                    .filter(position -> position >= 0)
                    .sorted()
                    .toList();
            current = opener.open(file, Set.copyOf(positions), rowsRead);
        }
        VectorSchemaRoot batch = current.getVectorSchemaRoot();
        for (int i = 0; i < columns.size(); i++) {
            int index = Collections.binarySearch(positions, common.positionIn(file, columns.get(i)));
            Field field = root.getSchema().getFields().get(i);
            if (index < 0) {
                fill(field, batch.getRowCount(), root.getVector(i));
            } else {
                Chunk.of(batch.getVector(index)).loadInto(root.getVector(i));
                shareDictionaries(batch.getSchema().getFields().get(index), current, field);
            }
        }
        root.setRowCount(batch.getRowCount());
        rowsRead += batch.getRowCount();
        batch.clear();
        return true;
    }

    /** Repeats the value that the file's folder gives, or else null. */
    private void fill(Field field, int rows, FieldVector into) {
        FieldVector values = partitionValues.getVector(field.getName());
        try (Assembly assembly = new Assembly(context)) {
            Block picks = assembly.longs(rows);
            long pick = values == null ? -1 : Take.pick(0, file);
            for (int row = 0; row < rows; row++) {
                picks.setLong(row, pick);
            }
            new Take(assembly)
                    .chunk(field, values == null ? List.of() : List.of(Chunk.of(values)), picks, rows)
                    .loadInto(into);
        }
    }

    private void shareDictionaries(Field theirs, ArrowReader reader, Field ours) {
        if (ours.getDictionary() != null) {
            FieldVector entries = reader.lookup(theirs.getDictionary().getId()).getVector();
            long id = ours.getDictionary().getId();
            Chunk.of(entries)
                    .loadInto(Objects.requireNonNull(ownDictionaries.get(id)).getVector());
            shareDictionaries(entries.getField(), reader, common.dictionary(id));
        }
        for (int i = 0; i < ours.getChildren().size(); i++) {
            shareDictionaries(
                    theirs.getChildren().get(i), reader, ours.getChildren().get(i));
        }
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() {
        return root;
    }

    @Override
    public Map<Long, Dictionary> getDictionaryVectors() {
        return Collections.unmodifiableMap(ownDictionaries);
    }

    @Override
    public @Nullable Dictionary lookup(long id) {
        return ownDictionaries.get(id);
    }

    @Override
    public Set<Long> getDictionaryIds() {
        return getDictionaryVectors().keySet();
    }

    @Override
    public long bytesRead() {
        return bytesOfEarlierFiles + (current == null ? 0 : current.bytesRead());
    }

    @Override
    protected Schema readSchema() {
        return root.getSchema();
    }

    @Override
    protected void closeReadSource() throws IOException {
        bytesOfEarlierFiles = bytesRead();
        ArrowReader open = current;
        current = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close(boolean closeReadSource) throws IOException {
        root.close();
        partitionValues.close();
        ownDictionaries.values().forEach(dictionary -> dictionary.getVector().close());
        context.close();
        closeReadSource();
    }
}
