package dev.mullion.spark.extension;

import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AnyValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovPopulation;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovSample;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import scala.Option;

/** Spark's window functions as Mullion's SQL, for those whose answers agree. */
final class Calls {
    private static final Map<Class<?>, String> RANKINGS = Map.of(
            RowNumber.class, "row_number()",
            Rank.class, "rank()",
            DenseRank.class, "dense_rank()",
            PercentRank.class, "percent_rank()",
            CumeDist.class, "cume_dist()");

    /** The aggregates that agree on all values. */
    private static final Map<Class<?>, String> AGGREGATES = Map.of(
            Min.class, "min",
            Max.class, "max",
            BitAndAgg.class, "bit_and",
            BitOrAgg.class, "bit_or",
            BitXorAgg.class, "bit_xor",
            StddevPop.class, "stddev_pop",
            VariancePop.class, "var_pop");

    /** A little less than 1, by more than a total of magnitudes can be misrounded. */
    private static final double MARGIN = 0.999;

    /** The digits that Spark adds to a decimal for its sum. */
    private static final int SUM_DIGITS = 10;

    private final Inputs inputs;

    Calls(Inputs inputs) {
        this.inputs = inputs;
    }

    /** The call up to its {@code OVER}. */
    String sql(Expression function) {
        if (RANKINGS.containsKey(function.getClass())) {
            return RANKINGS.get(function.getClass());
        }
        if (function instanceof NTile ntile) {
            return "ntile(" + constant(ntile.buckets()) + ")";
        }
        if (function instanceof FrameLessOffsetWindowFunction shift) {
            return shift(shift);
        }
        if (function instanceof NthValue nth) {
            return "nth_value(" + inputs.picked(nth.input()) + ", " + constant(nth.offset()) + ")"
                    + nulls(nth.ignoreNulls());
        }
        if (function instanceof AggregateExpression call && !call.isDistinct()) {
            return aggregate(call.aggregateFunction())
                    + (call.filter().isEmpty()
                            ? ""
                            : " FILTER (WHERE " + inputs.operand(call.filter().get()) + ")");
        }
        throw noEqual(function);
    }

    /** Whether the result is an int in Spark and an int64 in Mullion. */
    static boolean isRank(Expression function) {
        return function.dataType() instanceof IntegerType
                && (function instanceof NTile || RANKINGS.containsKey(function.getClass()));
    }

    private String shift(FrameLessOffsetWindowFunction shift) {
        long ahead = constant(shift.offset()).longValue();
        // The accessor is named "default", which Java cannot call.
        Expression fallback = shift.children().last();
        boolean hasDefault = !(fallback instanceof Literal literal && literal.value() == null);
        return (ahead < 0 ? "lag(" : "lead(") + inputs.picked(shift.input()) + ", " + Math.abs(ahead)
                + (hasDefault ? ", " + inputs.picked(fallback) : "") + ")" + nulls(shift.ignoreNulls() && ahead != 0);
    }

    private String aggregate(AggregateFunction function) {
        if (function instanceof First first) {
            return "first(" + inputs.picked(first.child()) + nulls(first.ignoreNulls()) + ")";
        }
        if (function instanceof AnyValue any) {
            return "first(" + inputs.picked(any.child()) + nulls(any.ignoreNulls()) + ")";
        }
        if (function instanceof Last last) {
            return "last(" + inputs.picked(last.child()) + nulls(last.ignoreNulls()) + ")";
        }
        if (function instanceof Count count && count.children().size() == 1) {
            Expression value = count.children().head();
            return "count(" + (value.nullable() ? inputs.picked(value) : "*") + ")";
        }
        if (function instanceof Sum sum && sum.child().dataType() instanceof NumericType) {
            guardSum(sum);
            return call("sum", sum);
        }
        // Spark takes the mean of small decimals as that of their digits, and rounds it again.
        if (function instanceof Average mean
                && mean.dataType() instanceof DoubleType
                && !(mean.child() instanceof UnscaledValue)) {
            return call("avg", mean);
        }
        if ((function instanceof Min || function instanceof Max) && Inputs.isFloat(function.dataType())) {
            // Of 0.0 and -0.0, Spark keeps the earlier.
            String value = inputs.operand(function.children().head());
            return (function instanceof Min ? "arg_min(" : "arg_max(") + value + ", " + value + ")";
        }
        if (function instanceof Percentile percentile) {
            return percentile(percentile);
        }
        return other(function);
    }

    private String other(AggregateFunction function) {
        if (function instanceof StddevSamp deviation && deviation.nullOnDivideByZero()) {
            return call("stddev_samp", function);
        }
        if (function instanceof VarianceSamp variance && variance.nullOnDivideByZero()) {
            return call("var_samp", function);
        }
        if (function instanceof CovPopulation || (function instanceof CovSample pair && pair.nullOnDivideByZero())) {
            Seqs.toList(function.children()).forEach(value -> guardFinite(value, function));
            return call(function instanceof CovSample ? "covar_samp" : "covar_pop", function);
        }
        String name = AGGREGATES.get(function.getClass());
        if (name == null) {
            throw noEqual(function);
        }
        return call(name, function);
    }

    private String percentile(Percentile call) {
        if (!(call.dataType() instanceof DoubleType)
                || call.reverse()
                || constant(call.frequencyExpression()).longValue() != 1) {
            throw noEqual(call);
        }
        Expression value = call.child().dataType() instanceof DoubleType
                ? call.child()
                : new Cast(call.child(), DataTypes.DoubleType, Option.empty());
        guardFinite(value, call);
        inputs.guard(value, Guard.Rule.UNSIGNED_ZERO, 0, call);
        return "quantile_cont(" + inputs.operand(value) + ", " + constant(call.percentageExpression()) + ")";
    }

    /** Spark wraps or fails as soon as a partial sum overflows, though the whole may fit. */
    private void guardSum(Sum sum) {
        DataType type = sum.child().dataType();
        if (type instanceof LongType) {
            inputs.guard(sum.child(), Guard.Rule.TOTAL, MARGIN * 0x1p63, sum);
        } else if (type instanceof DecimalType decimal
                && decimal.precision() + SUM_DIGITS > DecimalType.MAX_PRECISION()) {
            inputs.guard(sum.child(), Guard.Rule.TOTAL, MARGIN * Math.pow(10, DecimalType.MAX_PRECISION()), sum);
        }
    }

    /** Whether infinities give NaN depends on the order of Spark's arithmetic. */
    private void guardFinite(Expression value, Expression call) {
        inputs.guard(value, Guard.Rule.EACH, Double.POSITIVE_INFINITY, call);
    }

    private String call(String name, AggregateFunction function) {
        return Seqs.toList(function.children()).stream()
                .map(inputs::operand)
                .collect(Collectors.joining(", ", name + "(", ")"));
    }

    private static String nulls(boolean ignored) {
        return ignored ? " IGNORE NULLS" : "";
    }

    private static Number constant(Expression value) {
        if (value.foldable() && value.eval(InternalRow.empty()) instanceof Number number) {
            return number;
        }
        throw new Unsupported(value, "is not a constant number");
    }

    private static Unsupported noEqual(Expression function) {
        return new Unsupported(function, "has no function in Mullion that always gives Spark's answer");
    }
}
