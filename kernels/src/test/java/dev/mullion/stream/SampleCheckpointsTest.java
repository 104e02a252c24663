package dev.mullion.stream;

import static dev.mullion.stream.Streams.byId;
import static dev.mullion.stream.Streams.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.FunctionInfo;
import dev.mullion.model.Functions;
import dev.mullion.model.Options;
import dev.mullion.model.Window;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestStream;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checkpoints that a release has written, which every later one must resume. Never change or remove a sample or its
 * files. To add one, list it and run this test with {@code -Dmullion.addSamples=true}, which writes only missing files.
 */
class SampleCheckpointsTest {
    private static final Path FOLDER = Path.of("src/test/resources/checkpoints");
    private static final String WINDOW = " WINDOW w AS (PARTITION BY g ORDER BY t)";

    private static final String AGGREGATES = """
            count(*); count(c); count_if(f); sum(x); sum(wild); sum(i); sum(u); sum(d); avg(x); avg(wild); avg(i); avg(d);
            avg(t); geomean(k); weighted_avg(x, y); min(x); max(i); min(u); max(d); max(t); max(c); bool_and(f); bool_or(f);
            bit_and(i); bit_or(i); bit_xor(i); arg_min(x, y); arg_max(d, d); arg_max(c, i); arg_min(i, c); product(x);
            var_samp(x); var_pop(wild); stddev_samp(i); stddev_pop(d); sem(x); skewness(x); kurtosis(x); covar_samp(y, x);
            covar_pop(y, i); corr(y, x); regr_slope(y, x); regr_intercept(y, x); regr_r2(y, x); regr_sxx(y, x);
            regr_syy(y, x); regr_sxy(y, x); regr_count(y, x); regr_avgx(y, x); regr_avgy(y, x); sum(x) FILTER (WHERE f);
            first_value(x); first_value(c IGNORE NULLS); last_value(d IGNORE NULLS); nth_value(c, 3); any_value(x)""";

    private static final String HOLISTIC = """
            median(x); quantile_cont(x, [0.1, 0.9]); quantile_disc(c, 0.3); mad(x); mode(c); entropy(i); list(c);
            string_agg(c); count(DISTINCT c); sum(DISTINCT i); stddev(DISTINCT x); first(x ORDER BY y);
            rank(ORDER BY x); lag(c ORDER BY y); sum(x); stddev(x)""";

    private static final String SERIES = """
            row_number(); rank(); dense_rank(); lag(x); lag(d); lag(i, 3, 0); lag(x, 17); lag(x IGNORE NULLS); lead(x);
            lead(d, 2); lead(x IGNORE NULLS); fill_forward(x); fill_backward(x); fill(x); delta(i); pct_change(x, 2);
            conditional_true_event(f); conditional_change_event(i); ewm_mean(x, 0.3); ewm_mean(x, INTERVAL 1 HOUR);
            ewm_mean(i, span := 4, adjust := true); ewm_stddev(x, 0.3); ewm_var(d, INTERVAL 1 HOUR); ewm_sum(x, 0.3);
            ewm_cov(y, x, 0.3); ewm_corr(y, x, INTERVAL 1 HOUR); distributed_lag(x, [0.5, 0.25, 0.125])""";

