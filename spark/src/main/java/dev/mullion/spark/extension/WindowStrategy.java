package dev.mullion.spark.extension;

import dev.mullion.model.RequestException;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/**
 * Plans a window as a {@link MullionWindowExec}. A strategy runs before Spark adds shuffles and sorts, with or without
 * adaptive execution, so the sort beneath the window is never made.
 */
public final class WindowStrategy extends SparkStrategy {
    private static final Logger LOG = LoggerFactory.getLogger(WindowStrategy.class);

    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
        if (plan instanceof Window window && Settings.isEnabled(SQLConf.get())) {
            MullionWindowExec operator = new MullionWindowExec(
                    window.windowExpressions(), window.partitionSpec(), window.orderSpec(), planLater(window.child()));
            try {
                operator.translate().bind();
                return Seqs.of(List.of(operator));
            } catch (Unsupported | RequestException e) {
                LOG.info("A window stays with Spark: {}", e.getMessage());
            }
        }
        return Seqs.of(List.of());
    }
}
