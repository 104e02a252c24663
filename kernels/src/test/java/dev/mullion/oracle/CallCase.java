package dev.mullion.oracle;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Call;
import dev.mullion.model.Expr;
import dev.mullion.model.Functions;
import dev.mullion.model.Output;
import dev.mullion.model.SortKey;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A window call, as SQL and in the typed API.
 *
 * @param arguments a String names a column, as does a {@link PerRow}; a Long, BigDecimal or Duration is a constant
 * @param minCount zero for none
 * @param order the call's own
 */
record CallCase(
        String function,
        List<Object> arguments,
        Set<Modifier> modifiers,
        int minCount,
        WindowCase window,
        FrameCase frame,
        List<KeyCase> order) {
    /** The boolean column that {@link Modifier#FILTER} tests. */
    static final String FILTER_COLUMN = "f";

    enum Modifier {
        DISTINCT,
        IGNORE_NULLS,
        FILTER,
        AS_FLOAT64
    }

    CallCase(
            String function,
            List<Object> arguments,
            Set<Modifier> modifiers,
            int minCount,
            WindowCase window,
            FrameCase frame) {
        this(function, arguments, modifiers, minCount, window, frame, List.of());
    }

    boolean has(Modifier modifier) {
        return modifiers.contains(modifier);
    }

    List<String> columns() {
        return arguments.stream()
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
    }

    CallCase over(WindowCase window, FrameCase frame) {
        return new CallCase(function, arguments, modifiers, minCount, window, frame, order);
    }

    /** A minimum count and {@code asFloat64} are left out, having no SQL. */
    String sql() {
        String list = arguments.stream()
                .map(argument -> argument instanceof Duration time
                        ? "INTERVAL " + time.toSeconds() + " SECOND"
                        : argument.toString())
                .collect(Collectors.joining(", "));
        return function + "(" + (has(Modifier.DISTINCT) ? "DISTINCT " : "")
                + (function.equals("count") && list.isEmpty() ? "*" : list)
                + (order.isEmpty()
                        ? ""
                        : " " + new WindowCase(List.of(), order).sql().strip())
                + (has(Modifier.IGNORE_NULLS) ? " IGNORE NULLS)" : ")")
                + (has(Modifier.FILTER) ? " FILTER (WHERE " + FILTER_COLUMN + ")" : "")
                + " OVER (" + (window.sql() + frame.sql()).strip() + ")";
    }

    Call typedCall() {
        Call call =
                Functions.call(function, arguments.stream().map(CallCase::typed).toArray(Expr[]::new));
        for (Modifier modifier : modifiers) {
            call = switch (modifier) {
                case DISTINCT -> call.distinct();
                case IGNORE_NULLS -> call.ignoreNulls();
                case FILTER -> call.filter(Functions.col(FILTER_COLUMN));
                case AS_FLOAT64 -> call.asFloat64();
            };
        }
        call = call.orderBy(order.stream().map(KeyCase::typed).toArray(SortKey[]::new));
        return minCount == 0 ? call : call.minCount(minCount);
    }

    Expr typed() {
        return frame.equals(FrameCase.DEFAULT)
                ? typedCall().over(window.typed())
                : typedCall().over(window.typed(), frame.typed());
    }

    private static Expr typed(Object argument) {
        if (argument instanceof PerRow perRow) {
            return perRow.typed();
        } else if (argument instanceof Long number) {
            return Functions.lit(number);
        } else if (argument instanceof BigDecimal number) {
            return Functions.lit(number.doubleValue());
        }
        return argument instanceof Duration time ? Functions.lit(time) : Functions.col((String) argument);
    }

    /** A plan that adds the calls as r0, r1 and so on. */
    static WindowPlan plan(List<CallCase> calls, boolean typed) {
        IntStream positions = IntStream.range(0, calls.size());
        return typed
                ? WindowPlan.of(positions
                        .mapToObj(i -> calls.get(i).typed().as("r" + i))
                        .toArray(Output[]::new))
                : Mullion.sql(positions
                        .mapToObj(i -> calls.get(i).sql() + " AS r" + i)
                        .collect(Collectors.joining(", ")));
    }

    @Override
    public String toString() {
        return sql()
                + (minCount > 0 ? " with a minimum count of " + minCount : "")
                + (has(Modifier.AS_FLOAT64) ? " as float64" : "");
    }
}
