package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The fast path of a test by a short regular expression, on ASCII text: Glushkov's automaton, with a bit for each
 * <em>position</em>, which is a part of the pattern that matches one character. Which characters those are is asked of
 * RE2/J, so only groups, alternatives and repeats are read here.
 */
final class RegexAutomaton {
    static final int UNDECIDED = -1;

    private static final int ASCII = 128;
    private static final int LONGEST_PATTERN = 256;
    private static final Pattern POSITION =
            Pattern.compile("\\[\\^?+]?+(?:\\\\.|(?!\\[:)[^]\\\\])*+]|\\\\[dDsSwWtnr\\p{Punct}]|[^\\\\()\\[|*+?{^$]");
    private static final Pattern REPEAT = Pattern.compile("(?:([*+?])|\\{(0|[1-9]\\d?)(,(0|[1-9]\\d?)?)?})\\??");

    /** By character, the positions that match it. */
    private final long[] matching = new long[ASCII];

    /** For each byte of a set of positions, and each value of that byte, the positions that can come next. */
    private final long[][] following;

    private final Part whole;
    private final boolean fromStart;
    private final boolean toEnd;

    /** A part of a pattern, by the positions with which a match of it can start and end. */
    private record Part(long first, long last, boolean mayBeEmpty) {
        static final Part EMPTY = new Part(0, 0, true);

        Part or(Part other) {
            return new Part(first | other.first, last | other.last, mayBeEmpty || other.mayBeEmpty);
        }
    }

    private RegexAutomaton(Parser parser, Part whole, boolean isWhole, Function<String, Predicate<String>> compiler) {
        this.whole = whole;
        fromStart = isWhole || parser.fromStart;
        toEnd = isWhole || parser.toEnd;
        following = new long[(parser.positions.size() + 7) / Byte.SIZE][1 << Byte.SIZE];
        for (int position = 0; position < parser.positions.size(); position++) {
            Predicate<String> matches = compiler.apply(parser.positions.get(position));
            for (int character = 0; character < ASCII; character++) {
                matching[character] |= matches.test(Character.toString(character)) ? 1L << position : 0;
            }
            long[] table = following[position / Byte.SIZE];
            for (int bits = 0; bits < table.length; bits++) {
                table[bits] |= (bits >> (position % Byte.SIZE) & 1) == 0 ? 0 : parser.next[position];
            }
        }
    }

    /**
     * None if the pattern, which must be valid, has too many positions or a syntax that is left to RE2/J.
     *
     * @param compiler makes the test of whether a whole text matches a pattern
     */
    static Optional<RegexAutomaton> of(String regex, boolean isWhole, Function<String, Predicate<String>> compiler) {
        Parser parser = new Parser(regex);
        return parser.parse().map(whole -> new RegexAutomaton(parser, whole, isWhole, compiler));
    }

    /** 1 if the text matches, 0 if not, and {@link #UNDECIDED} if it is not ASCII. */
    int test(byte[] text, long span) {
        long current = 0;
        long reached = 0;
        long starting = whole.first;
        long startingLater = fromStart ? 0 : whole.first;
        for (int at = Lane.spanStart(span), end = at + Lane.spanLength(span); at < end; at++) {
            if (text[at] < 0) {
                return UNDECIDED;
            }
            long next = starting;
            for (int part = 0; current != 0; part++, current >>>= Byte.SIZE) {
                next |= following[part][(int) current & 0xFF];
            }
            current = next & matching[text[at]];
            reached |= current;
            starting = startingLater;
        }
        boolean matchesNothing = whole.mayBeEmpty && (!fromStart || !toEnd || Lane.spanLength(span) == 0);
        return matchesNothing || ((toEnd ? current : reached) & whole.last) != 0 ? 1 : 0;
    }

    private static final class Parser {
        final List<String> positions = new ArrayList<>();

        /** For each position, those that can come next. */
        final long[] next = new long[Long.SIZE];

        boolean fromStart;
        boolean toEnd;
        private final String regex;
        private int at;
        private boolean givesUp;

        Parser(String regex) {
            this.regex = regex;
            givesUp = regex.length() > LONGEST_PATTERN;
        }

        /** Anchors are read only around a pattern without alternatives of its own. */
        Optional<Part> parse() {
            fromStart = accept("^");
            Part whole = sequence();
            toEnd = accept("$");
            while (!fromStart && !toEnd && accept("|")) {
                whole = whole.or(sequence());
            }
            return givesUp || at < regex.length() ? Optional.empty() : Optional.of(whole);
        }

        private Part sequence() {
            Part sequence = Part.EMPTY;
            while (!givesUp && at < regex.length() && "|)$".indexOf(regex.charAt(at)) < 0) {
                sequence = join(sequence, repeated());
            }
            return sequence;
        }

        /** A counted repeat is written out, by reading its item again. */
        private Part repeated() {
            int start = at;
            Part item = item();
            Matcher repeat = REPEAT.matcher(regex).region(at, regex.length());
            if (!repeat.lookingAt()) {
                return item;
            }
            String sign = repeat.group(1);
            int least = sign == null ? Integer.parseInt(repeat.group(2)) : sign.equals("+") ? 1 : 0;
            boolean isEndless = sign == null ? ",".equals(repeat.group(3)) : !sign.equals("?");
            int most = repeat.group(4) != null
                    ? Integer.parseInt(repeat.group(4))
                    : Math.max(least, sign != null || isEndless ? 1 : 0);
            Part all = Part.EMPTY;
            for (int copy = 0; copy < most && !givesUp; copy++) {
                at = start;
                item = copy == 0 ? item : item();
                all = join(all, copy < least ? item : item.or(Part.EMPTY));
            }
            if (isEndless) {
                join(item, item);
            }
            at = repeat.end();
            return all;
        }

        private Part item() {
            if (accept("(?:") || accept("(")) {
                Part group = sequence();
                while (accept("|")) {
                    group = group.or(sequence());
                }
                givesUp |= !accept(")");
                return group;
            }
            Matcher position = POSITION.matcher(regex).region(at, regex.length());
            if (positions.size() == Long.SIZE || !position.lookingAt()) {
                givesUp = true;
                return Part.EMPTY;
            }
            at = position.end();
            positions.add(position.group());
            long bit = 1L << (positions.size() - 1);
            return new Part(bit, bit, false);
        }

        private Part join(Part before, Part after) {
            for (long left = before.last; left != 0; left &= left - 1) {
                next[Long.numberOfTrailingZeros(left)] |= after.first;
            }
            return new Part(
                    before.first | (before.mayBeEmpty ? after.first : 0),
                    after.last | (after.mayBeEmpty ? before.last : 0),
                    before.mayBeEmpty && after.mayBeEmpty);
        }

        private boolean accept(String text) {
            boolean isNext = regex.startsWith(text, at);
            at += isNext ? text.length() : 0;
            return isNext;
        }
    }
}
