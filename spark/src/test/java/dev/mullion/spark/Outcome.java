package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.spark.extension.MullionWindowExec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** What a query gave: its rows or its error's condition, and the operators that ran. */
record Outcome(StructType schema, List<List<Object>> rows, String error, List<SparkPlan> operators) {
    static Outcome of(SparkSession session, String sql, boolean enabled) {
        session.conf().set("spark.mullion.enabled", enabled);
        Dataset<Row> result = session.sql(sql);
        List<List<Object>> rows = new ArrayList<>();
        Throwable failure = catchThrowable(() -> rows.addAll(Events.collect(result)));
        return new Outcome(
                result.schema(),
                rows,
                failure == null ? null : conditionOf(failure),
                operatorsOf(result.queryExecution().executedPlan()).toList());
    }

    /** Runs a query with the extension on and off, checks that they agree row by row, and gives the former. */
    static Outcome agreed(SparkSession session, String sql) {
        Outcome expected = of(session, sql, false);
        Outcome actual = of(session, sql, true);
        assertThat(expected.windows()).isEmpty();
        assertThat(actual.error).as(sql).isEqualTo(expected.error);
        assertThat(actual.schema).as(sql).isEqualTo(expected.schema);
        assertThat(actual.rows.size()).as(sql).isEqualTo(expected.rows.size());
        for (int row = 0; row < expected.rows.size(); row++) {
            for (int column = 0; column < expected.schema.size(); column++) {
                Object ours = actual.rows.get(row).get(column);
                Object sparks = expected.rows.get(row).get(column);
                if (!Objects.deepEquals(ours, sparks) && !differByRounding(ours, sparks)) {
                    throw new AssertionError("%s is %s, and in Spark %s, on row %d of %s"
                            .formatted(expected.schema.apply(column).name(), ours, sparks, row, sql));
                }
            }
        }
        return actual;
    }

    /** Zeros of unlike sign do not. */
    private static boolean differByRounding(Object ours, Object sparks) {
        return ours instanceof Double a
                && sparks instanceof Double b
                && Double.isFinite(b)
                && Math.abs(a - b) > 0
                && Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));
    }

    List<SparkPlan> windows() {
        return operators.stream().filter(MullionWindowExec.class::isInstance).toList();
    }

    List<String> names() {
        return operators.stream().map(SparkPlan::nodeName).toList();
    }

    long metric(String name) {
        return windows().stream()
                .mapToLong(window -> window.metrics().apply(name).value())
                .sum();
    }

    /** Whether Mullion computed all windows, in every task. */
    boolean isMullions() {
        return error == null
                && !windows().isEmpty()
                && !names().contains("Window")
                && metric("numTasksHandedBack") == 0;
    }

    private static String conditionOf(Throwable failure) {
        return failure instanceof SparkThrowable known && known.getCondition() != null
                ? known.getCondition()
                : failure.getCause() == null ? failure.toString() : conditionOf(failure.getCause());
    }

    private static Stream<SparkPlan> operatorsOf(SparkPlan plan) {
        if (plan instanceof AdaptiveSparkPlanExec adaptive) {
            return operatorsOf(adaptive.executedPlan());
        }
        if (plan instanceof QueryStageExec stage) {
            return operatorsOf(stage.plan());
        }
        return Stream.concat(
                Stream.of(plan),
                CollectionConverters.asJava(plan.children()).stream().flatMap(Outcome::operatorsOf));
    }
}
