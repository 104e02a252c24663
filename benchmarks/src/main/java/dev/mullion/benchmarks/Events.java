package dev.mullion.benchmarks;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A reusable batch of events with an int64 key {@code k}, a timestamp {@code t} and a float64 {@code x}. */
final class Events implements AutoCloseable {
    static final Schema SCHEMA = new Schema(List.of(
            Field.nullable("k", new ArrowType.Int(64, true)),
            Field.nullable("t", new ArrowType.Timestamp(TimeUnit.MICROSECOND, null)),
            Field.nullable("x", new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE))));

    static final long MICROS_PER_HOUR = 3_600_000_000L;

    private final VectorSchemaRoot root;
    private final SplittableRandom random = new SplittableRandom(7);
    private long time = 1_700_000_000_000_000L;

    Events(BufferAllocator allocator) {
        root = VectorSchemaRoot.create(SCHEMA, allocator);
    }

    /** The next rows, so many microseconds apart, each with the key of its time. It overwrites the last. */
    VectorSchemaRoot next(int rows, long step, LongUnaryOperator keyAt) {
        for (int row = 0; row < rows; row++) {
            time += step;
            ((BigIntVector) root.getVector(0)).setSafe(row, keyAt.applyAsLong(time));
            ((TimeStampVector) root.getVector(1)).setSafe(row, time);
            ((Float8Vector) root.getVector(2)).setSafe(row, 100 + 20 * random.nextGaussian());
        }
        if (root.getRowCount() != rows) {
            root.setRowCount(rows);
        }
        return root;
    }

    @Override
    public void close() {
        root.close();
    }
}
