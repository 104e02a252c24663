package dev.mullion.spark;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.fragment.DistributedPlan;
import dev.mullion.engine.fragment.PlanFragment;
import dev.mullion.engine.fragment.StreamTask;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Spelling;
import dev.mullion.model.tree.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampType;

/** A job with its fragments, checked against what Spark can do with them. */
final class BoundJob {
    private final Job job;
    private final DistributedPlan plan;
    private final List<Integer> inputOrder;
    private final List<PlanFragment> fragments;

    BoundJob(Job job, DistributedPlan plan) {
        this.job = job;
        this.plan = plan;
        plan.readColumns().stream().filter(this::isInput).forEach(this::checkCollation);
        checkNestedCollations();
        inputOrder = job.options().inputOrder().stream().map(this::orderKey).toList();
        fragments = job.isStream() ? plan.streamFragments(inputOrder) : plan.fragments(inputOrder);
        checkPartitioned();
        fragments.forEach(BoundJob::checkLimit);
    }

    DistributedPlan plan() {
        return plan;
    }

    List<PlanFragment> fragments() {
        return fragments;
    }

    List<Integer> inputOrder() {
        return inputOrder;
    }

    /** The fragment that has a stream's windows, and so a state. */
    Optional<PlanFragment.Compute> statefulFragment() {
        return fragments.stream()
                .filter(fragment -> job.isStream())
                .map(PlanFragment.Compute.class::cast)
                .filter(PlanFragment.Compute::hasWindow)
                .findFirst();
    }

    StreamTask streamTask(BufferAllocator allocator) {
        return plan.streamTask(
                statefulFragment().orElseThrow(),
                this::exchangedField,
                column -> hasWatermark(job.input().apply(column)),
                allocator,
                job.options().streamOptions());
    }

    private static boolean hasWatermark(StructField field) {
        return field.dataType() instanceof TimestampType && field.metadata().contains(EventTimeWatermark.delayKey());
    }

    /** The Arrow field of a column's values as they go to and from Spark. */
    Field exchangedField(int column) {
        return isInput(column) ? plan.field(column) : SparkTypes.exchanged(plan.field(column));
    }

    /** Rows leave a state after the watermark has passed them, so there it no longer speaks of any column. */
    StructField sparkField(int column, String name) {
        if (isInput(column)) {
            StructField field = job.input().apply(column);
            MetadataBuilder metadata = new MetadataBuilder().withMetadata(field.metadata());
            if (statefulFragment().isPresent()) {
                metadata.remove(EventTimeWatermark.delayKey());
            }
            return new StructField(name, field.dataType(), field.nullable(), metadata.build());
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
        Optional<String> reason = plan.unpartitionedColumn()
                .map(column -> "the window of \"" + plan.field(column).getName() + "\" has no partition keys")
                .or(() -> statefulFragment()
                        .filter(fragment ->
                                fragment.partitionKeys().orElseThrow().isEmpty())
                        .map(fragment -> "a stream is grouped by the partition keys that all its windows share,"
                                + " and these share none"));
        if (reason.isPresent() && !job.options().allowsSingleTask()) {
            throw new RequestException(reason.get() + ", so one task would get"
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

    /** A nested value may be moved and counted whatever text it holds. */
    private void checkNestedCollations() {
        for (Field field : plan.fieldsReadInside()) {
            SparkTypes.collatedTextIn(field).ifPresent(text -> {
                String columns = plan.readColumns().stream()
                        .filter(column -> isInput(column)
                                && SparkTypes.collatedTextIn(plan.field(column)).isPresent())
                        .map(column -> "\"" + plan.field(column).getName() + "\"")
                        .collect(Collectors.joining(" or "));
                throw new RequestException("the plan reads a " + text + " inside column " + columns
                        + ", and Mullion compares text by its bytes; cast the column to a type without collations");
            });
        }
    }
}
