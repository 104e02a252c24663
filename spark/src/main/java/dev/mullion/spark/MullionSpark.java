package dev.mullion.spark;

import dev.mullion.WindowPlan;
import dev.mullion.engine.fragment.PlanFragment;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;

/** Runs plans on Spark, which shuffles rows by each window's partition keys and retries what fails. */
public final class MullionSpark {
    private MullionSpark() {}

    /** The same with {@link SparkOptions#defaults}. */
    public static Dataset<Row> apply(Dataset<Row> input, WindowPlan plan) {
        return apply(input, plan, SparkOptions.defaults());
    }

    /**
     * The plan's result, whose rows are in no particular order unless the plan sorts them. No job runs until an action
     * asks for it. That of a streaming Dataset is one too, to be written in append mode: each row comes once, when its
     * results are final.
     *
     * @throws RequestException if the plan does not fit the input's schema, the options do not allow it, or the input is
     *     a stream and some result needs all later rows
     */
    public static Dataset<Row> apply(Dataset<Row> input, WindowPlan plan, SparkOptions options) {
        if (!(input instanceof org.apache.spark.sql.classic.Dataset<Row> classic)) {
            throw new RequestException("Mullion needs a classic SparkSession; it cannot run through Spark Connect");
        }
        String zone = classic.sparkSession().sessionState().conf().sessionLocalTimeZone();
        Job job = new Job(plan, input.schema(), input.isStreaming(), zone, options);
        BoundJob bound = job.bind();
        List<PlanFragment> fragments = bound.fragments();

        // Columns go by their numbers until the end, since Spark reads dots and case in a name differently.
        Dataset<Row> rows = input.toDF(IntStream.range(0, input.schema().size())
                .mapToObj(MullionSpark::name)
                .toArray(String[]::new));
        for (int index = 0; index < fragments.size(); index++) {
            if (fragments.get(index) instanceof PlanFragment.Compute compute && job.isStream() && compute.hasWindow()) {
                rows = withState(rows, compute, job, bound);
            } else if (fragments.get(index) instanceof PlanFragment.Compute compute) {
                rows = RowMapping.apply(
                        shuffle(rows.select(columns(compute.inputs())), compute),
                        new FragmentFunction(job, index),
                        schemaOf(compute.outputs(), bound));
            } else {
                rows = arrange(rows, (PlanFragment.Arrange) fragments.get(index));
            }
        }
        return rows.select(IntStream.range(0, bound.plan().resultColumns().size())
                .mapToObj(position -> result(position, bound))
                .toArray(Column[]::new));
    }

    /** The fragment's inputs in the tasks that compute them, followed by the hash that {@link Runs} divides them by. */
    private static Dataset<Row> shuffle(Dataset<Row> rows, PlanFragment.Compute fragment) {
        Column[] keys = columns(fragment.partitionKeys().orElse(List.of()));
        if (keys.length > 0) {
            // Not the shuffle's own hash, on which the rows of one task partly agree.
            return rows.repartition(keys).withColumn("hash", functions.xxhash64(keys));
        }
        if (fragment.runsWithoutRows()) {
            // Spark plans no task for a table that it finds empty, so a row without a hash stands in, and is skipped.
            Dataset<Row> standIn = rows.sparkSession()
                    .range(1)
                    .select(functions.lit(null).cast("long").as("hash"));
            return rows.withColumn("hash", functions.lit(0L))
                    .unionByName(standIn, true)
                    .repartition(1);
        }
        return (fragment.hasWindow() ? rows.repartition(1) : rows).withColumn("hash", functions.lit(0L));
    }

    /** Runs a stream's windows. Spark sees a watermark only on a column that they follow, and else drops no row. */
    private static Dataset<Row> withState(Dataset<Row> rows, PlanFragment.Compute fragment, Job job, BoundJob bound) {
        OptionalInt watermarked = bound.streamTask(ArrowUtils.rootAllocator()).watermarkedInput();
        List<Column> values = new ArrayList<>();
        for (int slot : fragment.inputs()) {
            StructField field = watermarked.equals(OptionalInt.of(values.size()))
                    ? job.input().apply(slot)
                    : bound.sparkField(slot, name(slot));
            values.add(column(slot).as(name(slot), field.metadata()));
        }
        List<Column> keys = new ArrayList<>();
        for (int slot : fragment.partitionKeys().orElseThrow()) {
            keys.add(stateKey(column(slot), bound.sparkField(slot, name(slot)).dataType()));
        }
        if (keys.isEmpty()) {
            keys.add(functions.lit(0));
        }
        keys.forEach(key ->
                values.add(key.as("key" + (values.size() - fragment.inputs().size()), Metadata.empty())));
        return RowMapping.withState(
                rows.select(values.toArray(Column[]::new)),
                keys.size(),
                new StreamFunction(job),
                watermarked.isPresent() ? GroupStateTimeout.EventTimeTimeout() : GroupStateTimeout.NoTimeout(),
                schemaOf(fragment.outputs(), bound));
    }

    /** The state store compares keys by their bits, in which equal floats can differ. */
    private static Column stateKey(Column key, DataType type) {
        return type instanceof DoubleType || type instanceof FloatType
                ? functions.nanvl(key.plus(0.0), functions.lit(Double.NaN))
                : key;
    }

    private static Dataset<Row> arrange(Dataset<Row> rows, PlanFragment.Arrange fragment) {
        Dataset<Row> sorted = fragment.order().isEmpty()
                ? rows
                : rows.orderBy(
                        fragment.order().stream().map(MullionSpark::sortKey).toArray(Column[]::new));
        Dataset<Row> rest = fragment.offset() == 0 ? sorted : sorted.offset((int) fragment.offset());
        return fragment.count() == Step.Select.NO_LIMIT ? rest : rest.limit((int) fragment.count());
    }

    private static Column sortKey(PlanFragment.SortKey key) {
        Column column = column(key.column());
        if (key.descending()) {
            return key.nullsFirst() ? column.desc_nulls_first() : column.desc_nulls_last();
        }
        return key.nullsFirst() ? column.asc_nulls_first() : column.asc_nulls_last();
    }

    private static StructType schemaOf(List<Integer> slots, BoundJob bound) {
        return new StructType(
                slots.stream().map(slot -> bound.sparkField(slot, name(slot))).toArray(StructField[]::new));
    }

    private static Column result(int position, BoundJob bound) {
        int slot = bound.plan().resultColumns().get(position);
        StructField field = bound.sparkField(
                slot, bound.plan().resultSchema().getFields().get(position).getName());
        return column(slot).as(field.name(), field.metadata());
    }

    private static Column[] columns(List<Integer> slots) {
        return slots.stream().map(MullionSpark::column).toArray(Column[]::new);
    }

    private static Column column(int slot) {
        return functions.col(name(slot));
    }

    private static String name(int slot) {
        return "slot" + slot;
    }
}
