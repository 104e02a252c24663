package dev.mullion;

import static dev.mullion.model.Functions.avg;
import static dev.mullion.model.Functions.delta;
import static dev.mullion.model.Functions.desc;
import static dev.mullion.model.Functions.lag;
import static dev.mullion.model.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.model.Frame;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.model.Window;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.Values;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the library promises about ownership, readers, plans and failure. */
class LibraryTest {
    private static final TestTable SALES = Tables.of("shop dictionary<utf8>", "b", "a", "b", "a", "b")
            .with("day date32", "2024-01-09", "2024-01-01", "2024-01-01", "2024-01-02", "2024-01-03")
            .with("sales int32", 40, 1, 10, null, 25)
            .with("note utf8_view", "longer than twelve bytes", null, "", "x", "y");
    private static final Window BY_SHOP = Window.partitionBy("shop").orderBy("day");
    private static final WindowPlan CHANGE =
            WindowPlan.of(delta("sales").over(BY_SHOP).as("change"));
    private static final List<Object> CHANGES = Values.list(15.0, null, null, null, 15.0);

    @Test
    void inputsStayAsTheyWere() {
        SALES.asRoot((root, dictionaries, allocator) -> {
            TestTable before = Tables.read(root, dictionaries);
            long held = allocator.getAllocatedMemory();
            Mullion.sql("*, lag(note) OVER (PARTITION BY shop) AS r ORDER BY day")
                    .apply(root, dictionaries, allocator)
                    .close();
            CHANGE.apply(root, dictionaries, allocator).close();

            assertThat(Tables.read(root, dictionaries)).isEqualTo(before);
            assertThat(allocator.getAllocatedMemory()).isEqualTo(held);
            return null;
        });
    }

    @Test
    void resultsShareTheInputAndOutliveIt() {
        SALES.asRoot((root, dictionaries, allocator) -> {
            try (VectorSchemaRoot result =
                    Mullion.sql("lead(note) OVER () AS r, sales AS copy").apply(root, dictionaries, allocator)) {
                assertThat(result.getVector("sales").getDataBufferAddress())
                        .isEqualTo(root.getVector("sales").getDataBufferAddress());
                root.clear();

                TestTable after = Tables.read(result, dictionaries);
                assertThat(after.columns()).startsWith(SALES.columns().toArray(TestColumn[]::new));
                assertThat(after.values("r")).containsExactly(null, "", "x", "y", null);
                assertThat(after.values("copy")).isEqualTo(SALES.values("sales"));
            }
            return null;
        });
    }

    @Test
    void metadataPassesThrough() {
        FieldType type = new FieldType(false, new ArrowType.Int(32, true), null, Map.of("unit", "kg"));
        TestColumn column = TestColumn.of(new Field("x", type, null), List.of(2, 1));
        TestTable table = new TestTable(List.of(column), Map.of("source", "scale"));
        for (String request : List.of("rank() OVER (ORDER BY x) AS r", "SELECT x WHERE x > 1", "SELECT * ORDER BY x")) {
            for (Run run : List.of(Run.DEFAULT, Run.DEFAULT.withBatches(1))) {
                TestTable result = run.apply(Mullion.sql(request), table);
                assertThat(result.metadata()).isEqualTo(table.metadata());
                assertThat(result.column("x").field()).isEqualTo(column.field());
            }
        }
    }

    @Test
    void pickedValuesKeepTheirDictionary() {
        TestTable result =
                SALES.apply(WindowPlan.of(lag("shop").over(Window.all()).as("r")));
        assertThat(result.column("r").field().getDictionary())
                .isEqualTo(SALES.column("shop").field().getDictionary());
        assertThat(result.values("r")).containsExactly(null, "b", "a", "b", "a");
    }

    @Test
    void theOutputSchemaIsTheResults() {
        WindowPlan plan = Mullion.sql("SELECT shop, max(note) OVER () AS m, sum(sales) OVER () / 2 AS half ORDER BY 1");
        SALES.asRoot((root, dictionaries, allocator) -> {
            try (VectorSchemaRoot result = plan.apply(root, dictionaries, allocator)) {
                return assertThat(plan.outputSchema(root.getSchema(), dictionaries))
                        .isEqualTo(result.getSchema());
            }
        });
    }