    /** A stream that has had the first rows of a table, all but the last eight. */
    private record Sample(String name, String table, WindowPlan plan, Options options) {
        Sample(String name, WindowPlan plan) {
            this(name, "series", plan, Options.defaults());
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** Each of some calls in the place of a form's {@code #}. */
    private static WindowPlan each(String calls, String form) {
        String[] all = calls.split(";\\s+", -1);
        return Mullion.sql("SELECT id, "
                + IntStream.range(0, all.length)
                        .mapToObj(i -> form.replace("#", all[i]) + " AS r" + i)
                        .collect(Collectors.joining(", "))
                + " FROM t" + WINDOW);
    }

    static List<Sample> samples() {
        Options late = Options.defaults().withLateness(Duration.ofHours(2));
        return List.of(
                new Sample("running", each(AGGREGATES, "# OVER (w ROWS UNBOUNDED PRECEDING)")),
                new Sample("running-peers", each(AGGREGATES, "# OVER w")),
                new Sample(
                        "running-ahead",
                        each(AGGREGATES, "# OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING)")),
                new Sample("trailing-rows", each(AGGREGATES, "# OVER (w ROWS 3 PRECEDING)")),
                new Sample("trailing-range", each(AGGREGATES, "# OVER (w RANGE INTERVAL 3 HOURS PRECEDING)")),
                new Sample(
                        "centred",
                        each(AGGREGATES, "# OVER (w GROUPS BETWEEN 3 PRECEDING AND 1 FOLLOWING EXCLUDE TIES)")),
                new Sample("holistic-running", each(HOLISTIC, "# OVER w")),
                new Sample("holistic-moving", each(HOLISTIC, "# OVER (w ROWS 4 PRECEDING)")),
                new Sample("offsets-from-a-column", each(HOLISTIC, "# OVER (w ROWS (k % 5) PRECEDING)")),
                new Sample("series", each(SERIES, "# OVER w")),
                // Beside a median, which has no increment, a call runs on the window operator.
                new Sample("series-on-the-operator", each(SERIES, "# OVER w + median(k) OVER (w ROWS 1 PRECEDING)")),
                new Sample("keys", Mullion.sql("""
                        sum(x) OVER (PARTITION BY f, d > 0 ORDER BY -k::double DESC RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING) AS a,
                        rank() OVER (PARTITION BY (k % 2)::decimal(30, 2), (k % 3)::double ORDER BY k::decimal(30, 2), id) AS b,
                        lag(c) OVER (PARTITION BY g ORDER BY t::text NULLS FIRST) AS e,
                        row_number() OVER () AS n""")),
                new Sample(
                        "lateness",
                        "series",
                        each(
                                "sum(x); lead(c); median(x)",
                                "# OVER (w RANGE BETWEEN CURRENT ROW AND INTERVAL 1 HOUR FOLLOWING)"),
                        late),
                new Sample("windows-over-windows", Mullion.sql("""
                        SELECT id, a, b, sum(a) OVER (PARTITION BY f ORDER BY t) AS s
                        FROM (SELECT *, lead(x, 2) OVER (PARTITION BY g ORDER BY t) AS a, lag(c) OVER (ORDER BY t) AS b
                              FROM t WHERE k <> 3)
                        QUALIFY id <> 5""")),
                new Sample(
                        "own-aggregate",
                        each("digits(k)", "# OVER w + # OVER (w ROWS 2 PRECEDING)")
                                .withAggregate("digits", new Streams.StoredDigits())),
                new Sample(
                        "typed",
                        WindowPlan.of(
                                Functions.avg("x")
                                        .minCount(3)
                                        .over(Window.partitionBy("g").orderBy("t"))
                                        .as("a"),
                                Functions.lag("y")
                                        .over(Window.all().orderBy("t"))
                                        .gt(Functions.lit(2e23))
                                        .as("b"))),
                new Sample(
                        "parameters",
                        Mullion.sql(
                                "sum(x * $scale) FILTER (WHERE list_contains($names, c) AND t > $from)"
                                        + " OVER (ORDER BY t RANGE $span PRECEDING) AS r",
                                Map.of(
                                        "scale",
                                        0.002,
                                        "names",
                                        List.of("p", "q"),
                                        "from",
                                        LocalDate.of(2024, 1, 1),
                                        "span",
                                        Duration.ofHours(5)))),
                new Sample("vega", Mullion.vega("""
                        {groupby: ['g'], sort: {field: 't'}, fields: ['x', 'x', 'x', 'x', 'c'], aggregate_params: [0.5, 0.5],
                         ops: ['exponential', 'exponentialb', 'sum', 'stdev', 'distinct']}""")),
                new Sample("pulse", Mullion.pulse("""
                        {windows: [{type: 'WIN_DELTA', field: 'x', partition_by: ['g'], order_by: [{field: 't'}]}]}""")),
                new Sample("ggaction", Mullion.ggaction("""
                        {id: 'a', sortBy: [{field: 't'}], operations: [{op: 'cumulativeSum', as: 'r', field: 'k'}]}""")),
                new Sample("tamr", Mullion.tamr("WINDOW sum(k) AS r, longest(c) AS s BY g ORDER BY t;")),
                new Sample("every-type", "types", everyType(), Options.defaults()));
    }

    /** The values are in waiting rows, in kept rows and in the results of a window that is ahead of another. */
    private static WindowPlan everyType() {
        return Mullion.sql(IntStream.range(0, 68)
                        .mapToObj(column -> "lag(c" + column + ") OVER (ORDER BY id) AS r" + column + ", ")
                        .collect(Collectors.joining())
                + "lead(id) OVER (PARTITION BY id % 2 ORDER BY id) AS next");
    }

    private static TestTable table(String name) throws IOException {
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader reader =
                        new ArrowStreamReader(Files.newInputStream(FOLDER.resolve(name + ".arrows")), allocator)) {
            return Tables.read(reader);
        }
    }

