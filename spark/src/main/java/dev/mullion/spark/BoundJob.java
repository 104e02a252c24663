package dev.mullion.spark;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Spelling;
import dev.mullion.model.tree.Step;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** A job with its stages, checked against what Spark can do with them. */
final class BoundJob {
    private final Job job;
    private final Plan plan;
    private final List<PlanFragment> fragments;

    BoundJob(Job job, Plan plan) {
        this.job = job;
        this.plan = plan;
        plan.stages().forEach(this::check);
        fragments = FragmentPlanner.of(
                plan, job.options().inputOrder().stream().map(this::orderKey).toList());
        fragments.forEach(BoundJob::check);
    }

    Plan plan() {
        return plan;
    }

    List<PlanFragment> fragments() {
        return fragments;
    }

    /** The Arrow field of a slot's values as they go to and from Spark. */
    Field exchangedField(int slot) {
        return isInput(slot)
                ? plan.slots().get(slot)
                : SparkTypes.exchanged(plan.slots().get(slot));
    }

    StructField sparkField(int slot, String name) {
        if (isInput(slot)) {
            StructField field = job.input().apply(slot);
            return new StructField(name, field.dataType(), field.nullable(), field.metadata());
        }
        return new StructField(name, SparkTypes.toSpark(exchangedField(slot)), true, Metadata.empty());
    }

    private boolean isInput(int slot) {
        return slot < job.input().size();
    }

    private WindowOrder.Key orderKey(String name) {
        List<String> names = List.of(job.input().fieldNames());
        int slot = names.indexOf(name);
        if (slot < 0) {
            throw new RequestException("input order: unknown column \"" + name + "\"" + Spelling.hint(name, names));
        }
        if (slot != names.lastIndexOf(name)) {
            throw new RequestException("input order: several columns are named \"" + name + "\"");
        }
        if (ValueType.of(plan.slots().get(slot), null).kind() == Kind.OPAQUE) {
            throw new RequestException("input order: cannot sort by column \"" + name + "\" of type "
                    + job.input().apply(slot).dataType().simpleString());
        }
        checkCollation(slot);
        return new WindowOrder.Key(slot, false, false);
    }

    private void check(Stage stage) {
        stage.reads().stream().filter(this::isInput).forEach(this::checkCollation);
        if (stage.windowOrder().filter(window -> window.partition().isEmpty()).isPresent()
                && !job.options().allowsSingleTask()) {
            String name = plan.slots().get(stage.writes().get(0)).getName();
            throw new RequestException("the window of \"" + name + "\" has no partition keys, so one task would get"
                    + " all rows; add a key, or pass SparkOptions.defaults().withSingleTaskAllowed()");
        }
    }

    private static void check(PlanFragment fragment) {
        if (fragment instanceof PlanFragment.Arrange cut) {
            long count = cut.count() == Step.Select.NO_LIMIT ? 0 : cut.count();
            if (count > Integer.MAX_VALUE - cut.offset()) {
                throw new RequestException("on Spark, LIMIT and OFFSET may add up to at most " + Integer.MAX_VALUE);
            }
        }
    }

    /** Computing by bytes with a collated column would silently differ from what Spark does with it. */
    private void checkCollation(int slot) {
        StructField field = job.input().apply(slot);
        if (field.dataType() instanceof StringType text && !text.isUTF8BinaryCollation()) {
            throw new RequestException("column \"" + field.name() + "\" is a " + text.simpleString()
                    + ", and Mullion compares text by its bytes; convert it with collate(column, 'UTF8_BINARY')");
        }
    }
}
