package dev.mullion.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.DeserializeToObject;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MapPartitions;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * {@code Dataset.mapPartitions} on Spark's internal rows. The public method would turn every value into a Java object and
 * back, and the way through an RDD would run the shuffles before it at once.
 */
final class RowMapping {
    private RowMapping() {}

    /** @param function from a task's {@code InternalRow}s to those of the schema; either side may reuse its row */
    static Dataset<Row> apply(
            Dataset<Row> input, Function1<Iterator<Object>, Iterator<Object>> function, StructType schema) {
        var classic = (org.apache.spark.sql.classic.Dataset<Row>) input;
        LogicalPlan child = classic.logicalPlan();
        Expression row =
                CreateStruct.apply(seq(new ArrayList<Expression>(CollectionConverters.asJava(child.output()))));
        LogicalPlan packed = new DeserializeToObject(row, attribute(row.dataType()), child);
        LogicalPlan mapped = new MapPartitions(function, attribute(schema), packed);
        return org.apache.spark.sql.classic.Dataset.ofRows(
                classic.sparkSession(), new SerializeFromObject(fieldsOf(schema), mapped));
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
                    seq(List.of()),
                    Option.empty(),
                    seq(List.of())));
        }
        return seq(fields);
    }

    private static <T> Seq<T> seq(List<T> list) {
        return CollectionConverters.asScala(list).toList();
    }
}
