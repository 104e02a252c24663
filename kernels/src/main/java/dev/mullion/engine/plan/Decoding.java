package dev.mullion.engine.plan;

import dev.mullion.engine.column.take.Expansion;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.cast.Decimal256Casts;
import dev.mullion.engine.scalar.cast.IntervalKeys;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Run-end encoded and decimal256 columns are opaque, so they are passed through and picked as they are stored. Where
 * their values are needed, this puts a step in front that makes an ordinary column of them. Other expressions come back
 * as they are.
 */
final class Decoding {
    private final Slots slots;

    Decoding(Slots slots) {
        this.slots = slots;
    }

    /** The values in a type that can be computed with. */
    BoundExpr values(BoundExpr stored) {
        BoundExpr expr = expanded(stored);
        return isPlainDecimal256(expr) ? Decimal256Casts.narrow(expr, columnBehind(expr)) : expr;
    }

    /** Values that are equal and ordered as these are, for a key. They are opaque if there are none such. */
    BoundExpr key(BoundExpr stored) {
        return IntervalKeys.of(values(stored));
    }

    /** As {@link #values}, for the operand of a cast, which may have room for a value that a decimal128 has not. */
    BoundExpr toCast(BoundExpr stored, ValueType target, boolean orNull) {
        BoundExpr expr = expanded(stored);
        return isPlainDecimal256(expr) ? Decimal256Casts.towards(expr, target, columnBehind(expr), orNull) : expr;
    }

    /** The operands of an element-wise function, each decoded as far as the function looks into it. */
    List<BoundExpr> operands(String function, List<BoundExpr> stored) {
        boolean onlyMoves = switch (function) {
            case "is_null", "named_struct", "choose" -> true;
            case "greatest", "least" -> stored.size() == 1;
            default -> false;
        };
        boolean ignoresDecimals = switch (function) {
            case "is_blank",
                    "nan_to_null",
                    "text_to_null",
                    "nan_lowest_key",
                    "utf16_key",
                    "list_key",
                    "require_finite" -> true;
            default -> false;
        };
        return onlyMoves
                ? stored
                : stored.stream()
                        .map(operand -> ignoresDecimals ? expanded(operand) : values(operand))
                        .toList();
    }

    /** An ordered dictionary is left alone, since its values would not compare as it does. */
    private BoundExpr expanded(BoundExpr expr) {
        ValueType type = expr.type();
        boolean hasRuns = type.arrow() instanceof ArrowType.RunEndEncoded;
        if (type.dictionary() == null && hasRuns) {
            return expanded(Nesting.columnwise(
                    "expand_runs",
                    slots.typeOf(type.field().getChildren().get(1)),
                    List.of(expr),
                    (in, batches, context) -> Expansion.ofRuns(in.get(0), context)));
        }
        if (type.dictionary() != null
                && !type.dictionary().isOrdered()
                && (hasRuns || Decimal256Casts.isDecimal256(type))) {
            return expanded(Nesting.columnwise(
                    "expand_dictionary",
                    type.decoded(),
                    List.of(expr),
                    (in, batches, context) -> Expansion.ofDictionary(in.get(0), context)));
        }
        return expr;
    }

    private static boolean isPlainDecimal256(BoundExpr expr) {
        return expr.type().dictionary() == null && Decimal256Casts.isDecimal256(expr.type());
    }

    /** No function makes an opaque number, so these were picked or extracted from the first operand. */
    private String columnBehind(BoundExpr picked) {
        BoundExpr source = picked;
        while (!source.operands().isEmpty()) {
            source = source.operands().get(0);
        }
        return source.operation() instanceof Operation.Input input && input.slot() >= 0 ? slots.name(input.slot()) : "";
    }
}
