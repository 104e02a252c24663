package dev.mullion.dialect;

import static dev.mullion.dialect.Checks.assertRefused;
import static dev.mullion.dialect.Checks.explain;
import static dev.mullion.dialect.Checks.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for a request in any dialect. */
class RequestsTest {
    private static final TestTable READINGS = Tables.of("g int32", 1, 2, 1, 1, 2)
            .with(
                    "t timestamp[us]",
                    "2024-01-03T00:00",
                    "2024-01-01T00:00",
                    "2024-01-01T00:00",
                    "2024-01-02T00:00",
                    "2024-01-05T00:00")
            .with("x float64", 1, 2, 4, null, 16);

    private static final List<Function<String, WindowPlan>> JSON_DIALECTS =
            List.of(Mullion::pulse, Mullion::ggaction, Mullion::vega);

    static Stream<Arguments> requestsAndTheirSql() {
        String mean = "avg(x) OVER (PARTITION BY g ORDER BY t ROWS 2 PRECEDING) AS r";
        return Stream.of(
                arguments(named("Pulse", Mullion.pulse("""
                        {windows: [{type: 'WIN_DELTA', field: 'x', label: 'r', partition_by: ['g'], order_by: [{field: 't'}]}]}""")), "delta(x) OVER (PARTITION BY g ORDER BY t) AS r"),
                arguments(named("ggaction", Mullion.ggaction("""
                        {id: 'w', partitionBy: 'g', sortBy: [{field: 't'}],
                         operations: [{op: 'movingMean', field: 'x', as: 'r', frame: {preceding: 2}, missing: 'skip'}]}""")), mean),
                arguments(named("Tamr", Mullion.tamr("WINDOW avg(x) AS r BY g ORDER BY t ROWS 2 PRECEDING;")), mean),
                arguments(named("Vega", Mullion.vega("""
                        {window: [{op: 'mean', field: 'x', as: 'r'}], groupby: ['g'], sort: [{field: 't'}], frame: [-2, 0]}""")), mean));
    }

    @ParameterizedTest
    @MethodSource("requestsAndTheirSql")
    void takesTheSamePassAndAlgorithmAsSql(WindowPlan plan, String sql) {
        assertThat(run(plan, READINGS)).isEqualTo(READINGS.sql(sql));
        // Vega sorts nulls first, and its frames take in peers.
        assertThat(explain(plan, READINGS).replace(" NULLS FIRST", "").replace(", their peers", ""))
                .isEqualTo(explain(Mullion.sql(sql), READINGS));
    }

    @ParameterizedTest
    @MethodSource("requestsAndTheirSql")
    void survivesSerializationAndRunsOnNoRows(WindowPlan plan, String sql) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(plan);
        }
        WindowPlan copy =
                (WindowPlan) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertThat(READINGS.apply(copy)).isEqualTo(READINGS.sql(sql));
        assertThat(READINGS.take(List.of()).apply(copy).values("r")).isEmpty();
    }

    @Test
    void aJavaScriptLiteralPassesForJson() {
        WindowPlan plan = Mullion.vega("{ops: ['count',], /* all */ 'frame': [null, null], // rows\n}");
        assertThat(READINGS.apply(plan).values("count")).containsOnly(5.0);
    }

    @Test
    void brokenJsonIsRefusedWithItsPlace() {
        for (Function<String, WindowPlan> dialect : JSON_DIALECTS) {
            assertRefused(
                    () -> dialect.apply("{\n  a: [1 2]}"),
                    RequestException.class,
                    null,
                    "line 2, column 9: the request is not JSON");
            assertRefused(() -> dialect.apply("{} {}"), RequestException.class, null, "not JSON");
            assertRefused(() -> dialect.apply("{a: ["), RequestException.class, null, "not JSON");
        }
    }

    @Test
    void aRequestPastALimitIsRefused() {
        for (Function<String, WindowPlan> dialect : JSON_DIALECTS) {
            assertRefused(() -> dialect.apply("[".repeat(100_000)), RequestException.class, null, "limit of 200");
            assertRefused(() -> dialect.apply(" ".repeat(2 << 20)), RequestException.class, null, "limit of 1 MB");
        }
        assertRefused(
                () -> Mullion.vega("{ops: [" + "'rank',".repeat(10_001) + "]}"),
                RequestException.class,
                null,
                "limit of 10,000");
        assertRefused(
                () -> Mullion.tamr("WINDOW x BY g;".repeat(10_001)), RequestException.class, null, "limit of 10,000");
        assertRefused(
                () -> READINGS.apply(Mullion.tamr("WINDOW " + "(".repeat(50_000) + "x AS r BY g")),
                RequestException.class,
                null,
                "limit of 200");
        assertRefused(
                () -> READINGS.apply(Mullion.tamr("WINDOW " + "x + (".repeat(50_000) + "x AS r BY g")),
                RequestException.class,
                null,
                "limit of 200");
    }
}
