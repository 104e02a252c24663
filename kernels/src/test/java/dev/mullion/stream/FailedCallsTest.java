package dev.mullion.stream;

import static dev.mullion.stream.Streams.open;
import static dev.mullion.stream.Streams.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.WindowStream;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestStream;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that throws changes nothing and leaks nothing, and the stream goes on. */
class FailedCallsTest {
    private static final String CALLS =
            "sum(x) OVER (w ROWS 2 PRECEDING) AS r, lag(g) OVER w AS s, max(x) OVER (ORDER BY t) AS m";

    private static AbstractThrowableAssert<?, ?> assertFails(TestStream stream, ThrowingCallable call) {
        byte[] before = stream.checkpoint();
        long bytes = stream.stream().stateBytes();
        AbstractThrowableAssert<?, ?> failure = assertThatThrownBy(call);
        assertThat(stream.checkpoint()).as("the state").isEqualTo(before);
        assertThat(stream.stream().stateBytes()).isEqualTo(bytes);
        return failure;
    }

    @Test
    void anOverflowNamesItsRowInThePush() {
        try (TestStream stream = open("SELECT sum(x) OVER (w ROWS 2 PRECEDING) AS r FROM t WHERE x <> 0")) {
            stream.push(rows("a", 1, Long.MAX_VALUE - 1, "b", 1, 5));
            assertFails(stream, () -> stream.push(rows("c", 2, 0, "b", 3, 1, "a", 2, 2)))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll("column \"r\", row 3:", "overflow");
            assertThat(stream.push(rows("b", 2, 1, "a", 2, 1)).values("r")).containsExactly(6L, Long.MAX_VALUE);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(x * x) OVER w",
                "median(x * x) OVER w",
                "lead(x * x) OVER w",
                "lead(x) OVER w + x * x",
                "length(lead(g) OVER w) + x * x",
                "sum(x * x + lead(x) OVER w) OVER w",
                "lead(x) OVER w + (x::text || g)::int",
                "CASE WHEN t > 0 THEN median(x * x) OVER w END",
                "sum(x) OVER (w RANGE (10 - x) PRECEDING)"
            })
    void aBadValueFailsThePushThatBringsItThoughItsRowWouldWait(String call) {
        for (Options options : List.of(Options.defaults(), Options.defaults().withLateness(10))) {
            try (TestStream stream = open(call + " AS r", options)) {
                assertFails(stream, () -> stream.push(rows("0", 1, 3, "1", 2, 1L << 40)))
                        .isInstanceOf(DataException.class)
                        .hasMessageContaining("column \"r\", row 2:");
                stream.push(rows("1", 2, 4));
                assertThat(stream.finish().values("x")).containsExactly(4L);
            }
        }
    }

    @Test
    void aValueThatIsNeverNeededFailsNothing() {
        try (TestStream stream = open("CASE WHEN lead(x) OVER w < 0 THEN x * x ELSE 0 END AS r")) {
            stream.push(rows("a", 1, 1L << 40));
            assertThat(stream.finish().values("r")).containsExactly(0L);
        }
        try (TestStream stream =
                open("SELECT x * x AS r FROM (SELECT x FROM t QUALIFY lead(x) OVER (ORDER BY t) < 0)")) {
            stream.push(rows("a", 1, 1L << 40));
            assertThat(stream.finish().rowCount()).isZero();
        }
    }

    @Test
    void aResultThatFailsLaterNamesItsRowInTheStream() {
        try (TestStream stream = open("sum(x) OVER w AS r")) {
            stream.push(rows("b", 1, 1, "a", 1, Long.MAX_VALUE));
            assertFails(stream, () -> stream.peek(rows("a", 2, 1))).hasMessageContaining("row 1: ");
            stream.push(rows("a", 2, 1));
            assertFails(stream, stream::finish).hasMessageContaining("row 3 of the stream, which came earlier");
            stream.push(rows("a", 2, -1));
            assertThat(stream.finish().values("r")).containsExactly(1L, Long.MAX_VALUE, Long.MAX_VALUE);
        }
    }

