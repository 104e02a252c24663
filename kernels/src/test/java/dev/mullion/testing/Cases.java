package dev.mullion.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.WindowPlan;
import dev.mullion.model.MullionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs conformance cases: a JSON object a line, with a request ({@code spec}), its input ({@code columns}), and either
 * the {@code expected} columns, with optional {@code types}, or text that the {@code error} must contain. A case may
 * name text that a {@code warning} must contain, and a relative {@code tolerance}, of which 0 is bit for bit. A column may
 * have a {@code timezone}, its values being in UTC, or as an ordered dictionary its {@code levels}.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> cases() {
 *     return Cases.of("/cases/sql.jsonl", "sql", Mullion::sql);
 * }
 * }</pre>
 */
public final class Cases {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final double TOLERANCE = 1e-9;
    private static final List<Run> RUNS =
            List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(2).withThreads(3).withBatches(7));

    private Cases() {}

    /** A test for each of the dialect's cases in a resource. Each runs on one root, and in batches with tiny tiles. */
    public static Stream<DynamicTest> of(String resource, String dialect, Function<String, WindowPlan> parser) {
        try (InputStream in = Cases.class.getResourceAsStream(resource)) {
            List<JsonNode> cases = JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll().stream()
                    .filter(test -> test.get("dialect").asText().equals(dialect))
                    .toList();
            assertThat(cases).as("%s cases in %s", dialect, resource).isNotEmpty();
            return cases.stream()
                    .map(test -> DynamicTest.dynamicTest(
                            test.get("id").asText(), () -> RUNS.forEach(run -> check(test, parser, run))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void check(JsonNode test, Function<String, WindowPlan> parser, Run run) {
        String id = test.get("id").asText();
        String request = test.get("spec").isTextual()
                ? test.get("spec").asText()
                : test.get("spec").toString();
        TestTable input = input(test.get("columns"));
        if (test.has("error")) {
            assertThatThrownBy(() -> run.apply(parser.apply(request), input), "%s", id)
                    .isInstanceOf(MullionException.class)
                    .message()
                    .containsIgnoringCase(test.get("error").asText());
            return;
        }
        TestTable result = run.apply(parser.apply(request), input);
        if (test.has("warning")) {
            assertThat(input.warnings(parser.apply(request)))
                    .as("%s: warnings", id)
                    .anySatisfy(warning -> assertThat(warning)
                            .containsIgnoringCase(test.get("warning").asText()));
        }
        for (Map.Entry<String, JsonNode> expected : test.get("expected").properties()) {
            List<Object> values = result.values(expected.getKey());
            assertThat(same(values, expected.getValue(), test.path("tolerance")))
                    .withFailMessage(
                            "%s (%s): %s is%n%s, expected%n%s in%n%s",
                            id, run, expected.getKey(), values, expected.getValue(), request)
                    .isTrue();
        }
        for (Map.Entry<String, JsonNode> type : test.path("types").properties()) {
            assertThat(result.type(type.getKey()))
                    .as("%s: type of %s", id, type.getKey())
                    .isEqualTo(type.getValue().asText());
        }
    }

    private static TestTable input(JsonNode columns) {
        TestTable table = Tables.empty();
        for (JsonNode column : columns) {
            List<String> values = column.get("values")
                    .valueStream()
                    .map(value -> value.isNull() ? null : value.asText())
                    .toList();
            String name = column.get("name").asText();
            String type = column.get("type").asText().replace("ordered ", "ordered_");
            table = table.withColumn(
                    name,
                    column.has("timezone")
                            ? type.replace("]", ", " + column.get("timezone").asText() + "]")
                            : type,
                    values);
            if (column.has("levels")) {
                table = table.withLevels(
                        name,
                        column.get("levels").valueStream().map(JsonNode::asText).toArray());
            }
        }
        return table;
    }

    private static boolean same(Object actual, JsonNode expected, JsonNode tolerance) {
        if (actual == null || expected.isNull()) {
            return actual == null && expected.isNull();
        } else if (actual instanceof List<?> list) {
            return expected.isArray()
                    && list.size() == expected.size()
                    && IntStream.range(0, list.size()).allMatch(i -> same(list.get(i), expected.get(i), tolerance));
        } else if (actual instanceof LocalDateTime stamp) {
            return stamp.equals(LocalDateTime.parse(expected.asText()));
        } else if (!(actual instanceof Number) || expected.isBoolean()) {
            return actual.toString().equals(expected.asText());
        } else if (!(actual instanceof Double) && !expected.isFloatingPointNumber()) {
            return Values.exact(actual).compareTo(new BigDecimal(expected.asText())) == 0;
        }
        double found = ((Number) actual).doubleValue();
        double wanted = Double.parseDouble(expected.asText());
        double allowed = tolerance.isNumber()
                ? tolerance.asDouble() * Math.abs(wanted)
                : TOLERANCE * Math.max(1, Math.abs(wanted));
        return Double.isFinite(wanted) ? Math.abs(found - wanted) <= allowed : Double.compare(found, wanted) == 0;
    }
}
