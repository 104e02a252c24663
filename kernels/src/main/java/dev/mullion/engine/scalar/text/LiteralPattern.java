package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.buffer.BufferKernel;
import dev.mullion.engine.column.buffer.HasEnds;
import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.ScalarKernel;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Literals with any bytes between them, as {@code %} allows in {@code LIKE}. The first starts the text and the last ends
 * it. As a kernel it tests its first operand in linear time, and finds the validity set.
 */
public final class LiteralPattern implements ScalarKernel, BufferKernel.Binder {
    /** So many bytes at either end are compared as words, without a branch on the text. */
    private static final int COMPARED_AT_ONCE = 2 * Long.BYTES;

    private final byte[] bytes;
    private final long[] spans;
    private final int length;
    private final int prefix;
    private final int suffix;

    private LiteralPattern(byte[] bytes, long[] spans) {
        this.bytes = bytes;
        this.spans = spans;
        long last = spans[spans.length - 1];
        length = Lane.spanStart(last) + Lane.spanLength(last);
        prefix = Lane.spanLength(spans[0]);
        suffix = spans.length == 1 ? 0 : Lane.spanLength(last);
    }

    /** The pattern of one or more literals. An empty one leaves its end of the text open. */
    public static LiteralPattern of(String... literals) {
        Lane joined = new Lane();
        long[] spans = new long[literals.length];
        for (int k = 0; k < spans.length; k++) {
            byte[] literal = literals[k].getBytes(StandardCharsets.UTF_8);
            spans[k] = joined.append(literal, 0, literal.length);
        }
        joined.reserve(Long.BYTES);
        return new LiteralPattern(joined.bytes(), spans);
    }

    /** Null if the {@code LIKE} pattern has a {@code _}. */
    static @Nullable LiteralPattern parse(byte[] pattern, int escape) {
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
        return new LiteralPattern(
                bytes, spans.add(Lane.span(start, end - start)).build().toArray());
    }

    /** Only the ends of a text are tested where it lies. */
    @Override
    public @Nullable BufferKernel bind(List<BufferKernel> operands) {
        byte[] last = spans.length == 1 ? null : Arrays.copyOfRange(bytes, length - suffix, length);
        return spans.length > 2 ? null : HasEnds.of(operands.get(0), Arrays.copyOf(bytes, prefix), last);
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        byte[] text = in[0].bytes();
        long[] texts = in[0].values();
        byte[] valid = out.valid();
        long[] results = out.values();
        long least = length;
        long most = longestText();
        for (int i = 0; i < rows; i++) {
            long size = Lane.spanLength(texts[i]);
            results[i] = (~((size - least) | (most - size)) >>> 63) & valid[i];
        }
        if (prefix > 0) {
            compareWords(false, text, texts, rows, results);
        }
        if (suffix > 0) {
            compareWords(true, text, texts, rows, results);
        }
        boolean hasLongEnd = Math.max(prefix, suffix) > COMPARED_AT_ONCE;
        for (int i = 0; (hasLongEnd || spans.length > 2) && i < rows; i++) {
            if (results[i] != 0) {
                results[i] = hasLongEnd ? matches(text, texts[i]) : hasInnerLiterals(text, texts[i]);
            }
        }
    }

    /** Clears the results of the rows that differ in the first bytes of the suffix, or else of the prefix. */
    private void compareWords(boolean atEnd, byte[] text, long[] texts, int rows, long[] results) {
        int size = atEnd ? suffix : prefix;
        int from = atEnd ? length - size : 0;
        long first = Bytes.word(bytes, from);
        long second = Bytes.word(bytes, from + Long.BYTES);
        long firstMask = Bytes.mask(size);
        long secondMask = size > Long.BYTES ? Bytes.mask(size - Long.BYTES) : 0;
        int endMask = atEnd ? -1 : 0;
        for (int i = 0; i < rows; i++) {
            int at = (Lane.spanStart(texts[i]) + ((Lane.spanLength(texts[i]) - size) & endMask)) & (int) -results[i];
            long difference = (Bytes.word(text, at) ^ first) & firstMask;
            if (secondMask != 0) {
                difference |= (Bytes.word(text, at + Long.BYTES) ^ second) & secondMask;
            }
            results[i] &= ~(difference | -difference) >>> 63;
        }
    }

    /** 1 if a span of text matches, or else 0. */
    long matches(byte[] text, long span) {
        int start = Lane.spanStart(span);
        int size = Lane.spanLength(span);
        boolean hasEnds = size >= length
                && size <= longestText()
                && Bytes.equal(text, start, bytes, 0, prefix) != 0
                && Bytes.equal(text, start + size - suffix, bytes, length - suffix, suffix) != 0;
        return hasEnds ? hasInnerLiterals(text, span) : 0;
    }

    private int longestText() {
        return spans.length == 1 ? length : Integer.MAX_VALUE;
    }

    private long hasInnerLiterals(byte[] text, long span) {
        int at = Lane.spanStart(span) + prefix;
        int end = Lane.spanStart(span) + Lane.spanLength(span) - suffix;
        int last = spans.length - 2;
        for (int k = 1; k < last; k++) {
            at = Search.indexOf(text, at, end, bytes, spans[k]);
            if (at == Search.ABSENT) {
                return 0;
            }
            at += Lane.spanLength(spans[k]);
        }
        return last < 1 ? 1 : ~(long) Search.indexOf(text, at, end, bytes, spans[last]) >>> 63;
    }
}
