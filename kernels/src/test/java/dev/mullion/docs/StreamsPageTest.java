package dev.mullion.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.WindowStream;
import dev.mullion.model.Options;
import dev.mullion.model.StorableAggregate;
import dev.mullion.testing.SumOfSquares;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestStream;
import dev.mullion.testing.TestTable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The code of docs/streams.md. */
class StreamsPageTest {
    private static final TestTable PAYMENTS = Tables.of("card utf8", "a", "b", "a", "a")
            .with("paid date32", "2024-01-01", "2024-01-02", "2024-01-05", "2024-01-10")
            .with("amount int32", 10, 7, 25, 5);

    private final BufferAllocator allocator = new RootAllocator();
    private final WindowPlan plan = features();
    private final List<Object> stored = new ArrayList<>();
    private final List<Object> late = new ArrayList<>();
    private final List<Object> scored = new ArrayList<>();

    @AfterEach
    void close() {
        allocator.close();
    }

    private void store(VectorSchemaRoot rows) {
        stored.addAll(Tables.read(rows).values("week"));
    }

    private void score(VectorSchemaRoot rows) {
        scored.addAll(Tables.read(rows).values("week"));
        scored.addAll(Tables.read(rows).values("change"));
    }

    private static WindowPlan features() {
        // region plan
        WindowPlan plan = Mullion.sql("""
                sum(amount) OVER (w RANGE INTERVAL 7 DAYS PRECEDING) AS week,
                amount - lag(amount) OVER w AS change
                WINDOW w AS (PARTITION BY card ORDER BY paid)""");
        // endregion
        return plan;
    }

    private void backfill(ArrowReader history, Path state) throws IOException {
        // region backfill
        try (WindowStream stream = plan.stream(history.getVectorSchemaRoot().getSchema(), allocator);
                OutputStream out = Files.newOutputStream(state)) {
            while (history.loadNextBatch()) {
                try (VectorSchemaRoot done = stream.push(history.getVectorSchemaRoot())) {
                    store(done);
                }
            }
            try (VectorSchemaRoot done = stream.advance()) {
                store(done);
            }
            stream.checkpoint(out);
        }
        // endregion
    }

    private void lookUp(VectorSchemaRoot payment, Path state) throws IOException {
        // region lookup
        try (InputStream in = Files.newInputStream(state);
                WindowStream stream = plan.resume(in, allocator)) {
            try (VectorSchemaRoot features = stream.peek(payment)) {
                score(features);
            }
            try (VectorSchemaRoot done = stream.push(payment)) {
                store(done);
            }
        }
        // endregion
    }

    private void setAside(VectorSchemaRoot rows) {
        late.addAll(Tables.read(rows).values("amount"));
    }

    @Test
    void lateRows() {
        // region late
        Options options = Options.defaults().withLateness(Duration.ofDays(2)).withLateRows(late -> setAside(late));
        // endregion
        try (TestStream stream = new TestStream(plan, PAYMENTS, options)) {
            for (int row : List.of(1, 0, 3, 2)) {
                stored.addAll(stream.push(PAYMENTS.take(List.of(row))).values("week"));
            }
        }

        assertThat(stored).containsExactly(7L, 10L);
        assertThat(late).containsExactly(25L);
    }

    private static final class Squares extends SumOfSquares implements StorableAggregate<Double> {
        private static final long serialVersionUID = 1;

        // region storable
        @Override
        public void write(Double state, DataOutput output) throws IOException {
            output.writeDouble(state);
        }

        @Override
        public Double read(DataInput input) throws IOException {
            return input.readDouble();
        }
        // endregion
    }

    @Test
    void ownAggregate() {
        WindowPlan own =
                Mullion.sql("squares(amount) OVER (ORDER BY paid) AS r").withAggregate("squares", new Squares());
        try (TestStream stream = new TestStream(own, PAYMENTS, Options.defaults())) {
            stream.push(PAYMENTS);
            stream.restart();

            assertThat(stream.finish().values("r")).containsExactly(799.0);
        }
    }

    @Test
    void fromABackfillToALookup(@TempDir Path folder) throws IOException {
        Path state = folder.resolve("features.state");
        try (ArrowReader history = PAYMENTS.take(List.of(0, 1, 2)).reader(allocator, 2);
                ArrowReader today = PAYMENTS.take(List.of(3)).reader(allocator)) {
            backfill(history, state);
            today.loadNextBatch();
            lookUp(today.getVectorSchemaRoot(), state);
        }

        assertThat(stored).containsExactlyInAnyOrder(10L, 7L, 35L);
        assertThat(scored).containsExactly(30L, -20L);
    }
}
