package dev.mullion.io.stream;

import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.runtime.RowOrigins;
import dev.mullion.model.Options;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an input into the pushes of a stream. Rows that may be in any order are one push if that fits in memory, and
 * otherwise are sorted by the stream's time first.
 */
public final class Pieces implements AutoCloseable {
    private static final int PIECE_ROWS = 1 << 15;

    /** About the heap that a push takes for each row, and for each call on it. */
    private static final long ROW_HEAP = 200;

    private static final long CALL_HEAP = 100;

    /** One batch must keep its text within 2 GiB. */
    private static final long MAX_PUSH_BYTES = 1L << 32;

    /** The input's rows, the sort's and the push's own each take memory for the values. */
    private static final long COPIES = 3;

    private final Schema schema;
    private final RowOrigins origins;
    private final BufferAllocator allocator;
    private final Options options;
    private final long room;
    private final long rowHeap;
    private final RowQueue input;
    private RowQueue queue;
    private @Nullable ArrowReader sorted;
    private boolean keepsTiesTogether;
    private boolean isOnePush;
    private long pushed;

    /** Takes some rows, which are only lent. */
    public interface Push {
        VectorSchemaRoot apply(VectorSchemaRoot rows, RowOrigins origins);
    }

    /** @param rows without dictionaries. It stays the caller's, and is never read ahead unless it is {@linkplain #arrange arranged} */
    public Pieces(ArrowReader rows, RowOrigins origins, StreamPlan plan, BufferAllocator allocator, Options options)
            throws IOException {
        this.schema = rows.getVectorSchemaRoot().getSchema();
        this.origins = origins;
        this.allocator = allocator;
        this.options = options;
        room = Math.min(
                MAX_PUSH_BYTES,
                Math.min(
                                options.memoryLimit().orElse(Long.MAX_VALUE),
                                Runtime.getRuntime().maxMemory())
                        / 2);
        rowHeap = ROW_HEAP
                + CALL_HEAP
                        * plan.plan().stages().stream()
                                .mapToLong(stage -> stage.calls().size())
                                .sum();
        input = new RowQueue(rows, allocator);
        queue = input;
    }

    /** Prepares for rows in any order, and returns false if they are too many and no one order suits all windows. */
    public boolean arrange(StreamPlan plan) throws IOException {
        while (input.rows() <= rowsIn(room)) {
            if (!input.readMore()) {
                isOnePush = true;
                return true;
            }
        }
        if (plan.isAllByTime()) {
            TimeSort sort = new TimeSort(plan, schema);
            keepsTiesTogether = sort.keepsTiesTogether();
            Options halved =
                    options.withMemoryLimit(Math.max(1, options.memoryLimit().orElse(Long.MAX_VALUE) / 2));
            sorted = sort.of(input, pieceRows(), origins, allocator, halved);
            queue = new RowQueue(sorted, allocator);
        }
        return plan.isAllByTime() || plan.time() == null;
    }

    private long rowsIn(long bytes) {
        return bytes / (rowHeap + COPIES * input.rowBytes());
    }

    private int pieceRows() {
        return (int) Math.max(1, Math.min(PIECE_ROWS, rowsIn(room / 2)));
    }

    public boolean isOnePush() {
        return isOnePush;
    }

    /** Waits for a row, or for the end. */
    public boolean hasNext() throws IOException {
        return queue.rows() > 0 || queue.readMore();
    }

    /** Returns what the push returns. */
    public VectorSchemaRoot pushNext(Push push) throws IOException {
        int width = schema.getFields().size();
        int count = (int) (isOnePush ? queue.rows() : Math.min(queue.rows(), pieceRows()));
        while (keepsTiesTogether && (count < queue.rows() || queue.readMore()) && queue.repeats(width + 1, count)) {
            count++;
        }
        long first = pushed;
        pushed += count;
        try (VectorSchemaRoot piece = queue.take(count)) {
            if (sorted == null) {
                return push.apply(piece, row -> origins.originOf(first + row));
            }
            BigIntVector numbers = (BigIntVector) piece.getVector(width);
            return push.apply(
                    new VectorSchemaRoot(schema, piece.getFieldVectors().subList(0, width), count),
                    row -> origins.originOf(numbers.get((int) row)));
        }
    }

    @Override
    public void close() throws IOException {
        queue.close();
        input.close();
        if (sorted != null) {
            sorted.close();
        }
    }
}
