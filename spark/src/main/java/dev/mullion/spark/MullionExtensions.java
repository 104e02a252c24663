package dev.mullion.spark;

import dev.mullion.spark.extension.WindowStrategy;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/**
 * Makes a session run its windows on Mullion, when it is named in {@code spark.sql.extensions}. A window whose result
 * could differ from Spark's stays with Spark, and {@code spark.mullion.enabled=false} leaves it all of them.
 */
public final class MullionExtensions implements SparkSessionExtensionsProvider {
    /** Spark calls this by reflection. */
    public MullionExtensions() {}

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectPlannerStrategy(session -> new WindowStrategy());
        return BoxedUnit.UNIT;
    }
}
