package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.ScalarKernel;

/**
 * The fast path of a short {@code LIKE} pattern, by shift-and (Baeza-Yates and Gonnet, 1992): bit k of the state says
 * that the text so far can match the pattern's first k bytes and {@code _} signs. It defers text that is not UTF-8.
 */
final class LikeAutomaton implements ScalarKernel {
    static final int LONGEST_PATTERN = Long.SIZE - 1;

    /** By byte of the text: the states that it enters from the one before, and those that it leaves set. */
    private final long[] enters = new long[256];

    private final long[] keeps = new long[256];
    private final int accepting;

    LikeAutomaton(byte[] pattern, int escape) {
        int state = 0;
        for (int at = 0; at < pattern.length; at++) {
            boolean isEscaped = at + 1 < pattern.length && pattern[at] == escape;
            at += isEscaped ? 1 : 0;
            if (isEscaped || (pattern[at] != '%' && pattern[at] != '_')) {
                enters[pattern[at] & 0xFF] |= 1L << ++state;
                continue;
            }
            state += pattern[at] == '_' ? 1 : 0;
            for (int next = 0; next < keeps.length; next++) {
                (pattern[at] == '%' || Utf8.continues((byte) next) ? keeps : enters)[next] |= 1L << state;
            }
        }
        accepting = state;
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        byte[] text = in[0].bytes();
        boolean isAscii = Utf8.isAscii(in[0]);
        for (int i = 0; i < rows; i++) {
            long span = in[0].values()[i] & -out.valid()[i];
            long states = 1;
            for (int at = Lane.spanStart(span), end = at + Lane.spanLength(span); at < end && states != 0; at++) {
                states = ((states << 1) & enters[text[at] & 0xFF]) | (states & keeps[text[at] & 0xFF]);
            }
            out.values()[i] = (states >>> accepting) & 1;
            if (!isAscii && !Utf8.isWellFormed(text, span)) {
                Rowwise.defer(out, i);
            }
        }
    }
}
