package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.number.Numbers;
import dev.mullion.model.RequestException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The functions that find or cut out a part of text. Positions count characters from 1, or if negative from the end.
 */
public final class Substrings {
    /** For a negative count, {@code left} and {@code right} give all but so many characters at the other end. */
    public enum Cut {
        SUBSTRING,
        LEFT,
        RIGHT
    }

    public enum Test {
        CONTAINS,
        STARTS_WITH,
        ENDS_WITH
    }

    public enum Trim {
        TRIM,
        LTRIM,
        RTRIM
    }

    private Substrings() {}

    public static BoundExpr cut(Cut cut, List<BoundExpr> given) {
        String name = cut.name().toLowerCase(Locale.ROOT);
        List<BoundExpr> operands = new ArrayList<>(List.of(Strings.text(name, given.get(0))));
        given.stream().skip(1).forEach(expr -> operands.add(Numbers.integer(name, expr)));
        return onUtf8(name, ValueType.TEXT, operands, (in, rows, out) -> cut(cut, in, rows, out));
    }

    private static void cut(Cut cut, Lane[] in, int rows, Lane out) {
        out.copyBytesOf(in[0]);
        byte[] bytes = out.bytes();
        boolean isAscii = Utf8.isAscii(out);
        long[] spans = in[0].values();
        long[] firsts = in[1].values();
        long[] counts = in.length > 2 ? in[2].values() : null;
        byte[] valid = out.valid();
        long[] results = out.values();
        for (int i = 0; i < rows; i++) {
            long span = spans[i] & -valid[i];
            int start = Lane.spanStart(span);
            int end = start + Lane.spanLength(span);
            int length = isAscii ? end - start : Utf8.length(bytes, start, end);
            long first = saturate(firsts[i]);
            long from = 0;
            long to = length;
            if (cut == Cut.SUBSTRING) {
                from = first < 0 ? length + first : first - 1;
                to = counts == null ? length : from + saturate(counts[i]);
            } else if (cut == Cut.LEFT) {
                to = first < 0 ? length + first : first;
            } else {
                from = first < 0 ? -first : length - first;
            }
            int skipped = Math.min(clamp(from, length), clamp(to, length));
            int kept = Math.abs(clamp(to, length) - clamp(from, length));
            if (length == end - start) {
                results[i] = Lane.span(start + skipped, kept);
            } else {
                int at = Utf8.skip(bytes, start, end, skipped);
                results[i] = Lane.span(at, Utf8.skip(bytes, at, end, kept) - at);
            }
        }
    }

    /** Keeps sums of positions from overflowing. */
    private static long saturate(long position) {
        return Math.max(Long.MIN_VALUE / 4, Math.min(Long.MAX_VALUE / 4, position));
    }

    private static int clamp(long position, int length) {
        return position < 0 ? 0 : position > length ? length : (int) position;
    }

    /** Strips the characters of the second operand, or else spaces, but not tabs or line ends. */
    public static BoundExpr trim(Trim trim, List<BoundExpr> operands) {
        String name = trim.name().toLowerCase(Locale.ROOT);
        List<BoundExpr> texts = texts(name, operands);
        boolean[] stripped = asciiSet(texts.size() == 1 ? " " : Constants.valueOf(texts.get(1)));
        return onUtf8(name, ValueType.TEXT, texts, (in, rows, out) -> {
            out.copyBytesOf(in[0]);
            byte[] bytes = out.bytes();
            for (int i = 0; i < rows; i++) {
                long span = in[0].values()[i] & -out.valid()[i];
                out.values()[i] = stripped != null
                        ? withoutBytes(trim, bytes, span, stripped)
                        : without(trim, bytes, span, in[1].bytes(), in[1].values()[i]);
            }
        });
    }

    /** By byte, whether a constant has it. Null unless that is text in ASCII. */
    private static boolean @Nullable [] asciiSet(@Nullable Object constant) {
        if (!(constant instanceof String text) || text.chars().anyMatch(unit -> unit >= 0x80)) {
            return null;
        }
        boolean[] set = new boolean[1 << Byte.SIZE];
        text.chars().forEach(unit -> set[unit] = true);
        return set;
    }

    private static long withoutBytes(Trim trim, byte[] bytes, long span, boolean[] stripped) {
        int start = Lane.spanStart(span);
        int end = start + Lane.spanLength(span);
        while (trim != Trim.RTRIM && start < end && stripped[bytes[start] & 0xFF]) {
            start++;
        }
        while (trim != Trim.LTRIM && start < end && stripped[bytes[end - 1] & 0xFF]) {
            end--;
        }
        return Lane.span(start, end - start);
    }

    private static long without(Trim trim, byte[] bytes, long span, byte[] stripped, long strippedSpan) {
        int start = Lane.spanStart(span);
        int end = start + Lane.spanLength(span);
        int from = Lane.spanStart(strippedSpan);
        int to = from + Lane.spanLength(strippedSpan);
        while (trim != Trim.RTRIM && start < end) {
            int next = Utf8.next(bytes, start, end);
            if (Search.indexOf(stripped, from, to, bytes, Lane.span(start, next - start)) == Search.ABSENT) {
                break;
            }
            start = next;
        }
        while (trim != Trim.LTRIM && start < end) {
            int last = end - 1;
            while (Utf8.continues(bytes[last])) {
                last--;
            }
            if (Search.indexOf(stripped, from, to, bytes, Lane.span(last, end - last)) == Search.ABSENT) {
                break;
            }
            end = last;
        }
        return Lane.span(start, end - start);
    }

