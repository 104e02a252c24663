package dev.mullion.model.tree;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles a user's regular expression for RE2/J, which matches in linear time but does not bound its programs. */
public final class Regex {
    /** What to say of a {@link StackOverflowError} in a search: RE2/J recurses along a run of optional parts. */
    public static final String TOO_DEEP = "cannot use a pattern with so many optional parts in a row";

    private static final int MOST_STEPS = 100_000;
    private static final int LONGEST = 10_000;
    private static final java.util.regex.Pattern COUNT =
            java.util.regex.Pattern.compile("\\{(\\d{1,6})(?:,(\\d{0,6}))?}");

    private static final java.util.regex.Pattern IGNORES_CASE = java.util.regex.Pattern.compile("\\(\\?[imsU]*i");
    private static final java.util.regex.Pattern ESCAPED =
            java.util.regex.Pattern.compile("\\\\x\\{0*(\\p{XDigit}{1,6})}");

    private Regex() {}

    /** Refuses one that is malformed, or too large once its counted repeats are written out. */
    public static Pattern compile(String regex, int flags) {
        if (regex.length() > LONGEST || steps(regex) > MOST_STEPS) {
            throw new PatternSyntaxException("it is too large, with its repeats written out");
        }
        if (((flags & Pattern.CASE_INSENSITIVE) != 0
                        || IGNORES_CASE.matcher(regex).find())
                && hasUnfoldable(regex)) {
            throw new PatternSyntaxException("it cannot ignore the case of U+1C80 to U+1C88, or of a range with them");
        }
        try {
            return Pattern.compile(regex, flags);
        } catch (StackOverflowError e) {
            throw new PatternSyntaxException("it is nested too deeply, with its repeats written out");
        }
    }

    /** RE2/J never ends its search for the other cases of these letters. Any hyphen after a bracket counts as a range. */
    private static boolean hasUnfoldable(String regex) {
        int[] points = ESCAPED.matcher(regex)
                .replaceAll(escape -> Integer.parseInt(escape.group(1), 16) > Character.MAX_CODE_POINT
                        ? ""
                        : java.util.regex.Matcher.quoteReplacement(
                                Character.toString(Integer.parseInt(escape.group(1), 16))))
                .codePoints()
                .toArray();
        boolean afterBracket = false;
        for (int at = 0; at < points.length; at++) {
            int least = afterBracket && points[at - 1] == '-' ? points[at - 2] : points[at];
            if (least <= 0x1C88 && points[at] >= 0x1C80) {
                return true;
            }
            afterBracket |= points[at] == '[';
        }
        return false;
    }

    public static Pattern compile(String regex) {
        return compile(regex, 0);
    }

    /** About the size of the program. Classes and escapes count once, as the parentheses in them open no group. */
    private static double steps(String regex) {
        Deque<Double> outer = new ArrayDeque<>();
        java.util.regex.Matcher count = COUNT.matcher(regex);
        double total = 0;
        double last = 0;
        for (int at = 0; at < regex.length(); at++) {
            char next = regex.charAt(at);
            if (next == '(') {
                outer.push(total);
                total = 0;
                if (outer.size() > Limits.NESTING) {
                    return Double.POSITIVE_INFINITY;
                }
            } else if (next == ')' && !outer.isEmpty()) {
                last = total + 1;
                total = outer.pop() + last;
            } else if (next == '{' && count.region(at, regex.length()).lookingAt()) {
                String most = count.group(2) == null || count.group(2).isEmpty() ? count.group(1) : count.group(2);
                total += last * Integer.parseInt(most);
                at = count.end() - 1;
            } else {
                at = next == '[' ? endOfClass(regex, at) : next == '\\' ? at + 1 : at;
                last = 1;
                total++;
            }
        }
        return total;
    }

    private static int endOfClass(String regex, int start) {
        int at = start + (regex.startsWith("[^", start) ? 2 : 1);
        do {
            at += regex.startsWith("\\", at) ? 2 : 1;
        } while (at < regex.length() && regex.charAt(at) != ']');
        return at;
    }
}
