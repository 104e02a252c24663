package dev.mullion.spark;

import dev.mullion.spark.extension.Seqs;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoder;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.DeserializeToObject;
import org.apache.spark.sql.catalyst.plans.logical.FlatMapGroupsWithState;
import org.apache.spark.sql.catalyst.plans.logical.LogicalGroupState;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MapPartitions;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Function3;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * {@code mapPartitions} and {@code flatMapGroupsWithState} on Spark's internal rows. The public methods would turn every
 * value into a Java object and back, and the way through an RDD would run the shuffles before it at once.
 */
final class RowMapping {
    private RowMapping() {}

    /** @param function from a task's {@code InternalRow}s to those of the schema; either side may reuse its row */
    static Dataset<Row> apply(
            Dataset<Row> input, Function1<Iterator<Object>, Iterator<Object>> function, StructType schema) {
        var classic = (org.apache.spark.sql.classic.Dataset<Row>) input;
        LogicalPlan child = classic.logicalPlan();
        Expression row = structOf(child.output());
        LogicalPlan packed = new DeserializeToObject(row, attribute(row.dataType()), child);
        return unpacked(new MapPartitions(function, attribute(schema), packed), schema, classic);
    }

    /**
     * Groups a stream by its last columns. Unlike {@code transformWithState}, this works with every state store.
     *
     * @param function from a key, its new rows without those columns, and its state of bytes, to rows of the schema
     */
    @SuppressWarnings("unchecked")
    static Dataset<Row> withState(
            Dataset<Row> input,
            int keyColumns,
            Function3<Object, Iterator<Object>, LogicalGroupState<Object>, Iterator<Object>> function,
            GroupStateTimeout timeout,
            StructType schema) {
        var classic = (org.apache.spark.sql.classic.Dataset<Row>) input;
        LogicalPlan child = classic.logicalPlan();
        List<Attribute> columns = Seqs.toList(child.output());
        Seq<Attribute> values = Seqs.of(columns.subList(0, columns.size() - keyColumns));
        Seq<Attribute> keys = Seqs.of(columns.subList(columns.size() - keyColumns, columns.size()));
        boolean oneRowPerGroup = false;
        boolean hasInitialState = false;
        LogicalPlan mapped = new FlatMapGroupsWithState(
                function,
                structOf(keys),
                structOf(values),
                keys,
                values,
                attribute(schema),
                ExpressionEncoder.apply((AgnosticEncoder<Object>) (Object) Encoders.BINARY()),
                OutputMode.Append(),
                oneRowPerGroup,
                timeout,
                hasInitialState,
                keys,
                values,
                structOf(keys),
                classic.sparkSession().emptyDataFrame().logicalPlan(),
                child);
        return unpacked(mapped, schema, classic);
    }

    private static Expression structOf(Seq<Attribute> columns) {
        return CreateStruct.apply(Seqs.of(new ArrayList<Expression>(Seqs.toList(columns))));
    }

    private static Dataset<Row> unpacked(
            LogicalPlan structs, StructType schema, org.apache.spark.sql.classic.Dataset<Row> input) {
        return org.apache.spark.sql.classic.Dataset.ofRows(
                input.sparkSession(), new SerializeFromObject(fieldsOf(schema), structs));
    }

    private static Attribute attribute(DataType type) {
        return DataTypeUtils.toAttribute(new StructField("row", type, false, Metadata.empty()));
    }

    private static Seq<NamedExpression> fieldsOf(StructType schema) {
        Expression row = new BoundReference(0, schema, false);
        List<NamedExpression> fields = new ArrayList<>();
        for (int i = 0; i < schema.size(); i++) {
            fields.add(new Alias(
                    new GetStructField(row, i, Option.empty()),
                    schema.apply(i).name(),
                    NamedExpression.newExprId(),
                    Seqs.of(List.of()),
                    Option.empty(),
                    Seqs.of(List.of())));
        }
        return Seqs.of(fields);
    }
}
