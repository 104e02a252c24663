package dev.mullion.spark;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.fragment.DistributedPlan;
import dev.mullion.engine.fragment.PlanFragment;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Spelling;
import dev.mullion.model.tree.Step;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** A job with its fragments, checked against what Spark can do with them. */
final class BoundJob {
    private final Job job;
    private final DistributedPlan plan;
    private final List<PlanFragment> fragments;

    BoundJob(Job job, DistributedPlan plan) {
        this.job = job;
        this.plan = plan;
        plan.readColumns().stream().filter(this::isInput).forEach(this::checkCollation);
        checkPartitioned();
        fragments = plan.fragments(
                job.options().inputOrder().stream().map(this::orderKey).toList());
        fragments.forEach(BoundJob::checkLimit);
    }

    DistributedPlan plan() {
        return plan;
    }

    List<PlanFragment> fragments() {
        return fragments;
    }

    /** The Arrow field of a column's values as they go to and from Spark. */
    Field exchangedField(int column) {
        return isInput(column) ? plan.field(column) : SparkTypes.exchanged(plan.field(column));
    }

    StructField sparkField(int column, String name) {
        if (isInput(column)) {
            StructField field = job.input().apply(column);
            return new StructField(name, field.dataType(), field.nullable(), field.metadata());
        }
        return new StructField(name, SparkTypes.toSpark(exchangedField(column)), true, Metadata.empty());
    }

    private boolean isInput(int column) {
        return column < job.input().size();
    }

    private int orderKey(String name) {
        List<String> names = List.of(job.input().fieldNames());
        int column = names.indexOf(name);
        if (column < 0) {
            throw new RequestException("input order: unknown column \"" + name + "\"" + Spelling.hint(name, names));
        }
        if (column != names.lastIndexOf(name)) {
            throw new RequestException("input order: several columns are named \"" + name + "\"");
        }
        if (ValueType.of(plan.field(column), null).kind() == Kind.OPAQUE) {
            throw new RequestException("input order: cannot sort by column \"" + name + "\" of type "
                    + job.input().apply(column).dataType().simpleString());
        }
        checkCollation(column);
        return column;
    }

    private void checkPartitioned() {
        Optional<Integer> unpartitioned = plan.unpartitionedColumn();
        if (unpartitioned.isPresent() && !job.options().allowsSingleTask()) {
            String name = plan.field(unpartitioned.get()).getName();
            throw new RequestException("the window of \"" + name + "\" has no partition keys, so one task would get"
                    + " all rows; add a key, or pass SparkOptions.defaults().withSingleTaskAllowed()");
        }
    }

    private static void checkLimit(PlanFragment fragment) {
        if (fragment instanceof PlanFragment.Arrange cut) {
            long count = cut.count() == Step.Select.NO_LIMIT ? 0 : cut.count();
            if (count > Integer.MAX_VALUE - cut.offset()) {
                throw new RequestException("on Spark, LIMIT and OFFSET may add up to at most " + Integer.MAX_VALUE);
            }
        }
    }

    /** Computing by bytes with a collated column would silently differ from what Spark does with it. */
    private void checkCollation(int column) {
        StructField field = job.input().apply(column);
        if (field.dataType() instanceof StringType text && !text.isUTF8BinaryCollation()) {
            throw new RequestException("column \"" + field.name() + "\" is a " + text.simpleString()
                    + ", and Mullion compares text by its bytes; convert it with collate(column, 'UTF8_BINARY')");
        }
    }
}
