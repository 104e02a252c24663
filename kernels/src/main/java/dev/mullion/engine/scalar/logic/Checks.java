package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.model.RequestException;
import java.util.List;

/**
 * The functions that pass a value on unless it breaks a rule, which fails its row. The last two operands of each are
 * constants: the rule in words, to which the error adds the value, and the error's code.
 */
public final class Checks {
    private static final long EXPONENT = Lane.toBits(Double.POSITIVE_INFINITY);

    private Checks() {}

    private record Rule(String words, String code) {
        static Rule of(String function, List<BoundExpr> operands) {
            int count = operands.size();
            return new Rule(
                    Constants.text(function, operands.get(count - 2)),
                    Constants.text(function, operands.get(count - 1)));
        }

        Lane.Fault brokenBy(BoundExpr value, Lane lane, int row) {
            return new Lane.Fault(
                    words + ", not " + (lane.valid()[row] == 0 ? "null" : Kernels.describe(value.type(), lane, row)),
                    code);
        }
    }

    /** The value, a condition that must be true, and what the error should show. */
    public static BoundExpr require(List<BoundExpr> given) {
        Rule rule = Rule.of("require", given);
        BoundExpr shown = given.get(2);
        return passing(
                "require" + rule,
                List.of(given.get(0), Logic.condition("require", given.get(1)), shown),
                (in, rows, out) -> {
                    long[] truths = in[1].values();
                    byte[] valid = in[1].valid();
                    for (int i = 0; i < rows; i++) {
                        if ((truths[i] & valid[i]) == 0) {
                            out.fail(i, rule.brokenBy(shown, in[2], i));
                        }
                    }
                });
    }

    public static BoundExpr notNull(List<BoundExpr> given) {
        Rule rule = Rule.of("require_not_null", given);
        BoundExpr value = given.get(0);
        return passing("require_not_null" + rule, List.of(value), (in, rows, out) -> {
            byte[] valid = in[0].valid();
            for (int i = 0; i < rows; i++) {
                if (valid[i] == 0) {

                    out.fail(i, rule.brokenBy(value, in[0], i));
                }
            }
        });
    }

    /** Nulls pass, and only a float needs looking at. */
    public static BoundExpr finite(List<BoundExpr> given) {
        Rule rule = Rule.of("require_finite", given);
        BoundExpr value = given.get(0);
        if (value.kind() != Kind.FLOAT) {
            return value;
        }
        return passing("require_finite" + rule, List.of(value), (in, rows, out) -> {
            long[] values = in[0].values();
            byte[] valid = in[0].valid();
            for (int i = 0; i < rows; i++) {
                if ((values[i] & EXPONENT) == EXPONENT && valid[i] != 0) {
                    out.fail(i, rule.brokenBy(value, in[0], i));
                }
            }
        });
    }

    /** Whether a number lies between two constants, ends included. Unlike {@code BETWEEN} it takes one pass. */
    public static BoundExpr isWithin(List<BoundExpr> given) {
        if (!(Constants.valueOf(Casts.to(given.get(1), ValueType.FLOAT64)) instanceof Double low)
                || !(Constants.valueOf(Casts.to(given.get(2), ValueType.FLOAT64)) instanceof Double high)) {
            throw new RequestException("is_within needs constant numbers as its limits");
        }
        return Kernels.strict(
                "is_within" + List.of(low, high),
                ValueType.BOOLEAN,
                List.of(Casts.toFloat64(given.get(0))),
                (in, rows, out) -> {
                    long[] values = in[0].values();
                    long[] results = out.values();
                    for (int i = 0; i < rows; i++) {
                        double value = Lane.toDouble(values[i]);
                        results[i] = value >= low && value <= high ? 1 : 0;
                    }
                });
    }

    private static BoundExpr passing(String name, List<BoundExpr> operands, ScalarKernel check) {
        BoundExpr value = operands.get(0);
        if (value.kind() == Kind.OPAQUE) {
            throw Kernels.wrongTypes("a check", "a value that is not nested", List.of(value));
        }
        return Kernels.of(name, value.type().decoded(), operands, (in, rows, out) -> {
            out.copy(0, rows, in[0], 0, value.kind() == Kind.DECIMAL);
            out.copyBytesOf(in[0]);
            for (int i = 0; in[0].hasFaults() && i < rows; i++) {
                out.inheritFault(i, in[0]); // A row's first fault stays, and the value's own comes first.
            }
            check.apply(in, rows, out);
        });
    }
}
