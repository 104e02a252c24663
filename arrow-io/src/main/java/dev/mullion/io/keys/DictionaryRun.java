package dev.mullion.io.keys;

import dev.mullion.WindowPlan;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.column.take.Expansion;
import dev.mullion.engine.plan.PlanAccess;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan on the indices of the repeated text that it reads, so that four bytes a row are held, compared and
 * spilled. The text is spelled out a batch at a time as the result leaves, which is the same as without this.
 */
public final class DictionaryRun implements TableReader.Source {
    /** Dictionaries cannot spill, so together they get one part in this many of the memory limit. */
    private static final int MEMORY_PARTS = 8;

    private final ArrowReader encoded;
    private final Schema schema;
    private final Context context;

    private DictionaryRun(ArrowReader encoded, Schema schema, Context context) {
        this.encoded = encoded;
        this.schema = schema;
        this.context = context;
    }

    /** As {@link WindowPlan#apply(TableSource, BufferAllocator, Options)}, for a source that serves this run alone. */
    public static ArrowReader apply(WindowPlan plan, TableSource source, BufferAllocator allocator, Options options)
            throws IOException {
        if (source instanceof DictionarySource files) {
            long limit = Math.min(options.memoryLimit().orElse(Long.MAX_VALUE), allocator.getHeadroom());
            Set<String> columns = choose(plan, files, limit / MEMORY_PARTS);
            Schema schema = columns.isEmpty() ? null : encode(plan, files, columns);
            if (schema != null) {
                ArrowReader encoded = plan.apply(source, allocator, options);
                DictionaryRun run = new DictionaryRun(encoded, schema, Context.open(allocator, options.withThreads(1)));
                return new TableReader(allocator, schema, encoded, run);
            }
        }
        return plan.apply(source, allocator, options);
    }

    private static Set<String> choose(WindowPlan plan, DictionarySource files, long room) throws IOException {
        Schema input = files.schema();
        Set<String> chosen = new HashSet<>();
        for (int column :
                PlanAccess.columnUse(plan, input).read().stream().sorted().toList()) {
            String name = input.getFields().get(column).getName();
            OptionalLong bytes = files.dictionaryBytes(name);
            if (bytes.isPresent() && bytes.getAsLong() <= room) {
                chosen.add(name);
                room -= bytes.getAsLong();
            }
        }
        return chosen;
    }

    /** Returns the result's schema. If the dictionaries would show in it, they are not kept, and this returns null. */
    private static @Nullable Schema encode(WindowPlan plan, DictionarySource files, Set<String> columns)
            throws IOException {
        Schema plain = outputOf(plan, files);
        files.keepDictionaries(columns);
        List<Field> fields = new ArrayList<>(outputOf(plan, files).getFields());
        for (int i = 0; i < fields.size(); i++) {
            Field wanted = plain.getFields().get(i);
            if (fields.get(i).getDictionary() != null && wanted.getType() instanceof ArrowType.Utf8) {
                fields.set(i, wanted);
            } else if (!areAlike(fields.get(i), wanted)) {
                files.keepDictionaries(Set.of());
                return null;
            }
        }
        return new Schema(fields, plain.getCustomMetadata());
    }

    private static Schema outputOf(WindowPlan plan, TableSource source) throws IOException {
        try (ArrowReader table = source.open()) {
            return plan.outputSchema(table.getVectorSchemaRoot().getSchema(), table);
        }
    }

    /** The ids of dictionaries may differ. */
    private static boolean areAlike(Field a, Field b) {
        return a.getType().equals(b.getType())
                && (a.getDictionary() == null) == (b.getDictionary() == null)
                && a.getChildren().size() == b.getChildren().size()
                && IntStream.range(0, a.getChildren().size())
                        .allMatch(i ->
                                areAlike(a.getChildren().get(i), b.getChildren().get(i)));
    }

    @Override
    public @Nullable Table next() throws IOException {
        if (!encoded.loadNextBatch()) {
            return null;
        }
        List<Column> columns = new ArrayList<>();
        try (Table batch = Table.of(encoded.getVectorSchemaRoot(), encoded)) {
            for (Column column : batch.columns()) {
                boolean isPlain = schema.getFields().get(columns.size()).getDictionary() == null;
                columns.add(
                        isPlain && column.dictionary() != null
                                ? context.explainingExhaustion(() -> Expansion.ofDictionary(column, context))
                                : column.retain());
            }
            return batch.with(schema, columns, batch.batches());
        } finally {
            columns.forEach(Column::close);
        }
    }

    @Override
    public void close() {
        try (context) {
            encoded.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