    @Test
    void aLateRowIsNamed() {
        try (TestStream stream = open("lag(x) OVER w AS r")) {
            stream.push(rows("a", 5, 1));
            assertFails(stream, () -> stream.push(rows("b", 1, 1, "a", 6, 1, "a", 4, 1)))
                    .isInstanceOf(DataException.class)
                    .hasMessageStartingWith("column \"t\", row 3: the row is late: 4 would change");
            stream.advance(5);
            assertFails(stream, () -> stream.peek(rows("b", 5, 1)))
                    .hasMessageContaining("row 1: the row is late: 5 does not come after the watermark, 5");
        }
    }

    @Test
    void aListenerThatThrowsOrUsesTheStream() {
        AtomicReference<Consumer<VectorSchemaRoot>> listener = new AtomicReference<>();
        try (TestStream stream = open(
                CALLS, Options.defaults().withLateRows(late -> listener.get().accept(late)))) {
            stream.push(rows("a", 5, 1, "a", 6, 1));
            TestTable mixed = rows("a", 4, 7, "b", 8, 1);
            listener.set(late -> {
                throw new UnsupportedOperationException("full");
            });
            assertFails(stream, () -> stream.push(mixed)).hasMessage("full");
            listener.set(late -> stream.advance(100));
            assertFails(stream, () -> stream.push(mixed)).isInstanceOf(IllegalStateException.class);
            assertThat(stream.stream().lateRows()).isZero();

            List<Object> aside = new ArrayList<>();
            listener.set(late -> aside.addAll(Tables.read(late).values("x")));
            stream.push(mixed);
            stream.restart();
            assertThat(aside).containsExactly(7L);
            assertThat(stream.stream().lateRows()).isOne();
        }
    }

    @Test
    void anAggregateThatThrows() {
        WindowPlan plan = Mullion.sql("digits(x) OVER (PARTITION BY g ORDER BY t ROWS UNBOUNDED PRECEDING) AS r")
                .withAggregate("digits", new Streams.StoredDigits());
        try (TestStream stream = new TestStream(plan, rows(), Options.defaults())) {
            stream.push(rows("a", 1, 1));
            assertFails(stream, () -> stream.push(rows("a", 2, 2, "b", 2, -1))).hasMessage("no digit");
            stream.restart();
            assertThat(stream.push(rows("a", 2, 3)).values("r")).containsExactly(13.0);
        }
    }

    @Test
    void anInterrupt() {
        try (TestStream stream = open(CALLS)) {
            stream.push(rows("a", 1, 1));
            assertFails(
                            stream,
                            () -> rows("a", 2, 2).asRoot((root, dictionaries, allocator) -> {
                                Thread.currentThread().interrupt();
                                try {
                                    return stream.stream().push(root);
                                } finally {
                                    Thread.interrupted();
                                }
                            }))
                    .isInstanceOf(CancellationException.class);
            assertThat(stream.push(rows("a", 2, 2)).values("r")).containsExactly(1L);
        }
    }

    @Test
    void theMemoryLimit() {
        try (TestStream stream = open(CALLS, Options.defaults().withMemoryLimit(5000))) {
            stream.push(rows("a", 1, 1));
            TestTable many = rows(IntStream.range(0, 300).mapToObj(i -> i + 2).toArray());
            assertFails(stream, () -> stream.push(many))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("past the limit of 5000");
            assertThat(stream.push(rows("a", 2, 2)).values("r")).containsExactly(1L);
        }
    }

