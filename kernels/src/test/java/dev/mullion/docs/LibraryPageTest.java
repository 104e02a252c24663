package dev.mullion.docs;

import static dev.mullion.model.Functions.avg;
import static dev.mullion.model.Functions.col;
import static dev.mullion.model.Functions.delta;
import static dev.mullion.model.Functions.desc;
import static dev.mullion.model.Functions.lit;
import static dev.mullion.model.Functions.rank;
import static dev.mullion.model.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowIndex;
import dev.mullion.WindowPlan;
import dev.mullion.model.Aggregate;
import dev.mullion.model.Frame;
import dev.mullion.model.Options;
import dev.mullion.model.Window;
import dev.mullion.model.Workspace;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The code of docs/library.md. */
class LibraryPageTest {
    private static final TestTable SALES = Tables.of("shop utf8", "a", "b", "a", "a")
            .with("day date32", "2024-01-09", "2024-01-01", "2024-01-01", "2024-01-03")
            .with("sales int32", 15, 7, 10, 25);
    private static final Object[] CHANGES = {-10.0, null, null, 15.0};

    private final BufferAllocator allocator = new RootAllocator();
    private final ArrowReader sales = SALES.reader(allocator);
    private final WindowPlan plan = sql();
    private final List<TestTable> used = new ArrayList<>();
    private VectorSchemaRoot root;

    @BeforeEach
    void load() throws IOException {
        sales.loadNextBatch();
        root = sales.getVectorSchemaRoot();
    }

    @AfterEach
    void close() throws IOException {
        sales.close();
        allocator.close();
    }

    private void use(VectorSchemaRoot batch) {
        used.add(Tables.read(batch));
    }

    private void use(FieldVector... vectors) {
        use(VectorSchemaRoot.of(vectors));
    }

    private static WindowPlan sql() {
        // region sql
        WindowPlan plan = Mullion.sql("delta(sales) OVER (PARTITION BY shop ORDER BY day) AS change");
        // endregion
        return plan;
    }

    @Test
    void groups() {
        // region groups
        WindowPlan plan = WindowPlan.groupBy(
                List.of(col("shop").as("shop")),
                sum("sales").perGroup().as("total"),
                rank().over(Window.all().orderBy(desc("total"))).as("place"));
        // endregion
        TestTable result = SALES.apply(plan);
        assertThat(result.values("total")).containsExactly(50L, 7L);
        assertThat(result.values("place")).containsExactly(1L, 2L);
    }

    @Test
    void typed() {
        // region typed
        Window byShop = Window.partitionBy("shop").orderBy("day");
        Frame lastWeek = Frame.range(Duration.ofDays(-6), Duration.ZERO);
        WindowPlan plan = WindowPlan.of(
                delta("sales").over(byShop).as("change"),
                avg("sales").minCount(2).over(byShop, lastWeek).as("weekly"),
                sum("sales")
                        .filter(col("change").gt(lit(0)))
                        .asFloat64()
                        .over(byShop)
                        .as("on_rises"),
                rank().over(Window.all().orderBy(desc("sales"))).as("place"));
        // endregion
        TestTable result = SALES.apply(plan);
        assertThat(result.values("change")).containsExactly(CHANGES);
        assertThat(result.values("weekly")).containsExactly(20.0, null, null, 17.5);
        assertThat(result.values("on_rises")).containsExactly(25.0, null, null, 25.0);
        assertThat(result.values("place")).containsExactly(2L, 4L, 3L, 1L);
    }

    @Test
    void onARoot() {
        // region root
        try (VectorSchemaRoot result = plan.apply(root, allocator)) {
            Float8Vector change = (Float8Vector) result.getVector("change");
            use(change);
        }
        // endregion
        assertThat(used.get(0).values("change")).containsExactly(CHANGES);
    }

