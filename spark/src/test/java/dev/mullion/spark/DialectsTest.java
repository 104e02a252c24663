package dev.mullion.spark;

import static dev.mullion.spark.LocalEngineTest.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Aggregate;
import org.junit.jupiter.api.Test;

/** Every kind of plan reaches the executors, and gives there what it gives locally. */
class DialectsTest extends SparkTest {
    @Test
    void pulse() {
        WindowPlan plan = Mullion.pulse("""
                {"windows": [
                   {"type": "WIN_DELTA", "field": "x", "partition_by": ["g"], "order_by": [{"field": "k"}]},
                   {"type": "WIN_EWMA", "field": "x", "partition_by": ["g"], "order_by": [{"field": "k", "desc": true}],
                    "params": {"alpha": 0.25}, "frame": {"mode": "rows", "preceding": 2, "following": 0}}],
                 "sort": [{"field": "k", "desc": true}]}""");
        assertThat(Events.collect(MullionSpark.apply(EVENTS.dataset(), plan, BY_ID)))
                .isEqualTo(EVENTS.local(plan));
    }

    @Test
    void ggaction() {
        assertSameRows(EVENTS, Mullion.ggaction("""
                {id: "w", partitionBy: ["g"], sortBy: [{field: "k", order: "descending"}], operations: [
                  {op: "cumulativeSum", field: "id", as: "total"},
                  {op: "lag", field: "total", as: "before", default: 0},
                  {op: "movingMean", field: "before", as: "smooth", frame: {preceding: 2, following: 1}}]}"""), BY_ID);
    }

    @Test
    void tamr() {
        assertSameRows(EVENTS, Mullion.tamr("""
                WINDOW x - avg(x) AS above, lag(s, 2) AS earlier BY g ORDER BY k;
                WINDOW rank() AS place BY s ORDER BY above;"""), BY_ID);
    }

    @Test
    void vega() {
        assertSameRows(EVENTS, Mullion.vega("""
                {"type": "window", "groupby": ["s"], "frame": [-3, 3],
                 "ops": ["row_number", "median", "prev_value"], "fields": [null, "x", "t"], "as": ["n", "x", "p"]}"""), BY_ID);
    }

    @Test
    void vegaTransforms() {
        assertSameRows(EVENTS, Mullion.vega("""
                [{"filter": "datum.k > 1"}, {"bin": {"extent": [-100, 400]}, "field": "x", "as": "b"},
                 {"timeUnit": "yearmonth", "field": "t", "as": "m"},
                 {"joinaggregate": [{"op": "mean", "field": "x", "as": "mean"}], "groupby": ["g"]},
                 {"calculate": "datum.x - datum.mean", "as": "above"},
                 {"aggregate": [{"op": "max", "field": "above", "as": "most"}], "groupby": ["b", "m"]}]"""), BY_ID);
    }

    @Test
    void anAggregateOfTheUsers() {
        WindowPlan plan = Mullion.sql("squares(x) OVER (PARTITION BY g ORDER BY t ROWS 3 PRECEDING) AS r");
        assertSameRows(EVENTS, plan.withAggregate("squares", new SumOfSquares()), BY_ID);
    }

    private record SumOfSquares() implements Aggregate<Double> {
        @Override
        public Double empty() {
            return 0.0;
        }

        @Override
        public Double add(Double state, double[] arguments) {
            return state + arguments[0] * arguments[0];
        }

        @Override
        public Double combine(Double earlier, Double later) {
            return earlier + later;
        }

        @Override
        public Double finish(Double state) {
            return state;
        }
    }
}
