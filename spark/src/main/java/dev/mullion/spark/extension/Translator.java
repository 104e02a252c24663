package dev.mullion.spark.extension;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Makes a {@link Translation}. Its statement sorts first, as Spark's operators above expect, and so its windows find their
 * rows in order.
 */
final class Translator {
    /** What it costs to carry the bytes of a whole row, or of one text, where a number costs 1. */
    private static final int COST_OF_ROW = 6;

    private static final int COST_OF_TEXT = 4;
    private static final int PROHIBITIVE = COST_OF_ROW + 1;

    private final WindowExec window;
    private final List<Attribute> childOutput;
    private final Inputs inputs = new Inputs();
    private final Calls calls = new Calls(inputs);
    private final Frames frames;

    /** The statement's columns, and for each value of Spark's the column that has it. */
    private final List<String> items = new ArrayList<>();

    private final Map<Expression, Integer> columns = new LinkedHashMap<>();
    private final List<Translation.Packed> packed = new ArrayList<>();

    private Translator(WindowExec window, String zone) {
        this.window = window;
        childOutput = Seqs.toList(window.child().output());
        frames = new Frames(inputs, Seqs.toList(window.orderSpec()), zone);
    }

    /** @throws Unsupported if the result could differ from Spark's */
    static Translation translate(WindowExec window, String zone) {
        return new Translator(window, zone).translate();
    }

    private Translation translate() {
        String sort = clause("ORDER BY", window.requiredChildOrdering().head(), this::sortKey);
        String keys = clause("PARTITION BY", window.partitionSpec(), inputs::operand)
                + clause("ORDER BY", window.orderSpec(), this::sortKey);
        List<Expression> results = Seqs.toList(window.windowExpression()).stream()
                .map(Expression.class::cast)
                .toList();
        results.forEach(result -> addCalls(result, keys));

        boolean carriesRow = childOutput.isEmpty()
                || childOutput.stream().mapToInt(this::costAsColumn).sum() > COST_OF_ROW;
        if (carriesRow) {
            packed.add(new Translation.Packed(items.size(), childOutput.size()));
            items.add(Inputs.name(inputs.expressions().size()));
        } else {
            childOutput.forEach(column -> addItem(column, inputs.operand(column)));
        }
        List<Expression> outputs = Stream.concat(childOutput.stream(), results.stream())
                .map(this::fromResult)
                .toList();
        String select = IntStream.range(0, items.size())
                .mapToObj(column -> items.get(column) + " AS r" + column)
                .collect(Collectors.joining(", "));
        return new Translation(
                "SELECT " + select + " FROM (SELECT * FROM t" + sort + ")",
                window.child().output(),
                inputs.expressions(),
                carriesRow,
                inputs.guards(),
                List.copyOf(packed),
                outputs);
    }

    /** What it adds to carry a column of the input as one of the engine's. Spark reads decimals from Arrow slowly. */
    private int costAsColumn(Attribute column) {
        DataType type = column.dataType();
        if (!Inputs.isPlain(type) || type instanceof DecimalType) {
            return PROHIBITIVE;
        }
        return inputs.find(column) >= 0
                ? 0
                : type instanceof StringType || type instanceof BinaryType ? COST_OF_TEXT : 1;
    }

    private void addCalls(Expression expression, String keys) {
        if (!(expression instanceof WindowExpression call)) {
            Seqs.toList(expression.children()).forEach(child -> addCalls(child, keys));
        } else if (!columns.containsKey(call.canonicalized())) {
            Expression function = call.windowFunction();
            String sql = calls.sql(function);
            boolean hasFrame = function instanceof AggregateExpression || function instanceof NthValue;
            String frame = hasFrame
                    ? frames.sql((SpecifiedWindowFrame) call.windowSpec().frameSpecification())
                    : "";
            if (!Inputs.isPlain(call.dataType())) {
                packed.add(new Translation.Packed(items.size(), 1));
            }
            addItem(call, sql + " OVER (" + keys + " " + frame + ")");
        }
    }

    private void addItem(Expression value, String sql) {
        columns.put(value.canonicalized(), items.size());
        items.add(sql);
    }

    /** An expression of the operator's, reading the statement's result in place of its calls and columns. */
    private Expression fromResult(Expression expression) {
        if (!(expression instanceof WindowExpression || expression instanceof Attribute)) {
            return expression.mapChildren(this::fromResult);
        }
        DataType type = expression.dataType();
        Integer column = columns.get(expression.canonicalized());
        if (column == null) {
            Expression row =
                    new BoundReference(packed.size() - 1, window.child().schema(), false);
            int field = IntStream.range(0, childOutput.size())
                    .filter(index -> childOutput.get(index).semanticEquals(expression))
                    .findFirst()
                    .orElseThrow();
            return new GetStructField(row, field, Option.empty());
        }
        int struct = packed.indexOf(new Translation.Packed(column, 1));
        if (struct >= 0) {
            return new GetStructField(
                    new BoundReference(struct, new StructType().add("value", type), true), 0, Option.empty());
        }
        if (expression instanceof WindowExpression call && Calls.isRank(call.windowFunction())) {
            return new Cast(
                    new BoundReference(packed.size() + column, DataTypes.LongType, false), type, Option.empty());
        }
        return new BoundReference(packed.size() + column, type, true);
    }

    private String sortKey(SortOrder key) {
        return inputs.operand(key.child()) + " " + key.direction().sql() + " "
                + key.nullOrdering().sql();
    }

    private static <T> String clause(String keyword, Seq<T> keys, Function<T, String> sql) {
        return keys.isEmpty()
                ? ""
                : Seqs.toList(keys).stream().map(sql).collect(Collectors.joining(", ", " " + keyword + " ", ""));
    }
}
