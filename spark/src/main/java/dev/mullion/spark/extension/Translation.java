package dev.mullion.spark.extension;

import dev.mullion.Mullion;
import dev.mullion.engine.fragment.DistributedPlan;
import dev.mullion.engine.fragment.FragmentTask;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.util.ArrowUtils;
import scala.collection.immutable.Seq;

/**
 * A window operator as a request to the engine, with what Spark does before and after it.
 *
 * @param sql a statement on the columns of {@link #schema}
 * @param childOutput the operator's input
 * @param inputs the engine's columns, from a row of the input
 * @param carriesRow whether the bytes of that row follow them, which carries columns of any type and number
 * @param packed the statement's columns that hold the bytes of a row or a struct
 * @param outputs the operator's columns, from a row that has those structs and then the statement's columns
 */
record Translation(
        String sql,
        Seq<Attribute> childOutput,
        List<Expression> inputs,
        boolean carriesRow,
        List<Guard> guards,
        List<Packed> packed,
        List<Expression> outputs)
        implements Serializable {
    record Packed(int column, int fields) implements Serializable {}

    /** @throws RequestException if the engine refuses the statement */
    FragmentTask bind() {
        return DistributedPlan.bind(Mullion.sql(sql), schema()).wholeTask();
    }

    private Schema schema() {
        List<DataType> types = new ArrayList<>();
        inputs.forEach(input -> types.add(Inputs.storedType(input.dataType())));
        if (carriesRow) {
            types.add(DataTypes.BinaryType);
        }
        return new Schema(IntStream.range(0, types.size())
                .mapToObj(column ->
                        Field.nullable(Inputs.name(column), ArrowUtils.toArrowType(types.get(column), "UTC", false)))
                .toList());
    }
}
