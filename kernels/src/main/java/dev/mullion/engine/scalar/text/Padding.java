package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.number.Numbers;
import java.util.List;

/** The functions that lengthen text by a count, and the limit on how far. */
public final class Padding {
    /** Thousands of results are held at once, so a mistaken count must not fill the heap. */
    private static final int ALWAYS_ALLOWED = 10_000;

    private static final int MOST_GROWTH = 16;

    private Padding() {}

    /** The most characters that a function may make of so many. */
    static long longestFrom(long characters) {
        return Math.max(ALWAYS_ALLOWED, MOST_GROWTH * characters);
    }

    static String tooLong(String name, long longest) {
        return "the result of " + name + " would be longer than its limit of " + longest + " characters";
    }

    /** Fills text up to a length, with spaces unless other characters are given, or cuts it there. */
    public static BoundExpr pad(boolean atStart, List<BoundExpr> given) {
        String name = atStart ? "lpad" : "rpad";
        List<BoundExpr> operands = List.of(
                Strings.text(name, given.get(0)),
                Numbers.integer(name, given.get(1)),
                given.size() > 2 ? Strings.text(name, given.get(2)) : Constants.of(" "));
        return Substrings.onUtf8(name, ValueType.TEXT, operands, (in, rows, out) -> {
            TextWriter result = new TextWriter(out);
            byte[] bytes = in[0].bytes();
            boolean isAscii = Utf8.isAscii(in[0]);
            for (int i = 0; i < rows; i++) {
                if (out.valid()[i] == 0) {
                    continue;
                }
                int start = Lane.spanStart(in[0].values()[i]);
                int end = start + Lane.spanLength(in[0].values()[i]);
                int length = isAscii ? end - start : Utf8.length(bytes, start, end);
                long wanted = Math.max(0, in[1].values()[i]);
                if (wanted <= length) {
                    int kept = isAscii ? (int) wanted : Utf8.skip(bytes, start, end, (int) wanted) - start;
                    result.put(bytes, start, kept);
                } else if (wanted > longestFrom(length)) {
                    out.fail(i, tooLong(name, longestFrom(length)));
                } else if (Lane.spanLength(in[2].values()[i]) == 0) {
                    out.fail(i, name + " has nothing to fill " + Texts.quote(Values.text(in[0], i)) + " with");
                } else if (atStart) {
                    fill(in[2].bytes(), in[2].values()[i], wanted - length, result)
                            .put(bytes, start, end - start);
                } else {
                    fill(in[2].bytes(), in[2].values()[i], wanted - length, result.put(bytes, start, end - start));
                }
                result.endRow(i);
            }
        });
    }

    /** Writes so many characters, going round a span that is not empty. */
    private static TextWriter fill(byte[] bytes, long span, long characters, TextWriter result) {
        int start = Lane.spanStart(span);
        int end = start + Lane.spanLength(span);
        long left = characters;
        if (end - start == 1) {
            for (; left > 0; left -= Long.BYTES) {
                result.word((bytes[start] & 0xFF) * Bytes.LOW_BITS, (int) Math.min(left, Long.BYTES));
            }
            return result;
        }
        for (int length = Utf8.length(bytes, start, end); left >= length; left -= length) {
            result.put(bytes, start, end - start);
        }
        return result.put(bytes, start, Utf8.skip(bytes, start, end, (int) left) - start);
    }

    public static BoundExpr repeat(List<BoundExpr> given) {
        List<BoundExpr> operands =
                List.of(Strings.text("repeat", given.get(0)), Numbers.integer("repeat", given.get(1)));
        return Substrings.onUtf8("repeat", ValueType.TEXT, operands, (in, rows, out) -> {
            TextWriter result = new TextWriter(out);
            for (int i = 0; i < rows; i++) {
                long span = in[0].values()[i] & -out.valid()[i];
                int start = Lane.spanStart(span);
                int length = Utf8.length(in[0].bytes(), start, start + Lane.spanLength(span));
                long count = Math.max(0, in[1].values()[i]);
                if (length > 0 && count > longestFrom(length) / length) {
                    out.fail(i, tooLong("repeat", longestFrom(length)));
                } else if (length > 0) {
                    fill(in[0].bytes(), span, count * length, result);
                }
                result.endRow(i);
            }
        });
    }
}
