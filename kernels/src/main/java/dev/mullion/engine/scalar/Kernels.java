package dev.mullion.engine.scalar;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.model.RequestException;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Ways to make the term of an element-wise function. */
final class Kernels {
    private Kernels() {}

    /** Computes one row whose operands are not null. For work that outweighs a call: text, calendars, huge numbers. */
    @FunctionalInterface
    interface RowKernel {
        void apply(Lane[] operands, int row, Lane out);
    }

    /** A kernel that decides on nulls itself. */
    static Term of(String name, ValueType type, List<Term> operands, ScalarKernel kernel) {
        return Constants.fold(new Term(new Operation.Elementwise(name, kernel, false), operands, type));
    }

    /** A kernel that decides on nulls and on its operands' faults itself. */
    static Term conditional(String name, ValueType type, List<Term> operands, ScalarKernel kernel) {
        return Constants.fold(new Term(new Operation.Elementwise(name, kernel, true), operands, type));
    }

    /** A kernel whose result is null where any operand is. It finds the validity set. */
    static Term strict(String name, ValueType type, List<Term> operands, ScalarKernel kernel) {
        return of(name, type, operands, (in, rows, out) -> {
            byte[] valid = out.valid();
            System.arraycopy(in[0].valid(), 0, valid, 0, rows);
            for (int k = 1; k < in.length; k++) {
                byte[] given = in[k].valid();
                for (int i = 0; i < rows; i++) {
                    valid[i] &= given[i];
                }
            }
            kernel.apply(in, rows, out);
        });
    }

    /** A strict function, row by row. An arithmetic or calendar exception makes the row an overflow. */
    static Term rowwise(String name, ValueType type, List<Term> operands, RowKernel kernel) {
        return strict(name, type, operands, (in, rows, out) -> {
            byte[] valid = out.valid();
            for (int row = 0; row < rows; row++) {
                try {
                    if (valid[row] != 0) {
                        kernel.apply(in, row, out);
                    }
                } catch (ArithmeticException | DateTimeException e) {
                    overflow(name, type, operands, in, row, out);
                }
            }
        });
    }

    /** An associative function of any number of operands, as a tree of calls that each have few. */
    static Term inGroups(List<Term> operands, Function<List<Term>, Term> function) {
        if (operands.size() <= Fusion.WIDEST) {
            return function.apply(operands);
        }
        int half = operands.size() / 2;
        return function.apply(List.of(
                inGroups(operands.subList(0, half), function),
                inGroups(operands.subList(half, operands.size()), function)));
    }

    /** Fails a row, unless it is null. */
    static void overflow(String name, ValueType type, List<Term> operands, Lane[] in, int row, Lane out) {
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

    static String describe(ValueType type, Lane lane, int row) {
        try {
            return type.kind() == Kind.OPAQUE ? type.toString() : Texts.quote(Values.get(type, lane, row));
        } catch (ArithmeticException | DateTimeException beyondTheCalendar) {
            return lane.values()[row] + " (" + type + ")";
        }
    }

    static RequestException wrongTypes(String name, String wanted, List<Term> operands) {
        String given =
                operands.stream().map(operand -> operand.type().toString()).collect(Collectors.joining(" and "));
        return new RequestException(
                (name.length() <= 2 && !Character.isLetter(name.charAt(0)) ? "\"" + name + "\"" : name) + " needs "
                        + wanted + ", not " + given);
    }
}
