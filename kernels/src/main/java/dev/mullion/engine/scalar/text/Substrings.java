package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.number.Numbers;
import dev.mullion.model.RequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/**
 * The functions that find or cut out a part of text. Positions count characters from 1, or if negative from the end.
 */
public final class Substrings {
    private Substrings() {}

    @FunctionalInterface
    private interface Cut {
        String apply(String text, int length, long first, long second);
    }

    public static BoundExpr substring(List<BoundExpr> operands) {
        return cut("substring", operands, (text, length, start, count) -> {
            long from = start < 0 ? length + start : start - 1;
            long to = operands.size() < 3 ? length : from + count;
            return slice(text, length, Math.min(from, to), Math.max(from, to));
        });
    }

    /** The first characters, or for a negative count all but the last. */
    public static BoundExpr left(List<BoundExpr> operands) {
        return cut(
                "left",
                operands,
                (text, length, count, none) -> slice(text, length, 0, count < 0 ? length + count : count));
    }

    public static BoundExpr right(List<BoundExpr> operands) {
        return cut(
                "right",
                operands,
                (text, length, count, none) -> slice(text, length, count < 0 ? -count : length - count, length));
    }

    private static BoundExpr cut(String name, List<BoundExpr> given, Cut cut) {
        List<BoundExpr> operands = new ArrayList<>(List.of(Strings.text(name, given.get(0))));
        given.stream().skip(1).forEach(expr -> operands.add(Numbers.integer(name, expr)));
        return Kernels.rowwise(name, ValueType.TEXT, operands, (in, row, out) -> {
            String text = Values.text(in[0], row);
            long first = saturate(in[1].values()[row]);
            long second = saturate(in[in.length - 1].values()[row]);
            Values.setText(cut.apply(text, text.codePointCount(0, text.length()), first, second), out, row);
        });
    }

    /** Keeps sums of positions from overflowing. */
    private static long saturate(long position) {
        return Math.max(Long.MIN_VALUE / 4, Math.min(Long.MAX_VALUE / 4, position));
    }

    private static String slice(String text, int length, long from, long to) {
        int start = (int) Math.max(0, Math.min(length, from));
        int end = (int) Math.max(start, Math.min(length, to));
        return text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
    }

    /** Strips spaces, but not tabs or line ends. */
    public static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && text.charAt(start) == ' ') {
            start++;
        }
        while (start < end && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(start, end);
    }

    /** The text between two occurrences of a constant separator; empty if there are too few. */
    public static BoundExpr splitPart(List<BoundExpr> given) {
        String separator = Constants.text("split_part", given.get(1));
        if (separator.isEmpty()) {
            throw new RequestException("split_part needs a separator that is not empty");
        }
        Pattern pattern = Pattern.compile(separator, Pattern.LITERAL);
        List<BoundExpr> operands = List.of(
                Strings.text("split_part", given.get(0)), given.get(1), Numbers.integer("split_part", given.get(2)));
        return Kernels.rowwise("split_part", ValueType.TEXT, operands, (in, row, out) -> {
            String[] parts = pattern.split(Values.text(in[0], row), -1);
            long position = in[2].values()[row];
            long index = position < 0 ? parts.length + position : position - 1;
            Values.setText(index >= 0 && index < parts.length ? parts[(int) index] : "", out, row);
        });
    }

    public static BoundExpr replace(List<BoundExpr> operands) {
        return Kernels.rowwise("replace", ValueType.TEXT, texts("replace", operands), (in, row, out) -> {
            String text = Values.text(in[0], row);
            String target = Values.text(in[1], row);
            Values.setText(target.isEmpty() ? text : text.replace(target, Values.text(in[2], row)), out, row);
        });
    }

    public static BoundExpr test(String name, List<BoundExpr> operands, BiPredicate<String, String> predicate) {
        return Kernels.rowwise(
                name,
                ValueType.BOOLEAN,
                texts(name, operands),
                (in, row, out) ->
                        out.values()[row] = predicate.test(Values.text(in[0], row), Values.text(in[1], row)) ? 1 : 0);
    }

    private static List<BoundExpr> texts(String name, List<BoundExpr> operands) {
        return operands.stream().map(expr -> Strings.text(name, expr)).toList();
    }
}
