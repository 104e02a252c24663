package dev.mullion;

import static dev.mullion.model.Functions.col;
import static dev.mullion.model.Functions.lit;
import static dev.mullion.model.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.model.Expr;
import dev.mullion.model.Frame;
import dev.mullion.model.Window;
import dev.mullion.testing.Tables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.time.Period;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A plan can be printed, compared, used as a key and serialized. */
class PlanAsValueTest {
    private static final Window BY_DAY = Window.partitionBy("shop").orderBy("day");

    private static List<WindowPlan> different() {
        return Stream.concat(
                        Stream.of(
                                Mullion.sql("x AS r"),
                                Mullion.sql("y AS r"),
                                Mullion.vega("{type: 'window', ops: ['rank']}"),
                                Mullion.tamr("WINDOW x AS r BY x;"),
                                WindowPlan.of(col("x").as("other"))),
                        Stream.of(
                                        col("x"),
                                        lit("x"),
                                        lit(1),
                                        lit(1.0),
                                        lit(BigDecimal.ONE),
                                        col("x").cast("double"),
                                        col("x").minus(col("y")),
                                        col("y").minus(col("x")),
                                        sum("x").over(BY_DAY),
                                        sum("x").distinct().over(BY_DAY),
                                        sum("x").minCount(2).over(BY_DAY),
                                        sum("x").asFloat64().over(BY_DAY),
                                        sum("x").filter(col("y")).over(BY_DAY),
                                        sum("x").over(Window.partitionBy("shop", "day")),
                                        sum("x").over(BY_DAY, Frame.rows(-1, 0)),
                                        sum("x").over(BY_DAY, Frame.groups(-1, 0)),
                                        sum("x").over(BY_DAY, Frame.rows(-1, 0).excludeTies()),
                                        sum("x").over(BY_DAY, Frame.range(Period.ofDays(-1), Period.ZERO)),
                                        sum("x").over(BY_DAY, Frame.calendarRange(Period.ofDays(-1), Period.ZERO)))
                                .map(value -> WindowPlan.of(value.as("r"))))
                .toList();
    }

    @Test
    void plansAreEqualJustIfTheyWereMadeAlike() throws Exception {
        List<WindowPlan> plans = different();
        List<WindowPlan> again = different();
        for (int i = 0; i < plans.size(); i++) {
            assertThat(again.indexOf(plans.get(i))).isEqualTo(i);
            assertThat(again.lastIndexOf(copy(plans.get(i)))).isEqualTo(i);
            assertThat(again.get(i)).hasSameHashCodeAs(plans.get(i));
        }
    }

    @Test
    void aPlanShowsItsRequest() {
        assertThat(Mullion.sql("x + 1 AS r")).hasToString("WindowPlan[sql: x + 1 AS r]");
        assertThat(WindowPlan.of(
                        sum("x").over(BY_DAY, Frame.rows(-6, 0)).plus(lit(1)).as("r")))
                .hasToString("WindowPlan[(sum(\"x\") OVER (PARTITION BY \"shop\" ORDER BY \"day\""
                        + " ROWS BETWEEN 6 PRECEDING AND CURRENT ROW) + 1) AS \"r\"]");
    }

    @Test
    void neitherALongSumNorSharedOperandsAreTooMuch() throws Exception {
        Expr doubled = col("x");
        for (int i = 0; i < 20_000; i++) {
            doubled = doubled.plus(doubled).dividedBy(lit(2));
        }
        for (WindowPlan plan :
                List.of(WindowPlan.of(doubled.as("r")), Mullion.sql("x" + "*1".repeat(4000) + " AS r"))) {
            WindowPlan copy = copy(plan);
            assertThat(copy).isEqualTo(plan).hasSameHashCodeAs(plan);
            assertThat(plan.toString()).hasSizeLessThan(11_000);
            assertThat(Tables.of("x float64", 3).apply(copy).values("r")).containsExactly(3.0);
        }
    }

    private static WindowPlan copy(WindowPlan plan) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(plan);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            return (WindowPlan) in.readObject();
        }
    }
}
