package dev.mullion.spark.extension;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** The columns that the engine is given, which Spark evaluates, and the bounds on their values. */
final class Inputs {
    private final List<Expression> expressions = new ArrayList<>();
    private final List<Guard> guards = new ArrayList<>();

    List<Expression> expressions() {
        return List.copyOf(expressions);
    }

    List<Guard> guards() {
        return List.copyOf(guards);
    }

    static String name(int column) {
        return "c" + column;
    }

    /** The name of a column that is compared or computed with. */
    String operand(Expression value) {
        return name(operandColumn(value));
    }

    /** The name of a column that is only picked from. A value without a plain type is packed, as a struct's bytes. */
    String picked(Expression value) {
        if (isPlain(value.dataType())) {
            return operand(value);
        }
        checkCannotFail(value);
        Expression struct = CreateStruct.create(Seqs.of(List.of(value)));
        return name(column(new If(new IsNull(value), new Literal(null, struct.dataType()), struct)));
    }

    void guard(Expression value, Guard.Rule rule, double limit, Expression subject) {
        guards.add(new Guard(operandColumn(value), storedType(value.dataType()), rule, limit, subject.sql()));
    }

    /** The column that has these values, or -1. */
    int find(Expression value) {
        return IntStream.range(0, expressions.size())
                .filter(column -> expressions.get(column).semanticEquals(value))
                .findFirst()
                .orElse(-1);
    }

    private int operandColumn(Expression value) {
        if (!isPlain(value.dataType())) {
            throw new Unsupported(value, "has the type " + value.dataType().simpleString());
        }
        checkCannotFail(value);
        return column(value);
    }

    private int column(Expression value) {
        if (find(value) < 0) {
            expressions.add(value);
        }
        return find(value);
    }

    /** Whether Arrow holds every value of a type, and the engine compares them as Spark does. */
    static boolean isPlain(DataType type) {
        return type instanceof StringType text
                ? text.isUTF8BinaryCollation()
                : type instanceof BinaryType || !(storedType(type) instanceof BinaryType);
    }

    static boolean isFloat(DataType type) {
        return type instanceof DoubleType || type instanceof FloatType;
    }

    /** The type as which values cross to Arrow. Times are mere counts there, so that no time zone comes into play. */
    static DataType storedType(DataType type) {
        if (type instanceof TimestampType || type instanceof TimestampNTZType || type instanceof DayTimeIntervalType) {
            return DataTypes.LongType;
        }
        if (type instanceof YearMonthIntervalType) {
            return DataTypes.IntegerType;
        }
        if (type instanceof StringType) {
            return DataTypes.StringType;
        }
        boolean isKept = type instanceof NumericType || type instanceof BooleanType || type instanceof DateType;
        return isKept ? type : DataTypes.BinaryType;
    }

    /**
     * Spark evaluates an argument only for rows that some frame holds, and Mullion for all. Nearly always Spark has
     * already moved it below the window.
     */
    private static void checkCannotFail(Expression value) {
        boolean isSafe = value instanceof Attribute
                || value instanceof Literal
                || value instanceof UnscaledValue
                || value instanceof KnownFloatingPointNormalized
                || value instanceof NormalizeNaNAndZero
                || value instanceof BinaryComparison
                || value instanceof IsNull
                || value instanceof IsNotNull
                || value instanceof And
                || value instanceof Or
                || value instanceof Not
                || value instanceof If
                || (value instanceof Cast cast
                        && cast.child().dataType() instanceof NumericType
                        && (cast.dataType() instanceof DoubleType
                                || Cast.canUpCast(cast.child().dataType(), cast.dataType())));
        if (!isSafe) {
            throw new Unsupported(value, "would be evaluated for more rows than in Spark");
        }
        Seqs.toList(value.children()).forEach(Inputs::checkCannotFail);
    }
}
