package dev.mullion.engine.fragment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.model.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One task serves many keys, as a cluster with a watermark and timers would call it. */
class StreamTaskTest {
    private static final int KEYS = 4;
    private static final long SECOND = 1_000_000;
    private static final ArrowType INT64 = new ArrowType.Int(64, true);
    private static final Schema SCHEMA = new Schema(List.of(
            Field.nullable("g", INT64),
            Field.nullable("h", INT64),
            Field.nullable("t", new ArrowType.Timestamp(TimeUnit.MICROSECOND, null)),
            Field.nullable("x", INT64)));

    private final BufferAllocator allocator = new RootAllocator();

    /** It comes in the round of its arrival, which is up to three after that of its time. */
    private record Event(long g, long h, long t, long x, long arrival) {}

    @AfterEach
    void allIsFreed() {
        allocator.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    true  | sum(x) OVER (w RANGE INTERVAL 5 SECOND PRECEDING) AS a
                    true  | median(x) OVER (w RANGE BETWEEN INTERVAL 2 SECOND PRECEDING AND INTERVAL 6 SECOND FOLLOWING) AS a
                    true  | max(x) OVER (w RANGE INTERVAL 9 SECOND PRECEDING) AS a, count(*) OVER (v RANGE CURRENT ROW) AS b
                    true  | sum(x) OVER (v RANGE BETWEEN CURRENT ROW AND INTERVAL 2 SECOND FOLLOWING) AS a, sum(a) OVER (w RANGE INTERVAL 4 SECOND PRECEDING) AS b
                    false | sum(x) OVER w AS a, rank() OVER v AS b, lag(x) OVER v AS c, count(DISTINCT x) OVER w AS d
                    """)
    void timersMissNothing(boolean keysExpire, String calls) {
        String sql = calls + " WINDOW w AS (PARTITION BY g ORDER BY t), v AS (PARTITION BY h, g ORDER BY t)";
        for (int seed = 0; seed < 4; seed++) {
            List<Event> events = randomEvents(new Random(seed));
            StreamTask task = taskOf(sql);
            Map<Integer, StreamTask.Outcome> store = new HashMap<>();
            List<String> returned = new ArrayList<>();
            for (int round = 0; round < 90; round++) {
                long watermark = (round - 4) * SECOND;
                for (int key = 0; key < KEYS; key++) {
                    List<Event> arriving = arriving(events, key, round);
                    StreamTask.Outcome before = store.get(key);
                    byte[] state = before == null ? null : before.state();
                    StreamTask.Outcome after = resume(task, state, arriving, watermark, returned);
                    if (!arriving.isEmpty() || (state != null && before.due().orElse(Long.MAX_VALUE) <= watermark)) {
                        store.put(key, after);
                    }
                    // A row that this call returned without a timer would come again, and so be there twice.
                    assertThat(after.state() == null)
                            .isEqualTo(!store.containsKey(key) || store.get(key).state() == null);
                }
            }
            try (VectorSchemaRoot all = rootOf(events);
                    VectorSchemaRoot whole = Mullion.sql(sql).apply(all, allocator)) {
                assertThat(returned).containsExactlyInAnyOrderElementsOf(textOf(whole));
            }
            assertThat(store.values()).allMatch(last -> (last.state() == null) == keysExpire);
        }
    }

    @Test
    void refusesTheStateOfAnotherRequestOrALaterRelease() {
        String sql = "lag(x) OVER (PARTITION BY g ORDER BY t) AS a";
        List<String> returned = new ArrayList<>();
        byte[] state = resume(taskOf(sql), null, List.of(new Event(0, 0, SECOND, 1, 0)), 0, returned)
                .state();

        assertThatThrownBy(() -> resume(taskOf(sql.replace("(x)", "(h)")), state, List.of(), 0, returned))
                .hasMessageContaining("another request");
        state[0]++;
        assertThatThrownBy(() -> resume(taskOf(sql), state, List.of(), 0, returned))
                .hasMessageContaining("newer than this release");
    }

    /** Running queries hold such states, so never change the file or the request. */
    @Test
    void resumesTheStateThatAReleaseStored() throws IOException {
        String sql = """
                sum(x) OVER (w RANGE INTERVAL 5 SECOND PRECEDING) AS a, lead(x) OVER w AS b,
                median(x) OVER (v ROWS 2 PRECEDING) AS c, sum(b) OVER (v ROWS UNBOUNDED PRECEDING) AS d
                WINDOW w AS (PARTITION BY g ORDER BY t), v AS (PARTITION BY h, g ORDER BY t)""";
        List<Event> events = IntStream.rangeClosed(1, 12)
                .mapToObj(second -> new Event(0, second % 2, second * SECOND, second * second % 7, 0))
                .toList();
        Path sample = Path.of("src/test/resources/checkpoints/one-key.bytes");
        List<String> returned = new ArrayList<>();
        // The sample is the state after this call.
        resume(taskOf(sql), null, events.subList(0, 8), 6 * SECOND, returned);

        resume(taskOf(sql), Files.readAllBytes(sample), events.subList(8, 12), 12 * SECOND, returned);

        try (VectorSchemaRoot all = rootOf(events);
                VectorSchemaRoot whole = Mullion.sql(sql).apply(all, allocator)) {
            // The last row waits for its lead.
            assertThat(returned).isEqualTo(textOf(whole).subList(0, 11));
        }
    }

    private static List<Event> randomEvents(Random random) {
        return IntStream.range(0, 70)
                .map(event -> random.nextInt(60))
                .mapToObj(second -> new Event(
                        random.nextInt(KEYS),
                        random.nextInt(2),
                        second * SECOND,
                        random.nextInt(9),
                        second + random.nextInt(4)))
                .sorted(Comparator.comparingLong(Event::arrival))
                .toList();
    }

    private static List<Event> arriving(List<Event> events, int key, int round) {
        return events.stream()
                .filter(event -> event.g == key && event.arrival == round)
                .toList();
    }

    private StreamTask taskOf(String sql) {
        DistributedPlan plan = DistributedPlan.bind(Mullion.sql(sql), SCHEMA);
        PlanFragment.Compute fragment =
                (PlanFragment.Compute) plan.streamFragments(List.of()).get(0);
        assertThat(fragment.partitionKeys()).contains(List.of(0));
        return plan.streamTask(fragment, plan::field, column -> column == 2, allocator, Options.defaults());
    }

    private StreamTask.Outcome resume(
            StreamTask task, byte[] state, List<Event> events, long watermark, List<String> returned) {
        try (VectorSchemaRoot rows = rootOf(events)) {
            StreamTask.Outcome outcome = task.resume(state, rows, OptionalLong.of(watermark));
            try (VectorSchemaRoot done = outcome.rows()) {
                returned.addAll(textOf(done));
            }
            return outcome;
        }
    }

    private VectorSchemaRoot rootOf(List<Event> events) {
        VectorSchemaRoot root = VectorSchemaRoot.create(SCHEMA, allocator);
        for (int column = 0; column < SCHEMA.getFields().size(); column++) {
            BaseFixedWidthVector vector = (BaseFixedWidthVector) root.getVector(column);
            vector.allocateNew(events.size());
            for (int row = 0; row < events.size(); row++) {
                Event event = events.get(row);
                vector.setIndexDefined(row);
                vector.getDataBuffer().setLong(8L * row, new long[] {event.g, event.h, event.t, event.x}[column]);
            }
        }
        root.setRowCount(events.size());
        return root;
    }

    private static List<String> textOf(VectorSchemaRoot root) {
        return root.contentToTSVString().lines().skip(1).toList();
    }
}
