package dev.mullion.engine.column.take;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.stream.Intake;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;

/** Takes the same rows from several columns that share their batches. The results are the caller's to close. */
public final class Gather {
    private Gather() {}

    /** The listed rows, cut into these batches. */
    public static List<Column> rows(List<Column> sources, int[] rows, Batches batches, Context context) {
        return gather(sources, row -> rows[row], false, batches, context);
    }

    /** Consecutive rows, cut into these batches. A batch that the sources have as it is shares their memory. */
    public static List<Column> range(List<Column> sources, int first, Batches batches, Context context) {
        return gather(sources, row -> first + row, true, batches, context);
    }

    private static List<Column> gather(
            List<Column> sources, IntUnaryOperator sourceRow, boolean consecutive, Batches batches, Context context) {
        if (sources.isEmpty()) {
            return List.of();
        }
        Batches own = sources.get(0).batches();
        try (Assembly assembly = new Assembly(context)) {
            Take take = new Take(assembly);
            List<List<Chunk>> taken = new ArrayList<>();
            for (int batch = 0; batch < batches.count(); batch++) {
                int start = batches.start(batch);
                int size = batches.size(batch);
                int same = consecutive && size > 0 ? own.indexOf(sourceRow.applyAsInt(start)) : -1;
                if (same >= 0 && own.start(same) == sourceRow.applyAsInt(start) && own.size(same) == size) {
                    taken.add(sources.stream()
                            .map(source -> source.chunks().get(same))
                            .toList());
                } else {
                    taken.add(copy(sources, row -> sourceRow.applyAsInt(start + row), size, take, assembly));
                }
            }
            return IntStream.range(0, sources.size())
                    .mapToObj(i -> new Column(
                            sources.get(i).field(),
                            taken.stream().map(batch -> batch.get(i)).toList(),
                            batches,
                            sources.get(i).dictionary()))
                    .toList();
        }
    }

    private static List<Chunk> copy(
            List<Column> sources, IntUnaryOperator sourceRow, int rows, Take take, Assembly assembly) {
        Batches own = sources.get(0).batches();
        try (Block picks = assembly.longs(rows)) {
            assembly.forRanges(rows, (from, to, scratch) -> {
                for (int i = from; i < to; i++) {
                    picks.setLong(i, Take.pick(own, sourceRow.applyAsInt(i)));
                }
            });
            return sources.stream()
                    .map(source -> take.chunk(source.field(), source.chunks(), picks, rows))
                    .toList();
        }
    }

    /** Batches of these fields, end to end as one. */
    public static Intake.Batch concatenation(List<Field> fields, List<Intake.Batch> batches, Context context) {
        int rows = batches.stream().mapToInt(Intake.Batch::rows).sum();
        try (Assembly assembly = new Assembly(context)) {
            Block picks = assembly.longs(rows);
            for (int batch = 0, at = 0; batch < batches.size(); batch++) {
                for (int row = 0; row < batches.get(batch).rows(); row++) {
                    picks.setLong(at++, Take.pick(batch, row));
                }
            }
            Take take = new Take(assembly);
            List<Chunk> chunks = IntStream.range(0, fields.size())
                    .mapToObj(i -> take.chunk(
                            fields.get(i),
                            batches.stream().map(batch -> batch.chunks().get(i)).toList(),
                            picks,
                            rows))
                    .toList();
            return new Intake.Batch(rows, chunks).retain();
        }
    }

    /** An int64 column that counts from {@code first} by {@code step}. */
    public static Column sequence(long first, long step, Batches batches, Context context) {
        try (ColumnWriter writer = new ColumnWriter(ValueType.INT64, batches, context)) {
            context.workers().forRanges(batches.rows(), context.sizes().tile(), (from, to, scratch) -> {
                Lane lane = Lane.borrow(scratch, to - from);
                long[] values = lane.values();
                for (int row = from; row < to; row++) {
                    values[row - from] = first + step * row;
                }
                Arrays.fill(lane.valid(), 0, to - from, (byte) 1);
                writer.write(from, to - from, lane, 0);
            });
            return writer.finish();
        }
    }

    /**
     * Some columns of a batch, copied if they would otherwise keep much more memory than their own from being freed.
     */
    public static Intake.Batch columns(Intake.Batch batch, List<Integer> columns, Context context) {
        Intake.Batch kept = new Intake.Batch(
                batch.rows(), columns.stream().map(batch.chunks()::get).toList());
        boolean pinsOthers = columns.size() < batch.chunks().size()
                && kept.footprint() > 2 * kept.size()
                && kept.footprint() == batch.footprint();
        try (Assembly assembly = new Assembly(context)) {
            List<Chunk> chunks = pinsOthers
                    ? kept.chunks().stream().map(chunk -> chunk.copy(assembly)).toList()
                    : kept.chunks();
            return new Intake.Batch(
                    batch.rows(), chunks.stream().map(Chunk::retain).toList());
        }
    }
}
