package dev.mullion.engine.scalar.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the groups, alternatives, repeats and anchors of a short regular expression into the steps of a search. */
final class RegexParser {
    private static final int LONGEST_PATTERN = 256;
    private static final int MOST_STEPS = 512;
    private static final Pattern CHARACTER =
            Pattern.compile("\\[\\^?+]?+(?:\\\\[dDsSwWtnr\\p{Punct}]|(?!\\[:)[^]\\\\])*+]"
                    + "|\\\\[dDsSwWtnr\\p{Punct}]|[^\\\\()\\[|*+?{^$]");
    private static final Pattern REPEAT = Pattern.compile("(?:([*+?])|\\{(0|[1-9]\\d?)(,(0|[1-9]\\d?)?)?})(\\?)?");

    /** A step names those after it by their indices. */
    sealed interface Step {}

    /** One character, as the pattern writes it: a literal, a dot or a class. */
    record Symbol(String pattern, int next) implements Step {}

    record Choice(int preferred, int other) implements Step {}

    /** Notes a place in the text. Mark {@code 2n} is the start of group {@code n}, and mark {@code 2n + 1} its end. */
    record Mark(int number, int next) implements Step {}

    record Assertion(Anchor anchor, int next) implements Step {}

    record Match() implements Step {}

    enum Anchor {
        TEXT_START,
        TEXT_END,
        WORD_BOUNDARY
    }

    /** A part of a pattern, which makes its steps in front of a later one as often as it is asked. */
    private record Part(IntUnaryOperator maker, boolean mayBeEmpty) {
        static final Part EMPTY = new Part(next -> next, true);

        int before(int next) {
            return maker.applyAsInt(next);
        }

        Part then(Part after) {
            return new Part(next -> before(after.before(next)), mayBeEmpty && after.mayBeEmpty);
        }
    }

    private final String regex;
    private final List<Step> steps = new ArrayList<>();
    private int at;
    private int groups;
    private boolean givesUp;

    private RegexParser(String regex) {
        this.regex = regex;
        givesUp = regex.length() > LONGEST_PATTERN;
    }

    /**
     * The steps of a valid pattern, whose search starts with the last, at the mark of group 0. None if they are too many,
     * or if the syntax is left to RE2/J.
     */
    static Optional<List<Step>> parse(String regex, boolean isWhole) {
        RegexParser parser = new RegexParser(regex);
        Part all = parser.alternatives();
        Part anchored = isWhole ? parser.anchor(Anchor.TEXT_START).then(all).then(parser.anchor(Anchor.TEXT_END)) : all;
        parser.mark(0).then(anchored).before(parser.add(new Match()));
        return parser.givesUp ? Optional.empty() : Optional.of(parser.steps);
    }

    private Part alternatives() {
        Part first = sequence();
        if (givesUp || !accept("|")) {
            return first;
        }
        Part rest = alternatives();
        return new Part(
                next -> add(new Choice(first.before(next), rest.before(next))), first.mayBeEmpty || rest.mayBeEmpty);
    }

    private Part sequence() {
        Part sequence = Part.EMPTY;
        while (!givesUp && at < regex.length() && "|)".indexOf(regex.charAt(at)) < 0) {
            sequence = sequence.then(repeated(item()));
        }
        return sequence;
    }

    /** A counted repeat is written out. Engines differ on how often a part that may be empty repeats. */
    private Part repeated(Part item) {
        Matcher repeat = REPEAT.matcher(regex).region(at, regex.length());
        if (!repeat.lookingAt()) {
            return item;
        }
        at = repeat.end();
        String sign = repeat.group(1);
        int least = sign == null ? Integer.parseInt(repeat.group(2)) : sign.equals("+") ? 1 : 0;
        boolean isEndless = sign == null ? ",".equals(repeat.group(3)) : !sign.equals("?");
        int most = repeat.group(4) != null ? Integer.parseInt(repeat.group(4)) : sign == null ? least : 1;
        boolean isLazy = repeat.group(5) != null;
        givesUp |= item.mayBeEmpty && (isEndless || most > 1);
        IntUnaryOperator maker = next -> {
            int rest = next;
            for (int copy = 0; copy < (isEndless ? 1 : most - least) && !givesUp; copy++) {
                int choice = add(new Match());
                int more = item.before(isEndless ? choice : rest);
                steps.set(choice, isLazy ? new Choice(next, more) : new Choice(more, next));
                rest = choice;
            }
            for (int copy = 0; copy < least && !givesUp; copy++) {
                rest = item.before(rest);
            }
            return rest;
        };
        return new Part(maker, least == 0 || item.mayBeEmpty);
    }

    private Part item() {
        if (accept("(?:")) {
            return group();
        } else if (accept("(")) {
            int number = ++groups;
            return mark(2 * number).then(group()).then(mark(2 * number + 1));
        } else if (accept("^")) {
            return anchor(Anchor.TEXT_START);
        } else if (accept("$")) {
            return anchor(Anchor.TEXT_END);
        } else if (accept("\\b")) {
            return anchor(Anchor.WORD_BOUNDARY);
        }
        Matcher character = CHARACTER.matcher(regex).region(at, regex.length());
        if (!character.lookingAt()) {
            givesUp = true;
            return Part.EMPTY;
        }
        at = character.end();
        return new Part(next -> add(new Symbol(character.group(), next)), false);
    }

    private Part group() {
        Part inside = alternatives();
        givesUp |= !accept(")");
        return inside;
    }

    private Part mark(int number) {
        return new Part(next -> add(new Mark(number, next)), true);
    }

    private Part anchor(Anchor anchor) {
        return new Part(next -> add(new Assertion(anchor, next)), true);
    }

    private int add(Step step) {
        steps.add(step);
        givesUp |= steps.size() > MOST_STEPS;
        return steps.size() - 1;
    }

    private boolean accept(String text) {
        boolean isNext = regex.startsWith(text, at);
        at += isNext ? text.length() : 0;
        return isNext;
    }
}
