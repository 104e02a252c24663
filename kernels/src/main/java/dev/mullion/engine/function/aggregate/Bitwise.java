package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.cast.Casts;
import java.util.List;
import java.util.Locale;

/** The bitwise aggregates of integers. A state is a count and the bits. */
public record Bitwise(Operator operator) implements StepwiseAccumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            of(Operator.BIT_AND, "The bits that all of the integers have."),
            of(Operator.BIT_OR, "The bits that any of them has."),
            of(Operator.BIT_XOR, "The bits that an odd number of them have."));

    enum Operator {
        BIT_AND,
        BIT_OR,
        BIT_XOR
    }

    private static WindowFunction of(Operator operator, String summary) {
        return WindowFunction.of(operator.name().toLowerCase(Locale.ROOT), "x", "that of x", summary, call -> {
            BoundExpr given = call.argument(0);
            BoundExpr value = given.kind() == Kind.NULL ? Casts.to(given, ValueType.INT64) : given;
            if (value.kind() != Kind.INTEGER && value.kind() != Kind.UNSIGNED) {
                throw call.wrongType(0, "integers");
            }
            return call.aggregate(new Bitwise(operator), value.type().decoded(), value);
        });
    }

    @Override
    public int width() {
        return 2;
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        states[target + 1] = operands[0].values()[row];
    }

    @Override
    public void merge(long[] states, int a, int b, int target) {
        states[target + 1] = switch (operator) {
            case BIT_AND -> states[a + 1] & states[b + 1];
            case BIT_OR -> states[a + 1] | states[b + 1];
            case BIT_XOR -> states[a + 1] ^ states[b + 1];
        };
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        out.values()[row] = states[state + 1];
    }
}
