package dev.mullion.engine.scalar;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.take.ListColumn;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.logic.Comparisons;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Looks into lists: at the elements of a literal while binding, and for a value while running. */
public final class Lists {
    private Lists() {}

    /** The elements of a list that is written out, as {@code [a, b]} is. */
    public static Optional<List<BoundExpr>> elementsOf(BoundExpr expr) {
        return expr.operation() instanceof Operation.Columnwise whole
                        && whole.name().equals("list_value")
                ? Optional.of(expr.operands())
                : Optional.empty();
    }

    /** Whether an element equals the value. Null elements match nothing, and a null list or value gives null. */
    static BoundExpr contains(BoundExpr list, BoundExpr value) {
        if (list.kind() == Kind.NULL || value.kind() == Kind.NULL) {
            return Constants.typed(null, ValueType.BOOLEAN);
        }
        ValueType element = Nesting.elementType("list_contains", list);
        ValueType type = element.kind() == Kind.NULL ? value.type().decoded() : element;
        BoundExpr converted = Casts.orNull(value, type);
        // A value that the elements' type cannot hold is in no list.
        BoundExpr wanted = Scalars.apply(
                "case",
                Comparisons.bind(Comparisons.EQUAL, List.of(converted, value)),
                converted,
                Constants.typed(null, type));
        BoundExpr found = Nesting.columnwise(
                "list_contains", ValueType.BOOLEAN, List.of(list, wanted), (in, batches, context) -> {
                    try (ListColumn lists = new ListColumn(in.get(0))) {
                        return lists.reduce(
                                ValueType.BOOLEAN,
                                in.get(1),
                                (elements, size, values, out, row) ->
                                        out.values()[row] = holds(type.kind(), elements, size, values, row) ? 1 : 0,
                                context);
                    }
                });
        return Scalars.apply("case", Scalars.apply("is_null", value), Constants.of(null), found);
    }

    private static boolean holds(Kind kind, Lane elements, int size, Lane values, int row) {
        for (int i = 0; i < size && values.valid()[row] != 0; i++) {
            if (elements.valid()[i] != 0 && areEqual(kind, elements, i, values, row)) {
                return true;
            }
        }
        return false;
    }

    private static boolean areEqual(Kind kind, Lane left, int i, Lane right, int j) {
        long a = left.values()[i];
        long b = right.values()[j];
        if (kind.isBytes()) {
            int startA = Lane.spanStart(a);
            int startB = Lane.spanStart(b);
            return Arrays.equals(
                    left.bytes(),
                    startA,
                    startA + Lane.spanLength(a),
                    right.bytes(),
                    startB,
                    startB + Lane.spanLength(b));
        }
        return SortCode.of(kind, a) == SortCode.of(kind, b)
                && (kind != Kind.DECIMAL || left.high()[i] == right.high()[j]);
    }
}
