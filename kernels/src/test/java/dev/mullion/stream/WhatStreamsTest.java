package dev.mullion.stream;

import static dev.mullion.stream.Streams.byId;
import static dev.mullion.stream.Streams.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestStream;
import dev.mullion.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A request streams with the bits of one run, or is refused before any data with the call and the reason. */
class WhatStreamsTest {
    private static final Map<String, Function<String, WindowPlan>> DIALECTS = Map.of(
            "pulse", Mullion::pulse, "ggaction", Mullion::ggaction, "tamr", Mullion::tamr, "vega", Mullion::vega);

    /** The cell of released.tsv that says whether a request takes a column of floats. */
    private static final int FLOAT64 = 8;

    private static final TestTable TABLE = Tables.of("id int64", 0, 1, 2, 3, 4, 5, 6, 7, 8)
            .with("g utf8", "a", "b", "a", "a", "b", "a", "a", "b", "a")
            .with("t int32", 1, 1, 2, 2, 3, 5, 6, 6, 9)
            .with("x float64", 0.1, 7, 2.5, -3, 1e9, 0.1, 4, 5, 6.7);

    private static void assertStreams(WindowPlan plan, TestTable table) {
        try (TestStream stream = new TestStream(plan, table, Options.defaults())) {
            List<TestTable> results = new ArrayList<>();
            for (int row = 0; row < table.rowCount(); row += 3) {
                results.add(stream.push(range(table, row, row + 3)));
                stream.restart();
            }
            results.add(stream.finish());
            assertThat(byId(results)).as("%s", plan).isEqualTo(byId(List.of(table.apply(plan))));
        }
    }

    @Test
    void theReleasedRequestsOfTheOtherDialects() throws IOException {
        List<String> refused = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of("src/test/resources/released.tsv"))) {
            String[] cells = line.split("\t", -1);
            if (DIALECTS.containsKey(cells[0]) && !cells[FLOAT64].equals("-")) {
                WindowPlan plan = DIALECTS.get(cells[0])
                        .apply(cells[1].replace("{ops:", "{groupby: ['g'], sort: {field: 't'}, frame: [-2, 1], ops:")
                                .replace("BY t ORDER", "BY g ORDER"));
                try {
                    assertStreams(plan, TABLE);
                } catch (RequestException refusal) {
                    refused.add(refusal.reason());
                }
            }
        }
        assertThat(refused)
                .map(reason ->
                        reason.replaceFirst("this request cannot run as a stream: \\w+ in \"(\\w+)\" needs .*", "$1"))
                .containsExactlyInAnyOrder("percent_rank", "cume_dist", "ntile_x");
    }

    @Test
    void intervalsAsPartitionKeys() {
        TestTable table = TABLE.with("p interval[year_month]", 1, 2, 1, null, 2, 1, null, 1, 2);
        assertStreams(
                Mullion.sql("sum(x) OVER (PARTITION BY p ORDER BY t) AS r, lead(p) OVER (ORDER BY t) AS s"), table);
        assertStreams(
                Mullion.sql("sum(x) OVER (ORDER BY p) AS r, max(p) OVER (ORDER BY p ROWS 1 PRECEDING) AS s"),
                TABLE.with("p interval[year_month]", -1, 2, 2, 2, 3, 12, 13, null, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT DISTINCT ON (g, x) * FROM t",
                "SELECT id, x + 1 AS y FROM t WHERE x > 0",
                "SELECT id, id AS again FROM t",
                "SELECT * FROM t QUALIFY rank() OVER (PARTITION BY g ORDER BY t) <= 2",
                "fill(nullif(x, 0.1)) OVER (PARTITION BY g ORDER BY t) AS r",
                "lag(lag(g || t) OVER (ORDER BY t)) OVER (ORDER BY t) AS r",
                "max(x::text) FILTER (WHERE g <> 'b') OVER (ORDER BY t) AS r",
                "arg_max(x::text, x) FILTER (WHERE lag(x) OVER (ORDER BY t) > 0) OVER (ORDER BY t ROWS 3 PRECEDING) AS r",
                "distributed_lag(x, [0.5, 0.25]) OVER (ORDER BY t) AS r",
                "rank() OVER () AS r, sum(x) OVER (ROWS 1 PRECEDING) AS s, lead(g) OVER (PARTITION BY g) AS u",
                "sum(x) OVER (PARTITION BY upper(g) ORDER BY t // 2, id RANGE CURRENT ROW) AS r",
                "count(DISTINCT [t, 1]) OVER (PARTITION BY g ROWS 2 PRECEDING) AS r"
            })
    void theseStream(String sql) {
        assertStreams(Mullion.sql(sql), TABLE);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 + sum(x) OVER () AS r | sum in \"r\" needs every later row",
                "count(*) OVER (RANGE CURRENT ROW) AS r | count in \"r\" needs every later row",
                "ratio_to_report(x) OVER (ORDER BY t) AS r | ratio_to_report in \"r\" needs every later row",
                "max(x) OVER (ORDER BY t ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING) AS r | max in \"r\" needs",
                "ntile(2) OVER (ORDER BY t) AS r | ntile in \"r\" needs the number of all",
                "lag(x, t) OVER (ORDER BY t) AS r | lag in \"r\" needs rows at an offset that comes from a column",
                "sum(x) OVER (ORDER BY t ROWS BETWEEN 1 PRECEDING AND t FOLLOWING) AS r | comes from a column",
                "lag(lead(x) OVER (ORDER BY t)) OVER (ORDER BY x) AS r | the window of \"r\" reads rows that wait",
                "SELECT * FROM t ORDER BY x LIMIT 2 | sorting its output",
                "SELECT * FROM t LIMIT 2 | LIMIT",
                "SELECT g, sum(x) FROM t GROUP BY g | GROUP BY"
            })
    void theseAreRefused(String sql, String reason) {
        assertThatThrownBy(() -> new TestStream(Mullion.sql(sql), TABLE, Options.defaults()))
                .isInstanceOf(RequestException.class)
                .hasMessageContainingAll("cannot run as a stream", reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rank() OVER (ORDER BY d)",
                "max(d) OVER (ROWS 1 PRECEDING)",
                "lag(d) OVER () < d",
                "mode(d) OVER (ROWS 1 PRECEDING)",
                "first(id ORDER BY d) OVER (ROWS 1 PRECEDING)",
                "max(lag(d) OVER ()) OVER (ROWS 1 PRECEDING)",
                "greatest(d, lag(d) OVER ())",
                "d > 'low'"
            })
    void theOrderOfADictionaryIsRefused(String call) {
        TestTable table = Tables.of("id int64", 1).with("d ordered_dictionary<utf8>", "low");
        assertThatThrownBy(() -> new TestStream(Mullion.sql(call + " AS r"), table, Options.defaults()))
                .hasMessageContaining("by the order of its dictionary");
    }
}
