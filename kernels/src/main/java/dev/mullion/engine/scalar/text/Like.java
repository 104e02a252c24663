package dev.mullion.engine.scalar.text;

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
        LiteralPattern literals = LiteralPattern.parse(bytes, escape);
        return literals != null || bytes.length > LikeAutomaton.LONGEST_PATTERN
                ? literals
                : new LikeAutomaton(bytes, escape);
    }

    private static long matches(Lane texts, Lane patterns, int row, int escape) {
        long text = texts.values()[row];
        long pattern = patterns.values()[row];
        LiteralPattern literals = Lane.spanLength(pattern) > LONGEST_RETRIED
                ? LiteralPattern.parse((byte[]) Values.get(ValueType.BINARY, patterns, row), escape)
                : null;
        if (literals != null) {
            return literals.matches(texts.bytes(), text);
        }
        return matches(texts.bytes(), text, patterns.bytes(), pattern, escape) ? 1 : 0;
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
