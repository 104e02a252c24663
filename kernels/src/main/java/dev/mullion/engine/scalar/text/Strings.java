package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.logic.Choices;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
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

    public static BoundExpr lower(BoundExpr operand) {
        return changeCase("lower", operand, 'A', text -> text.toLowerCase(Locale.ROOT));
    }

    public static BoundExpr upper(BoundExpr operand) {
        return changeCase("upper", operand, 'a', text -> text.toUpperCase(Locale.ROOT));
    }

    private static BoundExpr changeCase(
            String name, BoundExpr operand, char firstLetter, UnaryOperator<String> change) {
        return Kernels.rowwise(
                name,
                ValueType.TEXT,
                List.of(text(name, operand)),
                (in, rows, out) -> flipAsciiCase(firstLetter, in[0], rows, out),
                (in, row, out) -> Values.setText(change.apply(Values.text(in[0], row)), out, row));
    }

    /** Changes the 26 letters from this one on, eight bytes at a time, and defers the rows that are not ASCII. */
    private static void flipAsciiCase(char firstLetter, Lane in, int rows, Lane out) {
        byte[] source = in.bytes();
        out.reserve(Scratch.checkLength((in.bytesUsed() + 7L) & -Long.BYTES));
        byte[] target = out.bytes();
        long fromFirst = (0x80 - firstLetter) * Bytes.LOW_BITS;
        long pastLast = fromFirst - 26 * Bytes.LOW_BITS;
        for (int at = 0, end = in.bytesUsed(); at < end; at += Long.BYTES) {
            long word = Bytes.word(source, at);
            long ascii = word & ~Bytes.HIGH_BITS;
            Bytes.setWord(target, at, word ^ ((ascii + fromFirst) & ~(ascii + pastLast) & Bytes.HIGH_BITS) >>> 2);
        }
        long[] spans = in.values();
        System.arraycopy(spans, 0, out.values(), 0, rows);
        for (int i = Utf8.isAscii(in) ? rows : 0; i < rows; i++) {
            int start = Lane.spanStart(spans[i]);
            if (out.valid()[i] != 0 && !Utf8.isAscii(source, start, start + Lane.spanLength(spans[i]))) {
                Rowwise.defer(out, i);
            }
        }
    }

    /** Characters of text, or bytes of a binary value. */
    public static BoundExpr length(BoundExpr operand) {
        boolean isBinary = operand.kind() == Kind.BINARY;
        List<BoundExpr> operands = List.of(isBinary ? operand : text("length", operand));
        return Kernels.strict("length", ValueType.INT64, operands, (in, rows, out) -> {
            long[] spans = in[0].values();
            long[] lengths = out.values();
            for (int i = 0; i < rows; i++) {
                lengths[i] = spans[i] & Integer.MAX_VALUE;
            }
            for (int i = isBinary || Utf8.isAscii(in[0]) ? rows : 0; i < rows; i++) {
                long span = spans[i] & -out.valid()[i];
                int start = Lane.spanStart(span);
                lengths[i] = Utf8.length(in[0].bytes(), start, start + Lane.spanLength(span));
            }
        });
    }

    public static BoundExpr concat(List<BoundExpr> operands) {
        return Kernels.inGroups(
                operands.stream()
                        .map(expr -> Casts.asLanesOf(expr, ValueType.TEXT))
                        .toList(),
                Strings::appended);
    }

    private static BoundExpr appended(List<BoundExpr> texts) {
        return Kernels.strict("||", ValueType.TEXT, texts, (in, rows, out) -> {
            TextWriter text = new TextWriter(out);
            byte[] valid = out.valid();
            for (int row = 0; row < rows; row++) {
                for (int k = 0; valid[row] != 0 && k < in.length; k++) {
                    text.put(in[k], row);
                }
                text.endRow(row);
            }
        });
    }

    public static BoundExpr concatSkippingNulls(List<BoundExpr> operands) {
        return concat(operands.stream()
                .map(expr -> Choices.coalesce(List.of(Casts.asLanesOf(expr, ValueType.TEXT), Constants.of(""))))
                .toList());
    }

    /** The values that are not null, as text with the first operand between them. */
    public static BoundExpr concatWithSeparator(List<BoundExpr> given) {
        List<BoundExpr> texts = given.stream()
                .map(expr -> Casts.asLanesOf(expr, ValueType.TEXT))
                .toList();
        return Kernels.of("concat_ws", ValueType.TEXT, texts, (in, rows, out) -> {
            System.arraycopy(in[0].valid(), 0, out.valid(), 0, rows);
            TextWriter text = new TextWriter(out);
            for (int row = 0; row < rows; row++) {
                for (int k = 1, written = 0; out.valid()[row] != 0 && k < in.length; k++) {
                    if (in[k].valid()[row] != 0) {
                        (written++ == 0 ? text : text.put(in[0], row)).put(in[k], row);
                    }
                }
                text.endRow(row);
            }
        });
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
