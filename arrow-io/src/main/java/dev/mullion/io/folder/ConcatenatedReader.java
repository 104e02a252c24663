package dev.mullion.io.folder;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Expansion;
import dev.mullion.engine.column.take.Take;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.Set;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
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
        try (Assembly assembly = new Assembly(context)) {
            for (int i = 0; i < columns.size(); i++) {
                chunkOf(i, batch, assembly).loadInto(root.getVector(i));
            }
        }
        root.setRowCount(batch.getRowCount());
        rowsRead += batch.getRowCount();
        batch.clear();
        return true;
    }

    private Chunk chunkOf(int column, VectorSchemaRoot batch, Assembly assembly) {
        int index = Collections.binarySearch(positions, common.positionIn(file, columns.get(column)));
        Field ours = root.getSchema().getFields().get(column);
        FieldVector byFile = partitionValues.getVector(ours.getName());
        try {
            if (index >= 0) {
                Field theirs = batch.getSchema().getFields().get(index);
                return widened(Chunk.of(batch.getVector(index)), theirs, ours, assembly);
            }
            return byFile == null
                    ? repeated(ours, null, batch.getRowCount(), assembly)
                    : widened(
                            repeated(byFile.getField(), byFile, batch.getRowCount(), assembly),
                            byFile.getField(),
                            ours,
                            assembly);
        } catch (ArithmeticException e) {
            throw common.misfit(file, columns.get(column));
        }
    }

    /** Repeats the value that the file's folder gives, or else null. */
    private Chunk repeated(Field field, @Nullable FieldVector byFile, int rows, Assembly assembly) {
        Block picks = assembly.longs(rows);
        long pick = byFile == null ? -1 : Take.pick(0, file);
        for (int row = 0; row < rows; row++) {
            picks.setLong(row, pick);
        }
        return new Take(assembly).chunk(field, byFile == null ? List.of() : List.of(Chunk.of(byFile)), picks, rows);
    }

    /** A file's chunk in the {@link CommonType}. On the way, its dictionaries become this reader's. */
    private Chunk widened(Chunk chunk, Field theirs, Field ours, Assembly assembly) {
        if (theirs.getDictionary() != null) {
            FieldVector entries = Objects.requireNonNull(current)
                    .lookup(theirs.getDictionary().getId())
                    .getVector();
            if (ours.getDictionary() == null) {
                return widened(decoded(chunk, theirs, entries, assembly), entries.getField(), ours, assembly);
            }
            long id = ours.getDictionary().getId();
            widened(Chunk.of(entries), entries.getField(), common.dictionary(id), assembly)
                    .loadInto(Objects.requireNonNull(ownDictionaries.get(id)).getVector());
        }
        List<ArrowBuf> buffers = new ArrayList<>(chunk.buffers());
        // Decimals differ only in how many digits they promise.
        if (!theirs.getType().equals(ours.getType()) && !(theirs.getType() instanceof ArrowType.Decimal)) {
            if (theirs.getType() instanceof ArrowType.Null || chunk.rows() == 0) {
                return repeated(ours, null, chunk.rows(), assembly);
            } else if (ours.getChildren().isEmpty()) {
                return moved(Widening.of(chunk, theirs.getType(), ours.getType(), context), assembly);
            }
            buffers.set(1, largeOffsets(chunk, assembly));
        }
        List<Chunk> children = new ArrayList<>();
        for (int i = 0; i < ours.getChildren().size(); i++) {
            int own = CommonType.counterpart(ours, i, theirs);
            Field child = ours.getChildren().get(i);
            children.add(
                    own < 0
                            ? repeated(child, null, chunk.rows(), assembly)
                            : widened(
                                    chunk.children().get(own),
                                    theirs.getChildren().get(own),
                                    child,
                                    assembly));
        }
        return new Chunk(chunk.rows(), chunk.nulls(), buffers, children);
    }

    private Chunk decoded(Chunk indices, Field field, FieldVector entries, Assembly assembly) {
        try (Column dictionary = Column.of(entries.getField(), Chunk.of(entries), null);
                Column encoded = Column.of(field, indices, dictionary)) {
            return moved(Expansion.ofDictionary(encoded, context), assembly);
        }
    }

    /** Closes a column of one batch, whose values live on in the assembly. */
    private static Chunk moved(Column column, Assembly assembly) {
        try (column) {
            return column.chunks().get(0).copy(assembly);
        }
    }

    private static ArrowBuf largeOffsets(Chunk list, Assembly assembly) {
        Block offsets = assembly.longs(list.rows() + 1L);
        for (long i = 0; i <= list.rows(); i++) {
            offsets.setLong(i, list.buffers().get(1).getInt(i * Integer.BYTES));
        }
        return offsets.whole();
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
