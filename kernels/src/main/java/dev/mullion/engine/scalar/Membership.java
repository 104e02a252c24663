package dev.mullion.engine.scalar;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code IN}, which means an {@code OR} of equalities. The constants that need the same conversion of the subject are
 * searched together, so a row costs the logarithm of their number.
 */
final class Membership {
    /** Below this, a loop without branches for each constant is quicker than a search. */
    private static final int FEWEST_SEARCHED = 8;

    private Membership() {}

    /** The subject, and then the items. */
    static Term bind(List<Term> operands) {
        List<Term> tests = new ArrayList<>();
        Map<Term, List<Term>> constants = new LinkedHashMap<>();
        for (Term item : operands.subList(1, operands.size())) {
            List<Term> pair = Comparisons.align(List.of(operands.get(0), item));
            if (operands.size() > FEWEST_SEARCHED && literal(pair.get(1)) != null) {
                constants
                        .computeIfAbsent(pair.get(0), subject -> new ArrayList<>())
                        .add(pair.get(1));
            } else {
                tests.add(Comparisons.ofAligned(Comparisons.EQUAL, pair));
            }
        }
        constants.forEach((subject, items) -> tests.add(search(subject, items)));
        return Logic.join("or", tests);
    }

    /** The value of a constant, or the text that is cast to a binary value, which is never folded. */
    static @Nullable Object literal(Term term) {
        boolean isCastText = term.kind() == Kind.BINARY
                && term.operation() instanceof Operation.Elementwise operation
                && operation.name().equals("cast");
        return Constants.valueOf(isCastText ? term.operands().get(0) : term);
    }

    private static Term search(Term subject, List<Term> items) {
        Lane entries = Lane.withRoomFor(items.size());
        StringBuilder name = new StringBuilder("in");
        for (int i = 0; i < items.size(); i++) {
            Object value = Objects.requireNonNull(literal(items.get(i)));
            Values.set(value, items.get(i).type(), entries, i);
            entries.valid()[i] = 1;
            name.append(' ').append(entries.values()[i]).append(':').append(value);
        }
        ValueIndex index = new ValueIndex(subject.kind(), entries, items.size());
        return Kernels.strict(name.toString(), ValueType.BOOLEAN, List.of(subject), (in, rows, out) -> {
            byte[] valid = out.valid();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                results[i] = valid[i] != 0 && index.find(in[0], i) != ValueIndex.ABSENT ? 1 : 0;
            }
        });
    }
}