    @Test
    void anAllocatorThatRunsOutAtAnyPoint() {
        WindowPlan plan = Mullion.sql("lead(l) OVER w AS r, sum(x) OVER w AS s, upper(lag(g) OVER w) AS u"
                + " WINDOW w AS (PARTITION BY g ORDER BY t)");
        TestTable table = Tables.of("g dictionary<utf8>", "a", "a")
                .with("t int32", 1, 1)
                .with("x int32", 1, 2)
                .with("l list<int32>", List.of(1), List.of(2, 3));
        int failures = table.asRoot((root, dictionaries, unused) -> {
            try (BufferAllocator allocator = new RootAllocator();
                    WindowStream stream = plan.stream(
                            root.getSchema(),
                            dictionaries,
                            allocator,
                            Options.defaults().withMemoryLimit(1 << 20))) {
                stream.push(root).close();
                ByteArrayOutputStream before = new ByteArrayOutputStream();
                stream.checkpoint(before);
                allocator.setLimit(0);
                assertThatThrownBy(() -> stream.checkpoint(OutputStream.nullOutputStream()))
                        .isInstanceOf(DataException.class);
                assertThatThrownBy(() -> plan.resume(new ByteArrayInputStream(before.toByteArray()), allocator))
                        .isInstanceOf(DataException.class)
                        .hasMessageContaining("out of memory");
                for (int failed = 0; ; failed++) {
                    allocator.setLimit(8L * failed);
                    try {
                        stream.push(root).close();
                        return failed;
                    } catch (DataException lack) {
                        assertThat(lack).hasMessageContaining("out of memory");
                    }
                    assertThat(allocator.getAllocatedMemory()).isZero();
                    allocator.setLimit(Long.MAX_VALUE);
                    ByteArrayOutputStream after = new ByteArrayOutputStream();
                    stream.checkpoint(after);
                    assertThat(after.toByteArray()).isEqualTo(before.toByteArray());
                }
            }
        });
        assertThat(failures).isGreaterThan(5);
    }

    @Test
    void rowsOfAnotherSchema() {
        try (TestStream stream = open(CALLS)) {
            stream.restart();
            TestTable keys = Tables.of("g dictionary<utf8>", "a").with("t int64", 1);
            assertFails(stream, () -> stream.push(keys.with("x int32", 1)))
                    .isInstanceOf(RequestException.class)
                    .hasMessageContaining(
                            "another schema: its column 3 is \"x\" (int64), and that of these rows \"x\" (int32)");
            assertFails(stream, () -> stream.push(keys)).hasMessageContaining("absent");
            assertFails(
                            stream,
                            () -> keys.with("x int64", 1)
                                    .asRoot((root, dictionaries, allocator) ->
                                            stream.stream().push(root)))
                    .isInstanceOf(RequestException.class)
                    .hasMessageContaining("dictionary");
            stream.push(keys.with("x int64", 1));
            assertThat(stream.finish().values("g")).containsExactly("a");
        }
    }

    @Test
    void aResultOutlivesItsInputAndItsStream() throws IOException {
        WindowPlan plan = Mullion.sql("lag(g) OVER (ORDER BY t) AS r");
        TestTable table = rows("a", 1, 1, "b", 2, 2);
        try (BufferAllocator allocator = new RootAllocator()) {
            VectorSchemaRoot result;
            try (ArrowReader input = table.reader(allocator);
                    WindowStream stream =
                            plan.stream(input.getVectorSchemaRoot().getSchema(), allocator)) {
                input.loadNextBatch();
                result = stream.push(input.getVectorSchemaRoot());
            }
            try (result) {
                assertThat(Tables.read(result)).hasToString(table.apply(plan).toString());
            }
        }
    }

    @Test
    void afterTheEnd() {
        try (TestStream stream = open(CALLS)) {
            stream.push(rows("a", 1, 1));
            assertThat(stream.finish().rowCount()).isOne();
            stream.restart();
            List<ThrowingCallable> calls = List.of(
                    () -> stream.push(rows()),
                    () -> stream.peek(rows()),
                    () -> stream.advance(1),
                    stream::advance,
                    stream::finish);
            calls.forEach(call -> assertThatThrownBy(call)
                    .isInstanceOf(RequestException.class)
                    .hasMessageContaining("has finished"));

            stream.stream().close();
            calls.forEach(call -> assertThatThrownBy(call).hasMessage("the stream is closed"));
            assertThatThrownBy(stream::checkpoint).isInstanceOf(IllegalStateException.class);
        }
    }
}
