package dev.mullion.spark;

import dev.mullion.engine.fragment.StreamTask;
import dev.mullion.model.DataException;
import dev.mullion.spark.extension.Seqs;
import dev.mullion.spark.task.FixedWidthColumn;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.NullsLast$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.streaming.GroupState;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarBatchRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

/** The keys of one task in one micro-batch. Each one's new rows are one push, so they may come in any order. */
final class KeyedStreams implements AutoCloseable {
    private static final int FIRST_CAPACITY = 16;
    private static final int ROWS_BETWEEN_CHECKS = 256;
    private static final long MICROS_PER_MILLI = 1000;

    private final StreamTask work;
    private final long memoryLimit;
    private final @Nullable Comparator<InternalRow> inputOrder;
    private final VectorSchemaRoot arrived;
    private final VectorSchemaRoot sorted;

    /** Spark reads one key's result to its end before it brings the next key. */
    private @Nullable VectorSchemaRoot result;

    KeyedStreams(Job job, BufferAllocator allocator) {
        BoundJob bound = job.bind();
        work = bound.streamTask(allocator);
        memoryLimit = job.options().memoryLimit();
        List<Integer> columns = bound.statefulFragment().orElseThrow().inputs();
        List<SortOrder> order = bound.inputOrder().stream()
                .map(column -> new SortOrder(
                        new BoundReference(
                                columns.indexOf(column),
                                job.input().apply(column).dataType(),
                                true),
                        Ascending$.MODULE$,
                        NullsLast$.MODULE$,
                        Seqs.of(List.of())))
                .toList();
        inputOrder = order.isEmpty() ? null : new InterpretedOrdering(Seqs.of(order));
        arrived = VectorSchemaRoot.create(work.inputSchema(), allocator);
        sorted = VectorSchemaRoot.create(work.inputSchema(), allocator);
    }

    /** The key's rows that become final, as {@code InternalRow}s that are valid until the next call. */
    Iterator<Object> resume(InternalRow key, Iterator<Object> rows, GroupState<Object> state) {
        close();
        OptionalLong watermark = work.watermarkedInput().isPresent()
                ? OptionalLong.of(state.getCurrentWatermarkMs() * MICROS_PER_MILLI)
                : OptionalLong.empty();
        StreamTask.Outcome outcome;
        try {
            VectorSchemaRoot input = inInputOrder(write(CollectionConverters.asJava(rows), arrived));
            outcome = work.resume(state.exists() ? (byte[]) state.get() : null, input, watermark);
        } catch (DataException failure) {
            String place =
                    "key " + key + failure.place().map(inKey -> ", " + inKey).orElse("");
            String reason = StreamTask.lateRow(failure)
                    .map(late ->
                            late + "; filter it out, or start a new checkpoint with a watermark or a longer lateness")
                    .orElse(failure.reason());
            throw new DataException(reason, place, failure.code().orElse(null));
        }
        VectorSchemaRoot done = outcome.rows();
        result = done;
        store(outcome, state);
        return CollectionConverters.asScala(new ColumnarBatch(columnsOf(done), done.getRowCount()).rowIterator())
                .map(row -> row);
    }

    private static ColumnVector[] columnsOf(VectorSchemaRoot root) {
        return root.getFieldVectors().stream().map(FixedWidthColumn::orGeneral).toArray(ColumnVector[]::new);
    }

    private VectorSchemaRoot inInputOrder(VectorSchemaRoot root) {
        if (inputOrder == null || root.getRowCount() < 2) {
            return root;
        }
        ColumnVector[] columns = columnsOf(root);
        Stream<InternalRow> rows = IntStream.range(0, root.getRowCount()).mapToObj(position -> {
            ColumnarBatchRow row = new ColumnarBatchRow(columns);
            row.rowId = position;
            return row;
        });
        return write(rows.sorted(inputOrder).iterator(), sorted);
    }

    private VectorSchemaRoot write(java.util.Iterator<?> rows, VectorSchemaRoot root) {
        root.getFieldVectors().forEach(vector -> vector.setInitialCapacity(FIRST_CAPACITY));
        ArrowWriter writer = ArrowWriter.create(root);
        for (int count = 1; rows.hasNext(); count++) {
            writer.write((InternalRow) rows.next());
            if (count % ROWS_BETWEEN_CHECKS == 0 && writer.sizeInBytes() > memoryLimit) {
                throw new DataException("its rows in one micro-batch take more than the memory limit of " + memoryLimit
                        + " bytes; raise the limit, or have the source give less for each trigger");
            }
        }
        writer.finish();
        return root;
    }

    private static void store(StreamTask.Outcome outcome, GroupState<Object> state) {
        byte[] bytes = outcome.state();
        if (bytes == null) {
            state.remove();
            return;
        }
        state.update(bytes);
        // Spark comes back once its watermark is past the timeout, which must be positive and not behind it.
        outcome.due()
                .ifPresent(due -> state.setTimeoutTimestamp(Math.max(
                        Math.floorDiv(Math.max(due, 1) - 1, MICROS_PER_MILLI),
                        Math.max(state.getCurrentWatermarkMs(), 1))));
    }

    /** Frees the rows of the last key. */
    @Override
    public void close() {
        if (result != null) {
            result.close();
            result = null;
        }
        arrived.clear();
        sorted.clear();
    }
}