    @Test
    void onBatches() throws IOException {
        InputStream in = new ByteArrayInputStream(SALES.toStream(1, 3));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        // region batches
        try (ArrowReader source = new ArrowStreamReader(in, allocator);
                ArrowReader result = plan.apply(source, allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(result.getVectorSchemaRoot(), result, out)) {
            while (result.loadNextBatch()) {
                writer.writeBatch();
            }
        }
        // endregion
        try (ArrowReader written = new ArrowStreamReader(new ByteArrayInputStream(out.toByteArray()), allocator)) {
            assertThat(Tables.read(written).values("change")).containsExactly(CHANGES);
        }
    }

    @Test
    void manyFeatures() {
        // region index
        try (WindowIndex index = WindowIndex.build(Window.partitionBy("shop").orderBy("day"), root, allocator)) {
            for (int rows : List.of(2, 7, 30)) {
                try (FieldVector total = index.evaluate(sum("sales"), Frame.rows(1 - rows, 0))) {
                    use(total);
                }
            }
        }
        // endregion
        assertThat(used)
                .map(table -> table.values("sum"))
                .containsExactly(List.of(40L, 7L, 10L, 35L), List.of(50L, 7L, 10L, 35L), List.of(50L, 7L, 10L, 35L));
    }

    @Test
    void options() {
        List<VectorSchemaRoot> tables = List.of(root, root);
        // region options
        try (Workspace workspace = Workspace.create()) {
            Options options = Options.defaults().withThreads(4).withWorkspace(workspace);
            for (VectorSchemaRoot table : tables) {
                try (VectorSchemaRoot result = plan.apply(table, allocator, options)) {
                    use(result);
                }
            }
        }
        // endregion
        assertThat(used)
                .hasSize(2)
                .allSatisfy(table -> assertThat(table.values("change")).containsExactly(CHANGES));
    }

    // region aggregate
    /** The greatest fall from one value to a later one. */
    record WorstFall() implements Aggregate<WorstFall.Span> {
        record Span(double low, double high, double fall) {}

        @Override
        public Span empty() {
            return new Span(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0);
        }

        @Override
        public Span add(Span span, double[] arguments) {
            return combine(span, new Span(arguments[0], arguments[0], 0));
        }

        @Override
        public Span combine(Span earlier, Span later) {
            double fall = Math.max(Math.max(earlier.fall, later.fall), earlier.high - later.low);
            return new Span(Math.min(earlier.low, later.low), Math.max(earlier.high, later.high), fall);
        }

        @Override
        public Double finish(Span span) {
            return span.low > span.high ? null : span.fall;
        }
    }
    // endregion

    @Test
    void ownAggregate() {
        // region own
        WindowPlan plan = Mullion.sql("worst_fall(sales) OVER (ORDER BY day ROWS 2 PRECEDING) AS fall")
                .withAggregate("worst_fall", new WorstFall());
        // endregion
        TestTable table = Tables.of("day int32", 1, 2, 3, 4, 5, 6).with("sales int32", null, 9, 5, 2, 8, 7);
        assertThat(table.apply(plan).values("fall")).containsExactly(null, 0.0, 4.0, 7.0, 3.0, 1.0);
    }

    @Test
    void parquetThroughDuckDb(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("sales.parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute(
                    "COPY (SELECT i % 2 AS shop, DATE '2024-01-01' + i::int AS day, i * i AS sales FROM range(4) t(i)) TO '"
                            + file.toString().replace("'", "''") + "'");
        }
        // region parquet
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = duckDb.prepareStatement("SELECT * FROM read_parquet(?)")) {
            query.setString(1, file.toString());
            try (DuckDBResultSet rows = query.executeQuery().unwrap(DuckDBResultSet.class);
                    ArrowReader source = (ArrowReader) rows.arrowExportStream(allocator, 65_536);
                    ArrowReader result = plan.apply(source, allocator)) {
                while (result.loadNextBatch()) {
                    use(result.getVectorSchemaRoot());
                }
            }
        }
        // endregion
        assertThat(used.get(0).values("change")).containsExactly(null, null, 4.0, 8.0);
    }
}