    /** Where a part first occurs, or 0 if it does not. */
    public static BoundExpr position(String name, BoundExpr text, BoundExpr part) {
        return onUtf8("strpos", ValueType.INT64, texts(name, List.of(text, part)), (in, rows, out) -> {
            byte[] bytes = in[0].bytes();
            boolean isAscii = Utf8.isAscii(in[0]);
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                if (out.valid()[i] != 0) {
                    int start = Lane.spanStart(in[0].values()[i]);
                    int end = start + Lane.spanLength(in[0].values()[i]);
                    int found = Search.indexOf(bytes, start, end, in[1].bytes(), in[1].values()[i]);
                    results[i] = found == Search.ABSENT
                            ? 0
                            : 1 + (isAscii ? found - start : Utf8.length(bytes, start, found));
                }
            }
        });
    }

    /** The text between two occurrences of a constant separator; empty if there are too few. */
    public static BoundExpr splitPart(List<BoundExpr> given) {
        if (Constants.text("split_part", given.get(1)).isEmpty()) {
            throw new RequestException("split_part needs a separator that is not empty");
        }
        List<BoundExpr> operands = List.of(
                Strings.text("split_part", given.get(0)), given.get(1), Numbers.integer("split_part", given.get(2)));
        return onUtf8("split_part", ValueType.TEXT, operands, (in, rows, out) -> {
            out.copyBytesOf(in[0]);
            for (int i = 0; i < rows; i++) {
                out.values()[i] = out.valid()[i] == 0
                        ? 0
                        : part(out.bytes(), in[0].values()[i], in[1].bytes(), in[1].values()[i], in[2].values()[i]);
            }
        });
    }

    private static long part(byte[] text, long span, byte[] pattern, long separator, long position) {
        int end = Lane.spanStart(span) + Lane.spanLength(span);
        int width = Lane.spanLength(separator);
        long index = position < 0 ? position + 1 : position - 1;
        for (int at = Lane.spanStart(span);
                position < 0 && (at = Search.indexOf(text, at, end, pattern, separator)) != Search.ABSENT;
                at += width) {
            index++;
        }
        for (int at = Lane.spanStart(span); index >= 0; index--) {
            int found = Search.indexOf(text, at, end, pattern, separator);
            if (index == 0) {
                return Lane.span(at, (found == Search.ABSENT ? end : found) - at);
            } else if (found == Search.ABSENT) {
                break;
            }
            at = found + width;
        }
        return 0;
    }

    public static BoundExpr replace(List<BoundExpr> operands) {
        return onUtf8("replace", ValueType.TEXT, texts("replace", operands), (in, rows, out) -> {
            TextWriter result = new TextWriter(out);
            for (int i = 0; i < rows; i++) {
                if (out.valid()[i] != 0) {
                    replace(in, i, result);
                }
                result.endRow(i);
            }
        });
    }

    private static void replace(Lane[] in, int row, TextWriter result) {
        byte[] text = in[0].bytes();
        int at = Lane.spanStart(in[0].values()[row]);
        int end = at + Lane.spanLength(in[0].values()[row]);
        long target = in[1].values()[row];
        for (int found;
                Lane.spanLength(target) > 0
                        && (found = Search.indexOf(text, at, end, in[1].bytes(), target)) != Search.ABSENT;
                at = found + Lane.spanLength(target)) {
            result.put(text, at, found - at).put(in[2], row);
        }
        result.put(text, at, end - at);
    }

    public static BoundExpr test(Test test, List<BoundExpr> operands) {
        String name = test.name().toLowerCase(Locale.ROOT);
        List<BoundExpr> texts = texts(name, operands);
        // Only U+FFFD could tell malformed text from its mended form.
        if (Constants.valueOf(texts.get(1)) instanceof String literal && literal.indexOf('\uFFFD') < 0) {
            LiteralPattern pattern = switch (test) {
                case CONTAINS -> LiteralPattern.of("", literal, "");
                case STARTS_WITH -> LiteralPattern.of(literal, "");
                case ENDS_WITH -> LiteralPattern.of("", literal);
            };
            return Kernels.strict(name, ValueType.BOOLEAN, texts, pattern);
        }
        return onUtf8(name, ValueType.BOOLEAN, texts, (in, rows, out) -> {
            byte[] text = in[0].bytes();
            byte[] pattern = in[1].bytes();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                long span = in[0].values()[i];
                long part = in[1].values()[i];
                int start = Lane.spanStart(span);
                int slack = Lane.spanLength(span) - Lane.spanLength(part);
                if (out.valid()[i] == 0 || slack < 0) {
                    results[i] = 0;
                } else if (test == Test.CONTAINS) {
                    results[i] =
                            ~(long) Search.indexOf(text, start, start + Lane.spanLength(span), pattern, part) >>> 63;
                } else {
                    int at = test == Test.STARTS_WITH ? start : start + slack;
                    results[i] = Bytes.equal(text, at, pattern, Lane.spanStart(part), Lane.spanLength(part));
                }
            }
        });
    }

    /** A strict function whose kernel sees only well-formed text, in which bytes match just where characters do. */
    static BoundExpr onUtf8(String name, ValueType type, List<BoundExpr> operands, ScalarKernel kernel) {
        return Kernels.strict(name, type, operands, (in, rows, out) -> {
            Lane[] lanes = new Lane[in.length];
            Arrays.setAll(lanes, k -> operands.get(k).kind() == Kind.TEXT ? Utf8.wellFormed(in[k], rows) : in[k]);
            kernel.apply(lanes, rows, out);
        });
    }

    static List<BoundExpr> texts(String name, List<BoundExpr> operands) {
        return operands.stream().map(expr -> Strings.text(name, expr)).toList();
    }
}
