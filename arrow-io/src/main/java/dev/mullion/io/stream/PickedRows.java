package dev.mullion.io.stream;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Take;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Copies rows of several roots of one schema, without dictionaries, into a root of the caller's. */
public final class PickedRows {
    private PickedRows() {}

    /** The rows of two roots by their numbers, which rise in each. */
    public static VectorSchemaRoot merged(
            VectorSchemaRoot first,
            long[] firstIds,
            VectorSchemaRoot second,
            long[] secondIds,
            BufferAllocator allocator) {
        long[] picks = new long[first.getRowCount() + second.getRowCount()];
        int a = 0;
        int b = 0;
        for (int row = 0; row < picks.length; row++) {
            boolean isFirst = b == second.getRowCount() || (a < first.getRowCount() && firstIds[a] < secondIds[b]);
            picks[row] = isFirst ? Take.pick(0, a++) : Take.pick(1, b++);
        }
        return of(List.of(first, second), picks, allocator);
    }

    /** @param picks as {@link Take#pick} makes them */
    static VectorSchemaRoot of(List<VectorSchemaRoot> roots, long[] picks, BufferAllocator allocator) {
        Schema schema = roots.get(0).getSchema();
        List<List<Chunk>> sources = roots.stream().map(Table::chunksOf).toList();
        VectorSchemaRoot root = Table.emptyRoot(schema, allocator);
        try (Context context = Context.open(allocator, Options.defaults().withThreads(1));
                Assembly assembly = new Assembly(context)) {
            Block block = assembly.longs(picks.length);
            for (int row = 0; row < picks.length; row++) {
                block.setLong(row, picks[row]);
            }
            for (int i = 0; i < schema.getFields().size(); i++) {
                int column = i;
                List<Chunk> chunks =
                        sources.stream().map(all -> all.get(column)).toList();
                new Take(assembly)
                        .chunk(schema.getFields().get(i), chunks, block, picks.length)
                        .loadInto(root.getVector(i));
            }
            root.setRowCount(picks.length);
            return root;
        } catch (RuntimeException | Error failure) {
            root.close();
            throw failure;
        }
    }
}