    private static byte[] stored(Sample sample, TestTable rows, Consumer<TestStream> last) throws IOException {
        Path file = FOLDER.resolve(sample.name + ".state");
        if (Boolean.getBoolean("mullion.addSamples") && !Files.exists(file)) {
            try (TestStream stream = new TestStream(sample.plan, rows, sample.options)) {
                stream.push(rows);
                last.accept(stream);
                Files.write(file, stream.checkpoint(), StandardOpenOption.CREATE_NEW);
            }
        }
        return Files.readAllBytes(file);
    }

    private static Map<String, String> factsOf(byte[] checkpoint) throws IOException {
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader reader = new ArrowStreamReader(new ByteArrayInputStream(checkpoint), allocator)) {
            return reader.getVectorSchemaRoot().getSchema().getCustomMetadata();
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void resumesToTheResultsOfOneRun(Sample sample) throws IOException {
        TestTable table = table(sample.table);
        int cut = table.rowCount() - 8;
        byte[] checkpoint = stored(sample, range(table, 0, cut), stream -> {});
        Map<Long, List<Object>> found;
        try (TestStream stream = new TestStream(sample.plan, checkpoint, sample.options)) {
            found = byId(List.of(
                    stream.push(range(table, cut, cut + 1)),
                    stream.push(range(table, cut + 1, table.rowCount())),
                    stream.finish()));
        }

        assertThat(found).hasSize(8 + Integer.parseInt(factsOf(checkpoint).get("mullion.checkpoint.waiting_rows")));
        Map<Long, List<Object>> expected = byId(List.of(table.apply(sample.plan)));
        found.forEach((id, row) -> assertThat(row).as("row %s", id).isEqualTo(expected.get(id)));
    }

    @Test
    void aFinishedStreamStaysFinished() throws IOException {
        Sample sample = new Sample("finished", each("lead(x)", "# OVER w"));
        TestTable table = table(sample.table);
        try (TestStream stream =
                new TestStream(sample.plan, stored(sample, table, TestStream::finish), sample.options)) {
            assertThatThrownBy(() -> stream.push(table)).hasMessageContaining("has finished");
        }
    }

    @Test
    void everyFunctionThatStreamsHasASample() {
        String requests =
                samples().stream().map(sample -> sample.plan.toString()).collect(Collectors.joining());

        assertThat(Mullion.functions())
                .map(FunctionInfo::name)
                .filteredOn(name -> !requests.contains(" " + name + "("))
                .containsExactlyInAnyOrder("percent_rank", "cume_dist", "ntile", "ratio_to_report");
    }

    @Test
    void everyFileIsResumed() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            assertThat(files.map(file -> file.getFileName().toString()).filter(name -> name.endsWith(".state")))
                    .isSubsetOf(Stream.concat(samples().stream().map(Sample::name), Stream.of("finished"))
                            .map(name -> name + ".state")
                            .toList());
        }
    }
}
