package dev.mullion.engine.column.take;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.Runs;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Field;

/** Gives each row of an encoded column a value of its own. The results are the caller's to close. */
public final class Expansion {
    private Expansion() {}

    /** The values of a run-end encoded column. If they are indices, the result does not know their dictionary. */
    public static Column ofRuns(Column runs, Context context) {
        Field field = runs.field();
        Field values = field.getChildren().get(1);
        try (Assembly assembly = new Assembly(context)) {
            Block picks = assembly.longs(runs.batches().sizes().max().orElse(0));
            Take take = new Take(assembly);
            List<Chunk> expanded = new ArrayList<>();
            for (Chunk chunk : runs.chunks()) {
                assembly.forRanges(chunk.rows(), (from, to, scratch) -> pickRuns(field, chunk, from, to, picks));
                expanded.add(take.chunk(values, List.of(chunk.children().get(1)), picks, chunk.rows()));
            }
            Field named = new Field(field.getName(), values.getFieldType(), values.getChildren());
            return new Column(named, expanded, runs.batches(), null);
        }
    }

    private static void pickRuns(Field field, Chunk chunk, int from, int to, Block picks) {
        Runs.forEach(field, chunk, from, to, (run, first, end) -> {
            for (int row = first; row < end; row++) {
                picks.setLong(row, run);
            }
        });
    }

    /** The values of a dictionary column. */
    public static Column ofDictionary(Column indices, Context context) {
        return Reshape.take(
                Objects.requireNonNull(indices.dictionary()), indices::readIndices, indices.batches(), context);
    }
}
