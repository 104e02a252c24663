package dev.mullion.io.stream;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.RowOrigins;
import dev.mullion.engine.spill.BatchRun;
import dev.mullion.model.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Sorts an input by the order of a stream's windows, through files if need be. The sorted rows have two more columns:
 * their numbers in the input, and their times.
 */
final class TimeSort {
    private static final Field NUMBER = Field.nullable("row", new ArrowType.Int(Long.SIZE, true));

    private final List<Field> input;
    private final Plan plan;
    private final boolean keepsTiesTogether;

    /** For a plan whose windows are {@linkplain StreamPlan#isAllByTime all by time}. */
    TimeSort(StreamPlan stream, Schema schema) {
        input = schema.getFields();
        int width = input.size();
        IntUnaryOperator moved = slot -> slot < width ? slot : slot + 1;
        WindowOrder.Key time = Objects.requireNonNull(stream.time());
        List<List<WindowOrder.Key>> orders = stream.steps().stream()
                .flatMap(step -> step.windows().stream())
                .map(stage -> stage.window().order())
                .distinct()
                .toList();
        keepsTiesTogether = orders.size() > 1;
        Stage sort = new Stage.Sort(new WindowOrder(List.of(), keepsTiesTogether ? List.of(time) : orders.get(0)));
        List<Stage> stages = Stream.concat(
                        stream.steps().stream()
                                .takeWhile(step -> step.windows().isEmpty())
                                .flatMap(step -> step.stages().stream()),
                        Stream.of(sort))
                .map(stage -> stage.onSlots(moved))
                .toList();
        List<Field> slots = new ArrayList<>(stream.plan().slots());
        slots.add(width, NUMBER);
        List<Integer> results = IntStream.concat(
                        IntStream.rangeClosed(0, width), IntStream.of(moved.applyAsInt(time.slot())))
                .boxed()
                .toList();
        plan = new Plan(
                slots,
                stages,
                results,
                new Schema(results.stream().map(slots::get).toList()),
                List.of());
    }

    /** Whether the windows order rows of one time in different ways, so that those must be pushed at once. */
    boolean keepsTiesTogether() {
        return keepsTiesTogether;
    }

    /** The queue is emptied when the first batch is loaded. */
    ArrowReader of(RowQueue rows, int batchRows, RowOrigins origins, BufferAllocator allocator, Options options) {
        Schema numbered = new Schema(plan.slots().subList(0, input.size() + 1));
        TableReader source = new TableReader(allocator, numbered, Table.NO_DICTIONARIES, new TableReader.Source() {
            private long next;

            @Override
            public @Nullable Table next() throws IOException {
                if (rows.rows() == 0 && !rows.readMore()) {
                    return null;
                }
                try (VectorSchemaRoot batch = rows.take((int) Math.min(rows.rows(), batchRows));
                        BigIntVector numbers = new BigIntVector(NUMBER, allocator)) {
                    for (int row = 0; row < batch.getRowCount(); row++) {
                        numbers.setSafe(row, next++);
                    }
                    numbers.setValueCount(batch.getRowCount());
                    List<FieldVector> vectors = new ArrayList<>(batch.getFieldVectors());
                    vectors.add(numbers);
                    return Table.of(
                            new VectorSchemaRoot(numbered, vectors, batch.getRowCount()), Table.NO_DICTIONARIES);
                }
            }

            @Override
            public void close() {}
        });
        BatchRun run = BatchRun.of(plan, source, allocator, options);
        return new TableReader(allocator, plan.schema(), Table.NO_DICTIONARIES, new TableReader.Source() {
            @Override
            public @Nullable Table next() throws IOException {
                return run.next(failure -> failure.toDataException(origins));
            }

            @Override
            public void close() {
                try (source) {
                    run.close();
                }
            }
        });
    }
}
