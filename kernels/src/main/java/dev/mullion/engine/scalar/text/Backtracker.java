package dev.mullion.engine.scalar.text;

import static dev.mullion.engine.scalar.text.RegexAutomaton.MATCHED;
import static dev.mullion.engine.scalar.text.RegexAutomaton.NO_EDGE;
import static dev.mullion.engine.scalar.text.RegexAutomaton.cell;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.text.RegexAutomaton.Edge;
import dev.mullion.engine.scalar.text.RegexParser.Anchor;
import java.util.Arrays;

/**
 * Finds the matches of a {@link RegexAutomaton} in well-formed UTF-8, as RE2 would. It never enters a state twice at one
 * place, so all searches in a text together take at most a step for each state and character.
 */
final class Backtracker {
    /** Bounds the memory of {@link #entered} and {@link #trail}. */
    private static final int LONGEST_TEXT = 1 << 20;

    private final Edge[][] edges;
    private final byte[] shortcuts;
    private final boolean isAnchored;
    private final byte[] text;

    /** For each place in a text, a bit for each state that was entered there. Short texts share one clearing of it. */
    private long[] entered = {};

    /** What is subtracted from a place in the current text to give its index in {@link #entered}. */
    private int base;

    /** The first index of {@link #entered} that no text has used since it was cleared. */
    private int free;

    /** The edges taken that have marks or another edge after them, as a state, an index and a place each. */
    private int[] trail = new int[3 * 16];

    private int depth;
    private int start;
    private int end;
    private long match;

    Backtracker(RegexAutomaton automaton, byte[] text) {
        edges = automaton.edges();
        shortcuts = automaton.shortcuts();
        isAnchored = RegexAutomaton.isAnchored(edges);
        this.text = text;
    }

    /** Turns to a span of the text, and returns false if that is too long. */
    boolean reset(long span) {
        start = Lane.spanStart(span);
        end = start + Lane.spanLength(span);
        if (end - start > LONGEST_TEXT) {
            return false;
        }
        if (free + end - start >= entered.length) {
            entered = end - start < entered.length ? entered : new long[end - start + 1024];
            Arrays.fill(entered, 0);
            free = 0;
        }
        base = start - free;
        free += end - start + 1;
        return true;
    }

    /** Looks for the first match from a place on, which must not lie before the end of the last. */
    boolean find(int from) {
        for (int at = from, last = isAnchored ? start : end; at <= last; at++) {
            at = firstCandidate(at, last);
            int matchEnd = shortcuts[symbol(at)] == NO_EDGE ? -1 : endOfMatchAt(at);
            if (matchEnd >= 0) {
                match = Lane.span(at, matchEnd - at);
                // The states beyond the match have all failed, and would again.
                entered[matchEnd - base] = 0;
                return true;
            }
        }
        return false;
    }

    private int firstCandidate(int from, int last) {
        int at = from;
        while (at < last && shortcuts[text[at] & 0xFF] == NO_EDGE) {
            at++;
        }
        return at;
    }

    /** Where a group of the last match lies. It is empty if the group took no part. */
    long group(int number) {
        if (number == 0) {
            return match;
        }
        int groupEnd = 0;
        for (int top = depth - 3; top >= 0; top -= 3) {
            int marks = edges[trail[top]][trail[top + 1]].marks() >>> (2 * number);
            groupEnd = (marks & 2) == 0 ? groupEnd : Math.max(groupEnd, trail[top + 2]);
            if ((marks & 1) != 0) {
                return Lane.span(trail[top + 2], groupEnd - trail[top + 2]);
            }
        }
        return 0;
    }

    /** -1 if there is none. */
    private int endOfMatchAt(int from) {
        depth = 0;
        int state = 0;
        int at = from;
        while (true) {
            int next;
            while ((next = shortcuts[cell(state, symbol(at))]) >= 0 && enter(next, at + 1)) {
                state = next;
                at++;
            }
            int index = next == RegexAutomaton.SEE_EDGES ? take(state, 0, at) : -1;
            while (index < 0) {
                if (depth == 0) {
                    return -1;
                }
                depth -= 3;
                state = trail[depth];
                at = trail[depth + 2];
                index = take(state, trail[depth + 1] + 1, at);
            }
            state = edges[state][index].target();
            if (state == MATCHED) {
                return at;
            }
            at = after(at);
        }
    }

    /** Takes the first open edge from an index on, and returns its index, or -1 if there is none. */
    private int take(int state, int first, int at) {
        Edge[] choices = edges[state];
        int symbol = symbol(at);
        for (int index = first; index < choices.length; index++) {
            Edge edge = choices[index];
            if (edge.admits()[symbol]
                    && (edge.anchors() == 0 || holdsAnchors(edge, at))
                    && (edge.target() == MATCHED || enter(edge.target(), after(at)))) {
                if (edge.marks() != 0 || index < choices.length - 1) {
                    push(state, index, at);
                }
                return index;
            }
        }
        return -1;
    }

    /** False if the state was entered there before. */
    private boolean enter(int state, int at) {
        long before = entered[at - base];
        entered[at - base] = before | 1L << state;
        return (before >>> state & 1) == 0;
    }

    private void push(int state, int index, int at) {
        if (depth == trail.length) {
            trail = Arrays.copyOf(trail, 2 * depth);
        }
        trail[depth] = state;
        trail[depth + 1] = index;
        trail[depth + 2] = at;
        depth += 3;
    }

    /** An edge at the end of the text admits nothing else. */
    private boolean holdsAnchors(Edge edge, int at) {
        return (!edge.needs(Anchor.TEXT_START) || at == start)
                && (!edge.needs(Anchor.WORD_BOUNDARY)
                        || isWordCharacter(symbol(at)) != (at > start && isWordCharacter(symbol(at - 1))));
    }

    private int symbol(int at) {
        return at < end ? text[at] & 0xFF : RegexAutomaton.END;
    }

    private int after(int at) {
        return text[at] >= 0 ? at + 1 : Utf8.next(text, at, end);
    }

    private static boolean isWordCharacter(int symbol) {
        return symbol == '_' || (symbol < 0x80 && Character.isLetterOrDigit(symbol));
    }
}
