package dev.mullion.stream;

import static dev.mullion.stream.Streams.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.DataException;
import dev.mullion.model.Expr;
import dev.mullion.model.Functions;
import dev.mullion.model.Options;
import dev.mullion.model.Output;
import dev.mullion.model.RequestException;
import dev.mullion.model.Window;
import dev.mullion.testing.TestStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;

/** A checkpoint is refused unless it is whole, of a known version and of the same request. */
class CheckpointTest {
    private static final WindowPlan PLAN = Mullion.sql("lead(x) OVER (PARTITION BY g ORDER BY t) AS r");
    private static final Window BY_TIME = Window.all().orderBy("t");

    private static byte[] checkpointOf(WindowPlan plan) {
        try (TestStream stream = new TestStream(plan, rows(), Options.defaults())) {
            stream.push(rows("a", 1, 1, "a", 2, 2));
            return stream.checkpoint();
        }
    }

    private static void resume(WindowPlan plan, byte[] checkpoint) {
        new TestStream(plan, checkpoint, Options.defaults()).close();
    }

    @Test
    void anyDamageIsFound() {
        byte[] whole = checkpointOf(PLAN);
        List<byte[]> damaged = new ArrayList<>(List.of(Arrays.copyOf(whole, whole.length + 8), rows().toStream()));
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (1 << at % 8);
            damaged.addAll(List.of(flipped, Arrays.copyOf(whole, at)));
        }
        try (BufferAllocator allocator = new RootAllocator()) {
            for (byte[] bytes : damaged) {
                assertThatThrownBy(() -> PLAN.resume(new ByteArrayInputStream(bytes), allocator))
                        .isInstanceOf(DataException.class)
                        .hasMessageContaining("damaged");
            }
        }
    }

    @Test
    void aNewerVersionIsNamed() {
        String text = new String(checkpointOf(PLAN), StandardCharsets.ISO_8859_1);
        ByteBuffer newer = ByteBuffer.wrap(
                        text.replace("\1\0\0\0" + "1\0", "\1\0\0\0" + "2\0").getBytes(StandardCharsets.ISO_8859_1))
                .order(ByteOrder.LITTLE_ENDIAN);
        CRC32C checksum = new CRC32C();
        checksum.update(newer.array(), 0, newer.capacity() - 16);
        newer.putLong(newer.capacity() - 16, checksum.getValue());

        assertThatThrownBy(() -> resume(PLAN, newer.array()))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("newer than this release: it has format version 2");
    }

    private static WindowPlan withDefault(Object value) {
        return Mullion.sql("lag(x::text, 1, $other::text) OVER (ORDER BY t) AS r", Map.of("other", value));
    }

    private static WindowPlan typed(Expr last) {
        Stream<Output> many = IntStream.range(0, 12)
                .mapToObj(i -> Functions.lag("x").over(BY_TIME).as("r".repeat(1000) + i));
        return WindowPlan.of(Stream.concat(many, Stream.of(last.as("last"))).toArray(Output[]::new));
    }

    private static WindowPlan among(long last) {
        List<Long> values = LongStream.concat(
                        LongStream.range(0, 500).map(i -> i + Long.MAX_VALUE / 2), LongStream.of(last))
                .boxed()
                .toList();
        return Mullion.sql("lag(list_contains($values, x)) OVER (ORDER BY t) AS r", Map.of("values", values));
    }

    private static List<WindowPlan> plans() {
        String median = "median(x) OVER (ORDER BY t ROWS 1 PRECEDING) AS r";
        return List.of(
                PLAN,
                Mullion.sql("lag(g = 'a: b') OVER (ORDER BY t) AS r"),
                Mullion.sql("lag(g = 'a:  b') OVER (ORDER BY t) AS r"),
                Mullion.sql(median),
                Mullion.sql(median).withAggregate("median", new Streams.StoredDigits()),
                withDefault(1.5),
                withDefault(new BigDecimal("1.5")),
                withDefault("2024-01-01"),
                withDefault(LocalDate.of(2024, 1, 1)),
                among(1),
                among(2),
                typed(Functions.lit(1)),
                typed(Functions.lit(2)));
    }

    @Test
    void onlyTheSameRequestResumes() {
        List<WindowPlan> writers = plans();
        List<WindowPlan> readers = plans();
        for (int writer = 0; writer < writers.size(); writer++) {
            byte[] checkpoint = checkpointOf(writers.get(writer));
            resume(readers.get(writer), checkpoint);
            for (WindowPlan other : readers) {
                if (!other.equals(readers.get(writer))) {
                    assertThatThrownBy(() -> resume(other, checkpoint), "%s", other)
                            .isInstanceOf(RequestException.class)
                            .hasMessageContaining("of another request");
                }
            }
        }
    }

    @Test
    void theEndsOfLinesAndTheSpaceAroundATextDoNotCount() {
        WindowPlan plan = Mullion.sql("\n lag(x)\r\nOVER (ORDER BY t) AS r\r\n");
        try (TestStream stream =
                new TestStream(plan, checkpointOf(Mullion.sql("lag(x)\nOVER (ORDER BY t) AS r")), Options.defaults())) {
            assertThat(stream.push(rows("a", 3, 3)).values("r")).containsExactly(2L);
        }
    }

    @Test
    void anAggregateThatCannotBeWrittenStreamsButHasNoCheckpoint() {
        WindowPlan running = Mullion.sql("digits(x) OVER (ORDER BY t ROWS UNBOUNDED PRECEDING) AS r");
        WindowPlan plain = running.withAggregate("digits", new Streams.Digits());
        try (TestStream stream = new TestStream(plain, rows(), Options.defaults())) {
            stream.push(rows("a", 1, 1));
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            assertThatThrownBy(() -> stream.stream().checkpoint(out))
                    .isInstanceOf(RequestException.class)
                    .hasMessageContainingAll("digits", "StorableAggregate");
            assertThat(out.size()).isZero();
            assertThat(stream.push(rows("a", 2, 2)).values("r")).containsExactly(12.0);
        }
        byte[] stored = checkpointOf(running.withAggregate("digits", new Streams.StoredDigits()));
        assertThatThrownBy(() -> resume(plain, stored)).hasMessageContaining("StorableAggregate");
    }

    @Test
    void onAMovingFrameAnyAggregateHasOne() {
        WindowPlan plan = Mullion.sql("digits(x) OVER (ORDER BY t ROWS 2 PRECEDING) AS r")
                .withAggregate("digits", new Streams.Digits());
        try (TestStream stream = new TestStream(plan, checkpointOf(plan), Options.defaults())) {
            assertThat(stream.push(rows("a", 3, 3, "a", 4, 4)).values("r")).containsExactly(123.0, 234.0);
        }
    }
}
