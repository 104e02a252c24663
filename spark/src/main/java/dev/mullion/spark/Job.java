package dev.mullion.spark;

import dev.mullion.WindowPlan;
import dev.mullion.engine.fragment.DistributedPlan;
import java.io.Serializable;
import org.apache.spark.sql.types.StructType;

/**
 * All that the driver knows of a run. A bound plan holds kernels and cannot be serialized, so each task binds the job again
 * and arrives at the same fragments.
 *
 * @param zone the session's time zone, whose calendar timestamps follow
 */
record Job(WindowPlan plan, StructType input, boolean isStream, String zone, SparkOptions options)
        implements Serializable {
    BoundJob bind() {
        return new BoundJob(this, DistributedPlan.bind(plan, SparkTypes.toArrow(input, zone)));
    }
}
