package dev.mullion.engine.scalar;

import dev.mullion.engine.column.buffer.BufferKernel;
import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.text.Texts;
import dev.mullion.model.RequestException;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ways to make the expression of an element-wise function. */
public final class Kernels {
    private Kernels() {}

    /** Computes one row whose operands are not null. For work that outweighs a call: text, calendars, huge numbers. */
    @FunctionalInterface
    public interface RowKernel {
        void apply(Lane[] operands, int row, Lane out);
    }

    /** A kernel that decides on nulls itself. */
    public static BoundExpr of(String name, ValueType type, List<BoundExpr> operands, ScalarKernel kernel) {
        return Constants.fold(new BoundExpr(new Operation.Elementwise(name, kernel, false), operands, type));
    }

    /** A kernel that decides on nulls and on its operands' faults itself. */
    public static BoundExpr conditional(String name, ValueType type, List<BoundExpr> operands, ScalarKernel kernel) {
        return Constants.fold(new BoundExpr(new Operation.Elementwise(name, kernel, true), operands, type));
    }

    /** A kernel whose result is null where any operand is. It finds the validity set. */
    public static BoundExpr strict(String name, ValueType type, List<BoundExpr> operands, ScalarKernel kernel) {
        BoundExpr expr = of(name, type, operands, (in, rows, out) -> {
            intersectValidity(in, rows, out);
            kernel.apply(in, rows, out);
        });
        return kernel instanceof BufferKernel.Binder binder ? onBuffers(binder, expr) : expr;
    }

    /** Gives a function that was just bound a way to run without lanes. A kernel that is a binder brings its own. */
    public static BoundExpr onBuffers(BufferKernel.Binder binder, BoundExpr expr) {
        return expr.operation() instanceof Operation.Elementwise function
                ? new BoundExpr(
                        new Operation.Elementwise(function.name(), function.kernel(), function.conditional(), binder),
                        expr.operands(),
                        expr.type())
                : expr;
    }

    static void intersectValidity(Lane[] in, int rows, Lane out) {
        byte[] valid = out.valid();
        System.arraycopy(in[0].valid(), 0, valid, 0, rows);
        for (int k = 1; k < in.length; k++) {
            byte[] given = in[k].valid();
            for (int i = 0; i < rows; i++) {
                valid[i] &= given[i];
            }
        }
    }

    public static boolean hasNulls(Lane lane, int rows) {
        return Bytes.indexOf(lane.valid(), 0, rows, (byte) 0) < rows;
    }

    /** A strict function, row by row. An arithmetic or calendar exception makes the row an overflow. */
    public static BoundExpr rowwise(String name, ValueType type, List<BoundExpr> operands, RowKernel kernel) {
        return rowwise(name, type, operands, null, kernel);
    }

    /** The same, for only the rows that a fast path defers: see {@link Rowwise}. */
    public static BoundExpr rowwise(
            String name, ValueType type, List<BoundExpr> operands, @Nullable ScalarKernel fastPath, RowKernel kernel) {
        RowKernel checked = (in, row, out) -> {
            try {
                kernel.apply(in, row, out);
            } catch (ArithmeticException | DateTimeException e) {
                overflow(name, type, operands, in, row, out);
            }
        };
        BoundExpr expr = of(name, type, operands, new Rowwise(checked, fastPath));
        return fastPath instanceof BufferKernel.Binder binder ? onBuffers(binder, expr) : expr;
    }

    /** An associative function of any number of operands, as a tree of calls that each have few. */
    public static BoundExpr inGroups(List<BoundExpr> operands, Function<List<BoundExpr>, BoundExpr> function) {
        if (operands.size() <= Fusion.WIDEST) {
            return function.apply(operands);
        }
        int half = operands.size() / 2;
        return function.apply(List.of(
                inGroups(operands.subList(0, half), function),
                inGroups(operands.subList(half, operands.size()), function)));
    }

    /** Fails a row, unless it is null. */
    public static void overflow(String name, ValueType type, List<BoundExpr> operands, Lane[] in, int row, Lane out) {
        if (out.valid()[row] != 0) {
            List<String> values = IntStream.range(0, in.length)
                    .mapToObj(k -> describe(operands.get(k).type(), in[k], row))
                    .toList();
            String expression = name.length() == 1 || name.equals("//")
                    ? String.join(" " + name + " ", values)
                    : name + "(" + String.join(", ", values) + ")";
            out.fail(
                    row,
                    "overflow: " + expression + " does not fit " + type
                            + (type.kind().isNumber() ? "; cast a value to double" : ""));
        }
    }

    public static String describe(ValueType type, Lane lane, int row) {
        try {
            return type.kind() == Kind.OPAQUE ? type.toString() : Texts.quote(Values.get(type, lane, row));
        } catch (ArithmeticException | DateTimeException beyondTheCalendar) {
            return lane.values()[row] + " (" + type + ")";
        }
    }

    public static RequestException wrongTypes(String name, String wanted, List<BoundExpr> operands) {
        String given =
                operands.stream().map(operand -> operand.type().toString()).collect(Collectors.joining(" and "));
        return new RequestException(
                (name.length() <= 2 && !Character.isLetter(name.charAt(0)) ? "\"" + name + "\"" : name) + " needs "
                        + wanted + ", not " + given);
    }
}
