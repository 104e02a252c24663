package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.model.RequestException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** {@code LIKE}. A pattern without {@code _} is a row of literals, which are found in linear time. */
public final class Like {
    /** A longer pattern is worth splitting into literals for a single row. */
    private static final int LONGEST_RETRIED = 64;

    private Like() {}

    /** The text, the pattern, and perhaps an escape character. */
    public static BoundExpr bind(List<BoundExpr> operands) {
        Object given = operands.size() < 3 ? "" : Constants.valueOf(operands.get(2));
        if (!(given instanceof String escape)
                || escape.length() > 1
                || escape.chars().anyMatch(c -> c > 127)) {
            throw new RequestException("ESCAPE needs one constant ASCII character");
        }
        int escapeByte = escape.isEmpty() ? Integer.MAX_VALUE : escape.charAt(0);
        List<BoundExpr> texts = operands.stream()
                .limit(2)
                .map(expr -> Strings.text("LIKE", expr))
                .toList();
        return Kernels.rowwise(
                "like[" + escape + "]",
                ValueType.BOOLEAN,
                texts,
                fastPath(texts.get(1), escapeByte),
                (in, row, out) -> out.values()[row] = matches(in[0], in[1], row, escapeByte));
    }

    private static @Nullable ScalarKernel fastPath(BoundExpr pattern, int escape) {
        if (!(Constants.valueOf(pattern) instanceof String constant)) {
            return null;
        }
        byte[] bytes = constant.getBytes(StandardCharsets.UTF_8);
        Literals literals = Literals.of(bytes, escape);
        return literals != null || bytes.length > LikeAutomaton.LONGEST_PATTERN
                ? literals
                : new LikeAutomaton(bytes, escape);
    }

    private static long matches(Lane texts, Lane patterns, int row, int escape) {
        long text = texts.values()[row];
        long pattern = patterns.values()[row];
        Literals literals = Lane.spanLength(pattern) > LONGEST_RETRIED
                ? Literals.of((byte[]) Values.get(ValueType.BINARY, patterns, row), escape)
                : null;
        if (literals != null) {
            return literals.matchStart(texts.bytes(), text) == 0 ? 0 : literals.matchRest(texts.bytes(), text);
        }
        return matches(texts.bytes(), text, patterns.bytes(), pattern, escape) ? 1 : 0;
    }

    /** What stands before, between and after the {@code %} signs of a pattern. */
    private static final class Literals implements ScalarKernel {
        private final byte[] bytes;
        private final long[] spans;
        private final int length;
        private final int prefix;
        private final int suffix;

        private Literals(byte[] bytes, long[] spans, int length) {
            this.bytes = bytes;
            this.spans = spans;
            this.length = length;
            prefix = Lane.spanLength(spans[0]);
            suffix = spans.length == 1 ? 0 : Lane.spanLength(spans[spans.length - 1]);
        }

        /** Null if the pattern has a {@code _}. */
        static @Nullable Literals of(byte[] pattern, int escape) {
            byte[] bytes = new byte[pattern.length + Long.BYTES];
            LongStream.Builder spans = LongStream.builder();
            int start = 0;
            int end = 0;
            for (int at = 0; at < pattern.length; at++) {
                if (at + 1 < pattern.length && pattern[at] == escape) {
                    bytes[end++] = pattern[++at];
                } else if (pattern[at] == '_') {
                    return null;
                } else if (pattern[at] == '%') {
                    spans.add(Lane.span(start, end - start));
                    start = end;
                } else {
                    bytes[end++] = pattern[at];
                }
            }
            return new Literals(
                    bytes, spans.add(Lane.span(start, end - start)).build().toArray(), end);
        }

        @Override
        public void apply(Lane[] in, int rows, Lane out) {
            byte[] text = in[0].bytes();
            long[] texts = in[0].values();
            byte[] valid = out.valid();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                results[i] = valid[i] == 0 ? 0 : matchStart(text, texts[i]);
            }
            for (int i = 0; (suffix > 0 || spans.length > 2) && i < rows; i++) {
                results[i] = results[i] == 0 ? 0 : matchRest(text, texts[i]);
            }
        }

        /** 1 if the text's length and start suit the pattern, or else 0. */
        long matchStart(byte[] text, long span) {
            int size = Lane.spanLength(span);
            boolean fits = spans.length == 1 ? size == length : size >= length;
            return fits ? Bytes.equal(text, Lane.spanStart(span), bytes, 0, prefix) : 0;
        }

        long matchRest(byte[] text, long span) {
            int end = Lane.spanStart(span) + Lane.spanLength(span) - suffix;
            for (int k = 1, at = Lane.spanStart(span) + prefix; k < spans.length - 1; k++) {
                at = Search.indexOf(text, at, end, bytes, spans[k]);
                if (at == Search.ABSENT) {
                    return 0;
                }
                at += Lane.spanLength(spans[k]);
            }
            return Bytes.equal(text, end, bytes, length - suffix, suffix);
        }
    }

    /** Only the latest {@code %} is ever tried again, so no pattern takes exponential time. */
    private static boolean matches(byte[] text, long textSpan, byte[] pattern, long patternSpan, int escape) {
        int t = Lane.spanStart(textSpan);
        int p = Lane.spanStart(patternSpan);
        int textEnd = t + Lane.spanLength(textSpan);
        int patternEnd = p + Lane.spanLength(patternSpan);
        int retryPattern = -1;
        int retryText = 0;
        while (t < textEnd || p < patternEnd) {
            int escaped = p + 1 < patternEnd && pattern[p] == escape ? 1 : 0;
            if (p < patternEnd && escaped == 0 && pattern[p] == '%') {
                if (++p == patternEnd) {
                    return true;
                }
                retryPattern = p;
                retryText = t;
            } else if (p < patternEnd && t < textEnd && escaped == 0 && pattern[p] == '_') {
                p++;
                t = Utf8.next(text, t, textEnd);
            } else if (p < patternEnd && t < textEnd && pattern[p + escaped] == text[t]) {
                p += 1 + escaped;
                t++;
            } else if (retryPattern >= 0 && retryText < textEnd) {
                p = retryPattern;
                retryText = Utf8.next(text, retryText, textEnd);
                t = retryText;
            } else {
                return false;
            }
        }
        return true;
    }
}