    @Test
    void plansSurviveSerialization() throws Exception {
        WindowPlan typed = WindowPlan.of(avg("sales")
                .minCount(2)
                .over(
                        Window.partitionBy("shop").orderBy(desc("day").nullsFirst()),
                        Frame.range(Duration.ofDays(-7), Duration.ZERO).excludeTies())
                .as("r"));
        WindowPlan sql = Mullion.sql(
                "WITH t AS (SELECT *, day + INTERVAL 1 MONTH AS due) SELECT due, sum(sales * 1.5) OVER () AS r FROM t WHERE note LIKE '_' LIMIT 9");
        for (WindowPlan plan : List.of(typed, sql)) {
            TestTable expected = SALES.apply(plan);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(plan);
            }
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
                assertThat(SALES.apply((WindowPlan) in.readObject())).isEqualTo(expected);
            }
        }
    }

    @Test
    void onePlanServesManyThreadsAndSchemas() throws Exception {
        TestTable other =
                Tables.of("sales float32", 1.5, 4).with("day int8", 1, 2).with("shop bool", true, true);
        List<Callable<Object>> runs = IntStream.range(0, 40)
                .<Callable<Object>>mapToObj(i ->
                        () -> (i % 2 == 0 ? SALES : other).asRoot((root, dictionaries, allocator) -> {
                            try (VectorSchemaRoot result = CHANGE.apply(root, dictionaries, allocator)) {
                                return Tables.read(result, dictionaries).values("change");
                            }
                        }))
                .toList();
        ExecutorService pool = Executors.newFixedThreadPool(4);
        try {
            List<Future<Object>> results = pool.invokeAll(runs);
            for (int i = 0; i < results.size(); i++) {
                assertThat(results.get(i).get()).isEqualTo(i % 2 == 0 ? CHANGES : Values.list(null, 2.5));
            }
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void anExecutorThatNeverRunsAnythingDoesNotBlockARun() {
        List<Runnable> ignored = new CopyOnWriteArrayList<>();
        Run run = Run.DEFAULT
                .withOptions(Options.defaults().withThreads(4).withExecutor(ignored::add))
                .withTileRows(2);
        assertThat(run.apply(Mullion.sql("rank() OVER (ORDER BY x DESC) AS r"), numbers(300))
                        .values("r"))
                .startsWith(300L, 299L)
                .endsWith(1L);
        assertThat(ignored).isNotEmpty();
    }

    @Test
    void aReaderKeepsBatchBoundariesAndLeavesItsSourceOpen() throws IOException {
        AtomicBoolean closed = new AtomicBoolean();
        InputStream bytes = new ByteArrayInputStream(SALES.toStream(2, 0, 1)) {
            @Override
            public void close() {
                closed.set(true);
            }
        };
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader source = new ArrowStreamReader(bytes, allocator)) {
            List<List<Object>> batches = new ArrayList<>();
            try (ArrowReader result = CHANGE.apply(source, allocator)) {
                while (result.loadNextBatch()) {
                    batches.add(
                            Tables.read(result.getVectorSchemaRoot(), result).values("change"));
                }
                assertThat(result.loadNextBatch()).isFalse();
            }
            assertThat(batches)
                    .containsExactly(CHANGES.subList(0, 2), List.of(), CHANGES.subList(2, 3), CHANGES.subList(3, 5));
            assertThat(closed).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aReaderClosedEarlyFreesEverything(int batchesRead) throws IOException {
        try (BufferAllocator allocator = new RootAllocator()) {
            try (ArrowReader source = SALES.reader(allocator, 2);
                    ArrowReader result = CHANGE.apply(source, allocator)) {
                for (int i = 0; i < batchesRead; i++) {
                    result.loadNextBatch();
                }
            }
            assertThat(allocator.getAllocatedMemory()).isZero();
        }
    }

    @Test
    void readersChain() throws IOException {
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader source = SALES.reader(allocator, 2);
                ArrowReader first = CHANGE.apply(source, allocator);
                ArrowReader second = Mullion.sql("sum(change) OVER (PARTITION BY shop) AS total")
                        .apply(first, allocator)) {
            assertThat(Tables.read(second).values("total")).containsExactly(30.0, null, 30.0, null, 30.0);
        }
    }

    @Test
    void aBadRequestFailsBeforeAnyBatchIsRead() throws IOException {
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader source = SALES.reader(allocator, 2)) {
            assertThatThrownBy(() -> Mullion.sql("sum(note) OVER ()").apply(source, allocator))
                    .isInstanceOf(RequestException.class);
            assertThat(Tables.read(source).rowCount()).isEqualTo(SALES.rowCount());
        }
    }

    @Test
    void aSourceThatBreaksLeaksNothing() throws IOException {
        byte[] stream = SALES.toStream(1);
        try (BufferAllocator allocator = new RootAllocator()) {
            try (ArrowReader source =
                            new ArrowStreamReader(new ByteArrayInputStream(stream, 0, stream.length - 20), allocator);
                    ArrowReader result = CHANGE.apply(source, allocator)) {
                assertThatThrownBy(result::loadNextBatch)
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining("Unexpected end of input");
            }
            assertThat(allocator.getAllocatedMemory()).isZero();
        }
    }

    /** {@link Run} checks for leaks. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "lag(x) OVER (ORDER BY x DESC) AS a, sum(x * 30000000000000000) OVER (PARTITION BY x % 3) AS b",
                "rank() OVER (PARTITION BY x % 7 ORDER BY x * 40000000000000000) AS a",
                "rank() OVER (ORDER BY -x) * 40000000000000000 AS a ORDER BY a",
                "SELECT x WHERE CAST(x AS int8) > 0 AND CAST(x AS u4) > 0"
            })
    void badDataInAWorkerLeaksNothing(String request) {
        for (Run run :
                List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(2).withThreads(7).withBatches(50))) {
            assertThatThrownBy(() -> run.apply(Mullion.sql(request), numbers(300)))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("fit");
        }
    }

    /** Raises the limit until the run fits, so that allocations all along the way get their turn to fail. */
    @Test
    void runningOutOfMemoryLeaksNothing() {
        WindowPlan plan = Mullion.sql(
                "lag(x::text) OVER (PARTITION BY x % 5 ORDER BY -x) AS a, rank() OVER (ORDER BY a) AS b QUALIFY b > 3 ORDER BY b");
        int failures = Run.DEFAULT
                .withTileRows(16)
                .withTiles(() -> numbers(1000).asRoot((root, dictionaries, parent) -> {
                    for (int attempt = 0; ; attempt++) {
                        try (BufferAllocator allocator =
                                parent.newChildAllocator("limited", 0, (long) (256 * Math.pow(1.03, attempt)))) {
                            try {
                                plan.apply(root, allocator).close();
                                return attempt;
                            } catch (DataException e) {
                                assertThat(e).hasMessageContaining("memory");
                                assertThat(allocator.getAllocatedMemory()).isZero();
                            }
                        }
                    }
                }));
        assertThat(failures).isGreaterThan(10);
    }

    @Test
    void anInterruptCancelsARun() {
        numbers(300).asRoot((root, dictionaries, allocator) -> {
            long held = allocator.getAllocatedMemory();
            Thread.currentThread().interrupt();
            try {
                assertThatThrownBy(
                                () -> Mullion.sql("rank() OVER (ORDER BY -x)").apply(root, allocator))
                        .isInstanceOf(CancellationException.class);
            } finally {
                assertThat(Thread.interrupted()).as("still interrupted").isTrue();
            }
            return assertThat(allocator.getAllocatedMemory()).isEqualTo(held);
        });
    }

    @Test
    void anIndexOutlastsAFailureAndItsResultsOutlastIt() {
        SALES.asRoot((root, dictionaries, allocator) -> {
            WindowIndex index = WindowIndex.build(BY_SHOP, root, dictionaries, allocator);
            assertThatThrownBy(() -> index.evaluate(sum("note"))).isInstanceOf(RequestException.class);
            try (FieldVector change = index.evaluate(delta("sales"));
                    FieldVector week = index.evaluate(avg("sales"), Frame.range(Duration.ofDays(-7), Duration.ZERO))) {
                index.close();
                assertThat(Tables.read(change, dictionaries).values()).isEqualTo(CHANGES);
                assertThat(Tables.read(week, dictionaries).values()).containsExactly(32.5, 1.0, 10.0, 1.0, 17.5);
            }
            return assertThatThrownBy(() -> index.evaluate(delta("sales"))).isInstanceOf(IllegalStateException.class);
        });
    }

    private static TestTable numbers(int rows) {
        return Tables.empty()
                .withColumn("x", "int64", IntStream.range(0, rows).boxed().toList());
    }
}
