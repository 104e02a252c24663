package dev.mullion.spark.extension;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.window.WindowExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Sorts a task's rows and computes their windows. Its rows, order and partitioning are those of Spark's operator. */
public final class MullionWindowExec extends SparkPlan {
    private static final long serialVersionUID = 1;

    private final Seq<NamedExpression> windowExpression;
    private final Seq<Expression> partitionSpec;
    private final Seq<SortOrder> orderSpec;
    private final SparkPlan child;

    /** Made on demand, since Spark also copies plans where it has no session. */
    private @Nullable Metrics metrics;

    /** Spark copies a plan through this constructor, with the {@linkplain #productElement elements} as arguments. */
    public MullionWindowExec(
            Seq<NamedExpression> windowExpression,
            Seq<Expression> partitionSpec,
            Seq<SortOrder> orderSpec,
            SparkPlan child) {
        this.windowExpression = windowExpression;
        this.partitionSpec = partitionSpec;
        this.orderSpec = orderSpec;
        this.child = child;
    }

    /** @throws Unsupported if the result could differ from Spark's */
    Translation translate() {
        return Translator.translate(sparksWindow(child), conf().sessionLocalTimeZone());
    }

    @Override
    public RDD<InternalRow> doExecute() {
        WindowTask task = new WindowTask(translate(), Settings.memoryLimit(conf(), sparkContext()), ownMetrics());
        SparkPlan sorted = outputOrdering().isEmpty() ? child : new SortExec(outputOrdering(), false, child, 0);
        return new WindowRdd(child.execute(), task, sparksWindow(sorted).execute());
    }

    private WindowExec sparksWindow(SparkPlan input) {
        return new WindowExec(windowExpression, partitionSpec, orderSpec, input);
    }

    @Override
    public Seq<Attribute> output() {
        return sparksWindow(child).output();
    }

    @Override
    public Seq<Distribution> requiredChildDistribution() {
        return sparksWindow(child).requiredChildDistribution();
    }

    @Override
    public Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return sparksWindow(child).requiredChildOrdering().head();
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return scala.collection.immutable.Map.from(
                CollectionConverters.asScala(ownMetrics().byName()));
    }

    private synchronized Metrics ownMetrics() {
        if (metrics == null) {
            metrics = Metrics.register(sparkContext());
        }
        return metrics;
    }

    @Override
    public Seq<SparkPlan> children() {
        return Seqs.of(List.of(child));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new MullionWindowExec(windowExpression, partitionSpec, orderSpec, children.head());
    }

    private List<Object> elements() {
        return List.of(windowExpression, partitionSpec, orderSpec, child);
    }

    @Override
    public int productArity() {
        return elements().size();
    }

    @Override
    public Object productElement(int index) {
        return elements().get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof MullionWindowExec;
    }

    /** Spark reuses the shuffles and subqueries of equal plans. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MullionWindowExec that && elements().equals(that.elements());
    }

    @Override
    public int hashCode() {
        return elements().hashCode();
    }
}
