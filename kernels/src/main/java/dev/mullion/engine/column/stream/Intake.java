package dev.mullion.engine.column.stream;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.dictionary.UnifiedDictionary;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Workers;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Takes batches from a reader so that they can be kept: all of them then use one dictionary for each id. */
public final class Intake implements AutoCloseable {
    private final ArrowReader reader;
    private final Context context;
    private final Schema schema;
    private final Map<Long, Column> known;
    private final Map<Long, UnifiedDictionary> dictionaries = new HashMap<>();
    private long rowsRead;

    /** A batch whose chunks are retained until it is closed. */
    public record Batch(int rows, List<Chunk> chunks) implements AutoCloseable {
        /** Adds an owner, who must close this too. */
        public Batch retain() {
            chunks.forEach(Chunk::retain);
            return this;
        }

        public long size() {
            return chunks.stream().mapToLong(Chunk::size).sum();
        }

        /** The memory that the chunks keep from being freed: all of each allocation that they lie in. */
        public long footprint() {
            Set<ReferenceManager> allocations = Collections.newSetFromMap(new IdentityHashMap<>());
            chunks.forEach(chunk -> chunk.forEachBuffer(buffer -> allocations.add(buffer.getReferenceManager())));
            return allocations.stream().mapToLong(ReferenceManager::getSize).sum();
        }

        @Override
        public void close() {
            chunks.forEach(Chunk::release);
        }
    }

    /** @param known the dictionaries of an earlier reading of the same input, if any, which saves copying them again */
    public Intake(ArrowReader reader, Map<Long, Column> known, Context context) throws IOException {
        this.known = known;
        this.reader = reader;
        this.context = context;
        schema = reader.getVectorSchemaRoot().getSchema();
    }

    /** The next batch, or null after the last. */
    public @Nullable Batch next() throws IOException {
        Workers.checkInterrupt();
        if (!reader.loadNextBatch()) {
            return null;
        }
        VectorSchemaRoot root = reader.getVectorSchemaRoot();
        try (Assembly assembly = new Assembly(context)) {
            List<Chunk> chunks = unify(schema.getFields(), Table.chunksOf(root), assembly);
            Batch batch = new Batch(
                    root.getRowCount(), chunks.stream().map(Chunk::retain).toList());
            rowsRead += batch.rows();
            // A reader that refills its vectors in place would overwrite what is kept.
            root.clear();
            return batch;
        } catch (RowFailure e) {
            throw e.renumbered(row -> rowsRead + row);
        }
    }

    private List<Chunk> unify(List<Field> fields, List<Chunk> chunks, Assembly assembly) {
        return IntStream.range(0, chunks.size())
                .mapToObj(i -> unify(fields.get(i), chunks.get(i), assembly))
                .toList();
    }

    private Chunk unify(Field field, Chunk chunk, Assembly assembly) {
        Dictionary current = field.getDictionary() == null
                ? null
                : reader.lookup(field.getDictionary().getId());
        if (current == null) {
            return new Chunk(
                    chunk.rows(),
                    chunk.nulls(),
                    chunk.buffers(),
                    unify(field.getChildren(), chunk.children(), assembly));
        }
        Field values = current.getVector().getField();
        Chunk entries = Chunk.uncounted(current.getVector());
        Chunk version = new Chunk(
                entries.rows(),
                entries.nulls(),
                entries.buffers(),
                unify(values.getChildren(), entries.children(), assembly));
        long id = field.getDictionary().getId();
        UnifiedDictionary unified = dictionaries.get(id);
        if (unified == null) {
            unified = new UnifiedDictionary(values, version, known.get(id), context);
            dictionaries.put(id, unified);
        } else {
            unified.adopt(version, field, chunk);
        }
        return unified.translate(field, chunk, assembly);
    }

    /** The dictionaries of all batches so far, which are the caller's to close. */
    public Map<Long, Column> dictionaries() {
        Map<Long, Column> all = new HashMap<>();
        dictionaries.forEach((id, dictionary) -> all.put(id, dictionary.values()));
        all.values().forEach(Column::retain);
        return all;
    }

    @Override
    public void close() {
        dictionaries.values().forEach(UnifiedDictionary::close);
    }
}
