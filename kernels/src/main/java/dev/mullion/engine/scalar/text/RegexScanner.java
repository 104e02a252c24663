package dev.mullion.engine.scalar.text;

import static dev.mullion.engine.scalar.text.RegexAutomaton.END;
import static dev.mullion.engine.scalar.text.RegexAutomaton.MATCHED;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.text.RegexAutomaton.Edge;
import dev.mullion.engine.scalar.text.RegexParser.Anchor;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells whether a {@link RegexAutomaton} matches well-formed UTF-8, but not where. It follows all states at once, as the
 * bits of a long, and so reads each byte once. Workers may share one.
 */
final class RegexScanner {
    /** By the first byte of a character, the states that it can lead to. */
    private final long[] admitting = new long[END];

    /** For each byte of a set of states, and each value of that byte, the states that can come next. */
    private final long[][] following;

    /** The states that the first character can lead to, and those in which a later one can start a match. */
    private long first;

    private long restarting;

    /** The states in which a match ends, and those in which it does at the end of the text. */
    private long accepting;

    private long acceptingAtEnd;
    private boolean matchesEmptyText;
    private boolean matchesAnyText;

    private RegexScanner(Edge[][] edges) {
        following = new long[(edges.length + 7) / Byte.SIZE][1 << Byte.SIZE];
        Stream.of(edges[0]).forEach(this::addFromStart);
        for (int state = 1; state < edges.length; state++) {
            for (Edge edge : edges[state]) {
                if (!edge.needs(Anchor.TEXT_START)) {
                    add(state, edge);
                }
            }
        }
    }

    /** None if the pattern has a word boundary, which is a matter of two characters. */
    static Optional<RegexScanner> of(RegexAutomaton automaton) {
        return Stream.of(automaton.edges()).flatMap(Stream::of).anyMatch(edge -> edge.needs(Anchor.WORD_BOUNDARY))
                ? Optional.empty()
                : Optional.of(new RegexScanner(automaton.edges()));
    }

    private void addFromStart(Edge edge) {
        if (edge.target() == MATCHED) {
            matchesEmptyText = true;
            matchesAnyText |= !edge.needs(Anchor.TEXT_START) || !edge.needs(Anchor.TEXT_END);
        } else {
            first |= admit(edge);
            restarting |= edge.needs(Anchor.TEXT_START) ? 0 : 1L << edge.target();
        }
    }

    private void add(int state, Edge edge) {
        if (edge.target() == MATCHED) {
            acceptingAtEnd |= 1L << state;
            accepting |= edge.needs(Anchor.TEXT_END) ? 0 : 1L << state;
            return;
        }
        long target = admit(edge);
        long[] table = following[state / Byte.SIZE];
        for (int bits = 0; bits < table.length; bits++) {
            table[bits] |= (bits >> (state % Byte.SIZE) & 1) == 0 ? 0 : target;
        }
    }

    /** Notes the characters of an edge, which all edges to its target share, and returns the target's bit. */
    private long admit(Edge edge) {
        for (int symbol = 0; symbol < END; symbol++) {
            admitting[symbol] |= edge.admits()[symbol] ? 1L << edge.target() : 0;
        }
        return 1L << edge.target();
    }

    boolean matches(byte[] text, long span) {
        long current = 0;
        long reached = 0;
        long starting = first;
        for (int at = Lane.spanStart(span), end = at + Lane.spanLength(span); at < end; at++) {
            if (!Utf8.continues(text[at])) {
                long next = starting;
                for (int part = 0; current != 0; part++, current >>>= Byte.SIZE) {
                    next |= following[part][(int) current & 0xFF];
                }
                current = next & admitting[text[at] & 0xFF];
                reached |= current;
                starting = restarting;
            }
        }
        return ((reached & accepting) | (current & acceptingAtEnd)) != 0
                || matchesAnyText
                || (matchesEmptyText && Lane.spanLength(span) == 0);
    }
}
