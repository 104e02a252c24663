package dev.mullion.benchmarks;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.WindowStream;
import dev.mullion.model.Options;
import java.io.IOException;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** The first case pushed in batches beside one {@code apply}, and the calls of a live service on single rows. */
@Warmup(iterations = 3)
@SuppressWarnings("NullAway.Init")
public class StreamBenchmark extends SingleCalls {
    private static final int CALLS = 20_000;
    private static final int APPLIES = 200;
    private static final int BATCH_ROWS = 8192;
    private static final long WEEK = 168 * Events.MICROS_PER_HOUR;
    private static final Options ONE_THREAD = Options.defaults().withThreads(1);

    /** Sums, means and extremes over an hour, a day and a week. */
    private static final WindowPlan VELOCITY = Mullion.sql(Stream.of("sum", "avg", "max")
            .flatMap(function -> Stream.of(1, 24, 168)
                    .map(hours -> "%s(x) OVER (PARTITION BY k ORDER BY t RANGE INTERVAL %d HOUR PRECEDING) AS %1$s%2$d"
                            .formatted(function, hours)))
            .collect(Collectors.joining(", ")));

    private @Nullable Service service;

    private static final class Shared {
        static final BufferAllocator ALLOCATOR = Fixture.SHARED.allocator();
        static final VectorSchemaRoot HISTORY = new Events(ALLOCATOR).next(5000, WEEK / 5000, time -> 0);
        static final List<ArrowRecordBatch> BATCHES =
                Inputs.split(Fixture.SHARED.first().table(), BATCH_ROWS);
    }

    /** A stream whose keys take turns, and each have so many rows in a week. */
    private static final class Service {
        private final Events events = new Events(Shared.ALLOCATOR);
        private final WindowStream stream = VELOCITY.stream(Events.SCHEMA, Shared.ALLOCATOR, ONE_THREAD);
        private final long step;
        private final LongUnaryOperator keyAt;

        Service(int keys, int rowsEach) {
            step = WEEK / keys / rowsEach;
            keyAt = time -> time / step * 7919 % keys;
            for (int left = 2 * keys * rowsEach; left > 0; left -= BATCH_ROWS) {
                stream.push(events.next(Math.min(left, BATCH_ROWS), step, keyAt))
                        .close();
            }
        }

        void push() {
            for (int call = 0; call < CALLS; call++) {
                stream.push(events.next(1, step, keyAt)).close();
            }
        }

        /** A few pushes in between spread the peeks over the states that a key goes through. */
        void peek() {
            for (int call = 0; call < CALLS; call += 100) {
                VectorSchemaRoot row = events.next(1, step, keyAt);
                for (int again = 1; again < 100; again++) {
                    stream.peek(row).close();
                }
                stream.push(row).close();
            }
        }
    }

    /** No case is timed on code that the JIT compiler has specialised for it alone. */
    @Setup
    public void warmUp() {
        new Service(1, 500).push();
        new Service(100, 5).peek();
    }

    /** It is filled by the first call, which is not timed, and is not in the heap of any other benchmark. */
    private Service service(int keys, int rowsEach) {
        service = service == null ? new Service(keys, rowsEach) : service;
        return service;
    }

    @Benchmark
    public void wholeTable() {
        Workload workload = Fixture.SHARED.first();
        workload.spec()
                .plan()
                .apply(workload.table(), Shared.ALLOCATOR, ONE_THREAD)
                .close();
    }

    @Benchmark
    public void inBatches() throws IOException {
        Workload workload = Fixture.SHARED.first();
        Schema schema = workload.table().getSchema();
        try (ArrowReader input = Inputs.reader(schema, Shared.BATCHES, Shared.ALLOCATOR);
                WindowStream stream = workload.spec().plan().stream(schema, Shared.ALLOCATOR, ONE_THREAD)) {
            while (input.loadNextBatch()) {
                stream.push(input.getVectorSchemaRoot()).close();
            }
            stream.finish().close();
        }
    }

    @Benchmark
    @OperationsPerInvocation(APPLIES)
    public void applyToHistory() {
        for (int call = 0; call < APPLIES; call++) {
            VELOCITY.apply(Shared.HISTORY, Shared.ALLOCATOR, ONE_THREAD).close();
        }
    }

    @Benchmark
    @OperationsPerInvocation(CALLS)
    public void peekShortFrames() {
        service(1, 50).peek();
    }

    @Benchmark
    @OperationsPerInvocation(CALLS)
    public void peekLongFrames() {
        service(1, 5000).peek();
    }

    @Benchmark
    @OperationsPerInvocation(CALLS)
    public void pushShortFrames() {
        service(1, 50).push();
    }

    @Benchmark
    @OperationsPerInvocation(CALLS)
    public void pushLongFrames() {
        service(1, 5000).push();
    }

    @Benchmark
    @OperationsPerInvocation(CALLS)
    public void pushFewKeys() {
        service(1000, 1).push();
    }

    @Benchmark
    @OperationsPerInvocation(CALLS)
    public void pushManyKeys() {
        service(1_000_000, 1).push();
    }
}
