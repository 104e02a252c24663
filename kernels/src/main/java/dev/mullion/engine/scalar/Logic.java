package dev.mullion.engine.scalar;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Three-valued logic. An operand that decides a row hides the faults of the others, as a guard should. */
final class Logic {
    private Logic() {}

    static Term condition(String name, Term term) {
        if (term.kind() != Kind.BOOLEAN && term.kind() != Kind.NULL) {
            throw Kernels.wrongTypes(name.toUpperCase(Locale.ROOT), "a true or false condition", List.of(term));
        }
        return Casts.asLanesOf(term, ValueType.BOOLEAN);
    }

    static Term not(Term operand) {
        return Kernels.strict("not", ValueType.BOOLEAN, List.of(condition("not", operand)), (in, rows, out) -> {
            long[] values = in[0].values();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                results[i] = values[i] ^ 1;
            }
        });
    }

    static Term isNull(Term operand) {
        return Kernels.of("is_null", ValueType.BOOLEAN, List.of(operand), (in, rows, out) -> {
            byte[] valid = in[0].valid();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                results[i] = valid[i] ^ 1;
            }
            Arrays.fill(out.valid(), 0, rows, (byte) 1);
        });
    }

    /** {@code and} or {@code or} as a balanced tree, so that thousands of operands need neither depth nor many lanes. */
    static Term join(String name, List<Term> operands) {
        if (operands.size() == 1) {
            return condition(name, operands.get(0));
        }
        int half = operands.size() / 2;
        List<Term> halves =
                List.of(join(name, operands.subList(0, half)), join(name, operands.subList(half, operands.size())));
        long neutral = name.equals("and") ? 1 : 0;
        return Kernels.conditional(
                name, ValueType.BOOLEAN, halves, (in, rows, out) -> join(neutral, in[0], in[1], rows, out));
    }

    private static void join(long neutral, Lane a, Lane b, int rows, Lane out) {
        long[] results = out.values();
        byte[] valid = out.valid();
        for (int i = 0; i < rows; i++) {
            long decided = ((a.values()[i] ^ neutral) & a.valid()[i]) | ((b.values()[i] ^ neutral) & b.valid()[i]);
            results[i] = decided ^ neutral;
            valid[i] = (byte) (decided | (a.valid()[i] & b.valid()[i]));
        }
        for (int i = 0; (a.hasFaults() || b.hasFaults()) && i < rows; i++) {
            if (valid[i] == 0) {
                out.inheritFault(i, a);
                out.inheritFault(i, b);
            }
        }
    }
}
