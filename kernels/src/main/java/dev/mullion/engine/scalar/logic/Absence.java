package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.take.ListColumn;
import dev.mullion.engine.column.take.Reshape;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.engine.scalar.cast.Values;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The functions for values that some systems count as absent. Each returns an operand that cannot hold one as it is.
 */
public final class Absence {
    private Absence() {}

    public static BoundExpr nanToNull(BoundExpr operand) {
        if (operand.kind() != Kind.FLOAT) {
            return operand;
        }
        return Kernels.of("nan_to_null", operand.type().decoded(), List.of(operand), (in, rows, out) -> {
            out.copy(0, rows, in[0], 0, false);
            long[] values = in[0].values();
            for (int i = 0; i < rows; i++) {
                if (Double.isNaN(Lane.toDouble(values[i]))) {
                    out.valid()[i] = 0;
                }
            }
        });
    }

    /**
     * As {@code nullif} with a constant text, but the column keeps its encoding, and its memory if it lacks the text.
     */
    public static BoundExpr textToNull(List<BoundExpr> operands) {
        BoundExpr operand = operands.get(0);
        String text = Constants.text("text_to_null", operands.get(1));
        if (operand.kind() != Kind.TEXT) {
            return operand;
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return Nesting.columnwise(
                "text_to_null[" + text + "]",
                operand.type(),
                List.of(operand),
                (in, batches, context) -> Reshape.without(in.get(0), bytes, context));
    }

    /** Whether a value is null, text of white space alone, or a list of such values alone. */
    public static BoundExpr isBlank(BoundExpr operand) {
        if (ListColumn.isList(operand.type())) {
            Kind kind = Nesting.elementType("is_blank", operand).kind();
            BoundExpr allBlank = Nesting.reduce(
                    "is_blank",
                    ValueType.BOOLEAN,
                    operand,
                    (elements, size, out, row) -> out.values()[row] =
                            IntStream.range(0, size).allMatch(i -> isBlank(kind, elements, i)) ? 1 : 0);
            return Choices.coalesce(List.of(allBlank, Constants.of(true)));
        }
        if (operand.kind() != Kind.TEXT) {
            return Logic.isNull(operand);
        }
        return Kernels.of("is_blank", ValueType.BOOLEAN, List.of(operand), (in, rows, out) -> {
            Arrays.fill(out.valid(), 0, rows, (byte) 1);
            for (int row = 0; row < rows; row++) {
                out.values()[row] = isBlank(Kind.TEXT, in[0], row) ? 1 : 0;
            }
        });
    }

    private static boolean isBlank(Kind kind, Lane lane, int row) {
        return lane.valid()[row] == 0
                || (kind == Kind.TEXT && Values.text(lane, row).isBlank());
    }
}
