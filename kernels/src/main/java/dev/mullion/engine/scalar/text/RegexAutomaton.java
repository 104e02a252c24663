package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.text.RegexParser.Anchor;
import dev.mullion.engine.scalar.text.RegexParser.Assertion;
import dev.mullion.engine.scalar.text.RegexParser.Choice;
import dev.mullion.engine.scalar.text.RegexParser.Mark;
import dev.mullion.engine.scalar.text.RegexParser.Step;
import dev.mullion.engine.scalar.text.RegexParser.Symbol;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A short regular expression as Glushkov's automaton, for a {@link RegexScanner} or a {@link Backtracker}. State 0 is the
 * start, and each of up to 63 others is a part of the pattern that has just matched a character. A state's edges are in
 * the order of preference. Which characters a class matches is asked of RE2/J.
 *
 * @param shortcuts by {@link #cell}: the next state, if there is nothing to do but to go there; or else {@link #NO_EDGE}
 *     or {@link #SEE_EDGES}
 * @param readsAnyText whether the pattern treats all characters beyond ASCII alike. If not, it is for ASCII text alone
 */
record RegexAutomaton(Edge[][] edges, byte[] shortcuts, boolean readsAnyText) {
    /** Stands for the end of the text, after the values of a byte. */
    static final int END = 256;

    static final int NO_EDGE = -1;
    static final int SEE_EDGES = -2;
    static final int MATCHED = -1;

    /**
     * A way to pass one character, or to end the match if the target is {@link #MATCHED}.
     *
     * @param admits by the next byte of the text, or {@link #END}
     * @param marks a bit for each start or end of a group that lies before the character
     * @param anchors a bit for each {@link Anchor} that must hold there
     */
    record Edge(boolean[] admits, int target, int marks, int anchors) {
        boolean needs(Anchor anchor) {
            return (anchors & bit(anchor)) != 0;
        }
    }

    /** Whether it is right for a span of well-formed text. */
    boolean reads(byte[] text, long span) {
        return readsAnyText || Utf8.isAscii(text, Lane.spanStart(span), Lane.spanStart(span) + Lane.spanLength(span));
    }

    static int cell(int state, int symbol) {
        return state * (END + 1) + symbol;
    }

    @SuppressWarnings("EnumOrdinal")
    private static int bit(Anchor anchor) {
        return 1 << anchor.ordinal();
    }

    /**
     * None if the pattern, which must be valid, has too many states or a syntax that is left to RE2/J.
     *
     * @param groups a bit for each group whose place is wanted, besides the whole match
     * @param compiler makes the test of whether a whole text matches a pattern
     */
    static Optional<RegexAutomaton> of(
            String regex,
            boolean isWhole,
            boolean ignoresCase,
            int groups,
            Function<String, Predicate<String>> compiler) {
        boolean readsAnyText = !ignoresCase && regex.chars().allMatch(unit -> unit < 0x80);
        return RegexParser.parse(regex, isWhole)
                .flatMap(steps -> new Builder(steps, groups & ~1, compiler).edges())
                .map(edges -> new RegexAutomaton(edges, shortcuts(edges), readsAnyText));
    }

    /** Whether every match begins at the start of the text. */
    static boolean isAnchored(Edge[][] edges) {
        return Stream.of(edges[0]).allMatch(edge -> edge.needs(Anchor.TEXT_START));
    }

    private static byte[] shortcuts(Edge[][] edges) {
        byte[] shortcuts = new byte[cell(edges.length, 0)];
        for (int state = 0; state < edges.length; state++) {
            for (int symbol = 0; symbol <= END; symbol++) {
                shortcuts[cell(state, symbol)] = (byte) shortcut(edges, state, symbol);
            }
        }
        return shortcuts;
    }

    /** The other edges need not be remembered if the first leads to a state that is sure to match. */
    private static int shortcut(Edge[][] edges, int state, int symbol) {
        List<Edge> open =
                Stream.of(edges[state]).filter(edge -> edge.admits[symbol]).toList();
        if (open.isEmpty()) {
            return NO_EDGE;
        }
        Edge first = open.get(0);
        // If every match begins at the start of the text, a search begins nowhere else, and need not check that.
        boolean isCheckedBefore = state == 0 && first.anchors == bit(Anchor.TEXT_START) && isAnchored(edges);
        boolean isPlain =
                symbol < 0x80 && first.target != MATCHED && first.marks == 0 && (first.anchors == 0 || isCheckedBefore);
        return isPlain
                        && (open.size() == 1
                                || Stream.of(edges[first.target])
                                        .anyMatch(edge -> edge.target == MATCHED && edge.anchors == 0))
                ? first.target
                : SEE_EDGES;
    }

    private static final class Builder {
        private static final boolean[] BETWEEN_CHARACTERS =
                table(symbol -> symbol == END || !Utf8.continues((byte) symbol));
        private static final boolean[] AT_END = table(symbol -> symbol == END);

        private final List<Step> steps;
        private final int groups;
        private final Function<String, Predicate<String>> compiler;

        /** The step of each state. */
        private final List<Integer> states = new ArrayList<>();

        private final Map<String, boolean[]> classes = new HashMap<>();

        Builder(List<Step> steps, int groups, Function<String, Predicate<String>> compiler) {
            this.steps = steps;
            this.groups = groups;
            this.compiler = compiler;
            states.add(steps.size() - 1);
        }

        Optional<Edge[][]> edges() {
            List<Edge[]> all = new ArrayList<>();
            while (all.size() < states.size() && states.size() <= Long.SIZE) {
                List<Edge> edges = new ArrayList<>();
                int step = states.get(all.size());
                follow(steps.get(step) instanceof Symbol passed ? passed.next() : step, 0, 0, new BitSet(), edges);
                all.add(edges.toArray(Edge[]::new));
            }
            return states.size() <= Long.SIZE ? Optional.of(all.toArray(Edge[][]::new)) : Optional.empty();
        }

        /** Adds the edges that a step leads to. A second way to a step, under the same anchors, is never taken. */
        private void follow(int index, int marks, int anchors, BitSet seen, List<Edge> edges) {
            if (seen.get(anchors * steps.size() + index)) {
                return;
            }
            seen.set(anchors * steps.size() + index);
            Step step = steps.get(index);
            boolean isAtEnd = (anchors & bit(Anchor.TEXT_END)) != 0;
            if (step instanceof Choice choice) {
                follow(choice.preferred(), marks, anchors, seen, edges);
                follow(choice.other(), marks, anchors, seen, edges);
            } else if (step instanceof Mark mark) {
                boolean isWanted = mark.number() < Integer.SIZE && (groups >> (mark.number() / 2) & 1) != 0;
                follow(mark.next(), isWanted ? marks | 1 << mark.number() : marks, anchors, seen, edges);
            } else if (step instanceof Assertion assertion) {
                follow(assertion.next(), marks, anchors | bit(assertion.anchor()), seen, edges);
            } else if (!(step instanceof Symbol symbol)) {
                edges.add(new Edge(isAtEnd ? AT_END : BETWEEN_CHARACTERS, MATCHED, marks, anchors));
            } else if (!isAtEnd) {
                boolean[] admits = classes.computeIfAbsent(symbol.pattern(), this::firstBytes);
                edges.add(new Edge(admits, stateOf(index), marks, anchors));
            }
        }

        private int stateOf(int step) {
            if (!states.contains(step)) {
                states.add(step);
            }
            return states.indexOf(step);
        }

        /** One character beyond ASCII stands for them all. */
        private boolean[] firstBytes(String pattern) {
            Predicate<String> matches = compiler.apply(pattern);
            boolean matchesOthers = matches.test("é");
            return table(symbol -> symbol < 0x80
                    ? matches.test(Character.toString(symbol))
                    : matchesOthers && symbol != END && BETWEEN_CHARACTERS[symbol]);
        }

        private static boolean[] table(IntPredicate test) {
            boolean[] table = new boolean[END + 1];
            for (int symbol = 0; symbol <= END; symbol++) {
                table[symbol] = test.test(symbol);
            }
            return table;
        }
    }
}
