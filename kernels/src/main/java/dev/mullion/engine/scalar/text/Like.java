package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.model.RequestException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** {@code LIKE}. A constant pattern without {@code _} is a row of literals, which are found in linear time. */
public final class Like {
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
                Constants.valueOf(texts.get(1)) instanceof String pattern ? Literals.of(pattern, escapeByte) : null,
                (in, row, out) -> out.values()[row] = matches(
                                in[0].bytes(), in[0].values()[row], in[1].bytes(), in[1].values()[row], escapeByte)
                        ? 1
                        : 0);
    }

    /** What stands before, between and after the {@code %} signs of a pattern. */
    private static final class Literals implements ScalarKernel {
        private final byte[] bytes;
        private final long[] spans;
        private final int length;

        private Literals(byte[] bytes, long[] spans, int length) {
            this.bytes = bytes;
            this.spans = spans;
            this.length = length;
        }

        /** Null if the pattern has a {@code _}. */
        static @Nullable Literals of(String written, int escape) {
            byte[] pattern = written.getBytes(StandardCharsets.UTF_8);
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
            int longest = spans.length == 1 ? length : Integer.MAX_VALUE;
            int prefix = Lane.spanLength(spans[0]);
            int suffix = spans.length == 1 ? 0 : Lane.spanLength(spans[spans.length - 1]);
            for (int i = 0; i < rows; i++) {
                int size = Lane.spanLength(texts[i]);
                results[i] = valid[i] != 0 && size >= length && size <= longest
                        ? Bytes.equal(text, Lane.spanStart(texts[i]), bytes, 0, prefix)
                        : 0;
            }
            for (int i = 0; (suffix > 0 || spans.length > 2) && i < rows; i++) {
                if (results[i] != 0) {
                    int start = Lane.spanStart(texts[i]);
                    int end = start + Lane.spanLength(texts[i]) - suffix;
                    results[i] = hasMiddle(text, start + prefix, end)
                            ? Bytes.equal(text, end, bytes, length - suffix, suffix)
                            : 0;
                }
            }
        }

        private boolean hasMiddle(byte[] text, int from, int to) {
            for (int k = 1, at = from; k < spans.length - 1; k++) {
                at = Search.indexOf(text, at, to, bytes, spans[k]);
                if (at == Search.ABSENT) {
                    return false;
                }
                at += Lane.spanLength(spans[k]);
            }
            return true;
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
                retryPattern = ++p;
                retryText = t;
            } else if (p < patternEnd && t < textEnd && escaped == 0 && pattern[p] == '_') {
                p++;
                t = nextCharacter(text, t, textEnd);
            } else if (p < patternEnd && t < textEnd && pattern[p + escaped] == text[t]) {
                p += 1 + escaped;
                t++;
            } else if (retryPattern >= 0 && retryText < textEnd) {
                p = retryPattern;
                retryText = nextCharacter(text, retryText, textEnd);
                t = retryText;
            } else {
                return false;
            }
        }
        return true;
    }

    private static int nextCharacter(byte[] text, int at, int end) {
        int next = at + 1;
        while (next < end && Strings.continues(text[next])) {
            next++;
        }
        return next;
    }
}
