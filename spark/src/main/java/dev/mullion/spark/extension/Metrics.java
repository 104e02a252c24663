package dev.mullion.spark.extension;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What the SQL tab shows of an operator. */
record Metrics(SQLMetric rows, SQLMetric time, SQLMetric spilled, SQLMetric memory, SQLMetric handedBack)
        implements Serializable {
    /** Marks a task that has not reported. */
    private static final long UNSET = -1;

    static Metrics register(SparkContext context) {
        return new Metrics(
                SQLMetrics.createMetric(context, "number of output rows"),
                SQLMetrics.createNanoTimingMetric(context, "sort and window time", UNSET),
                SQLMetrics.createSizeMetric(context, "spill size", UNSET),
                SQLMetrics.createSizeMetric(context, "peak memory", UNSET),
                SQLMetrics.createMetric(context, "number of tasks handed back to Spark"));
    }

    Map<String, SQLMetric> byName() {
        return Map.of(
                "numOutputRows", rows,
                "windowTime", time,
                "spillSize", spilled,
                "peakMemory", memory,
                "numTasksHandedBack", handedBack);
    }
}
