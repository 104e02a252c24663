package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.logic.Choices;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions of text. */
public final class Strings {
    private Strings() {}

    static BoundExpr text(String name, BoundExpr expr) {
        if (expr.kind() != Kind.TEXT && expr.kind() != Kind.NULL) {
            throw Kernels.wrongTypes(name, "text", List.of(expr));
        }
        return Casts.asLanesOf(expr, ValueType.TEXT);
    }

    public static BoundExpr map(String name, BoundExpr operand, UnaryOperator<String> function) {
        return Kernels.rowwise(
                name,
                ValueType.TEXT,
                List.of(text(name, operand)),
                (in, row, out) -> Values.setText(function.apply(Values.text(in[0], row)), out, row));
    }

    /** Characters of text, or bytes of a binary value. */
    public static BoundExpr length(BoundExpr operand) {
        boolean countsBytes = operand.kind() == Kind.BINARY;
        return Kernels.rowwise(
                "length", ValueType.INT64, List.of(countsBytes ? operand : text("length", operand)), (in, row, out) -> {
                    int start = Lane.spanStart(in[0].values()[row]);
                    int count = 0;
                    for (int at = start + Lane.spanLength(in[0].values()[row]) - 1; at >= start; at--) {
                        count += countsBytes || !continues(in[0].bytes()[at]) ? 1 : 0;
                    }
                    out.values()[row] = count;
                });
    }

    static boolean continues(byte utf8) {
        return (utf8 & 0xC0) == 0x80;
    }

    public static BoundExpr concat(List<BoundExpr> operands) {
        return Kernels.inGroups(
                operands.stream()
                        .map(expr -> Casts.asLanesOf(expr, ValueType.TEXT))
                        .toList(),
                Strings::appended);
    }

    private static BoundExpr appended(List<BoundExpr> texts) {
        return Kernels.rowwise("||", ValueType.TEXT, texts, (in, row, out) -> {
            int start = out.bytesUsed();
            for (Lane lane : in) {
                out.append(lane.bytes(), Lane.spanStart(lane.values()[row]), Lane.spanLength(lane.values()[row]));
            }
            out.values()[row] = Lane.span(start, out.bytesUsed() - start);
        });
    }

    public static BoundExpr concatSkippingNulls(List<BoundExpr> operands) {
        return concat(operands.stream()
                .map(expr -> Choices.coalesce(List.of(Casts.asLanesOf(expr, ValueType.TEXT), Constants.of(""))))
                .toList());
    }

    /** Each list's texts, none of them null, with a constant between them. */
    public static BoundExpr join(String function, BoundExpr lists, BoundExpr separator) {
        String between = Constants.text(function, separator);
        byte[] bytes = between.getBytes(StandardCharsets.UTF_8);
        return Nesting.reduce("join[" + between + "]", ValueType.TEXT, lists, (texts, size, out, row) -> {
            int start = out.bytesUsed();
            for (int i = 0; i < size; i++) {
                out.append(bytes, 0, i == 0 ? 0 : bytes.length);
                out.append(texts.bytes(), Lane.spanStart(texts.values()[i]), Lane.spanLength(texts.values()[i]));
            }
            out.values()[row] = Lane.span(start, out.bytesUsed() - start);
        });
    }
}
