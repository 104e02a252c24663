package dev.mullion.engine.scalar.text;

import com.google.re2j.Matcher;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.cast.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts text in place of the first match of a regular expression, or of all. In it, {@code \1} stands for a group. */
final class Replacement {
    private Replacement() {}

    /** Sets a row of the result from a matcher that has been given the text. */
    static void apply(Matcher matcher, String text, String replacement, boolean isGlobal, int row, Lane out) {
        String flaw = flaw(replacement, matcher.groupCount());
        if (flaw != null) {
            out.fail(row, flaw);
            return;
        }
        long longest = Padding.longestFrom((long) text.length() + replacement.length());
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int from = 0, lastEnd = -1; from <= text.length() && matcher.find(from); ) {
            int start = matcher.start();
            int end = matcher.end();
            // An empty match right after another does not count.
            if (end != lastEnd) {
                result.append(text, copied, start);
                for (int at = 0; at < replacement.length() && result.length() <= longest; at++) {
                    char next = replacement.charAt(at);
                    if (next != '\\' || replacement.charAt(++at) == '\\') {
                        result.append(next);
                    } else {
                        result.append(Objects.requireNonNullElse(matcher.group(replacement.charAt(at) - '0'), ""));
                    }
                }
                copied = end;
            }
            if (!isGlobal || end == text.length() || result.length() > longest) {
                break;
            }
            lastEnd = end;
            from = end > start ? end : text.offsetByCodePoints(end, 1);
        }
        if (result.append(text, copied, text.length()).length() > longest) {
            out.fail(row, Padding.tooLong("regexp_replace", longest));
        } else {
            Values.setText(result.toString(), out, row);
        }
    }

    /** The same in UTF-8. It gives up on a result that might pass the limit, which counts characters. */
    static boolean apply(
            Backtracker search, Lane texts, int row, byte[] replacement, boolean isGlobal, TextWriter result) {
        byte[] text = texts.bytes();
        int copied = Lane.spanStart(texts.values()[row]);
        int last = copied + Lane.spanLength(texts.values()[row]);
        long longest = Padding.longestFrom((last - copied) / 4); // A character has up to four bytes.
        for (int from = copied, lastEnd = -1; result.rowLength() <= longest && search.find(from); ) {
            int start = Lane.spanStart(search.group(0));
            int end = start + Lane.spanLength(search.group(0));
            if (end != lastEnd) {
                result.put(text, copied, start - copied);
                for (int at = 0; at < replacement.length && result.rowLength() <= longest; at++) {
                    if (replacement[at] != '\\' || replacement[++at] == '\\') {
                        result.put(replacement[at]);
                    } else {
                        long group = search.group(replacement[at] - '0');
                        result.put(text, Lane.spanStart(group), Lane.spanLength(group));
                    }
                }
                copied = end;
            }
            if (!isGlobal || end == last) {
                break;
            }
            lastEnd = end;
            from = end > start ? end : Utf8.next(text, end, last);
        }
        boolean fits = result.put(text, copied, last - copied).rowLength() <= longest;
        if (!fits) {
            result.dropRow();
        }
        result.endRow(row);
        return fits;
    }

    /** What is wrong with a replacement, if anything. */
    static @Nullable String flaw(String replacement, int groups) {
        for (int at = replacement.indexOf('\\'); at >= 0; at = replacement.indexOf('\\', at + 2)) {
            char next = at + 1 < replacement.length() ? replacement.charAt(at + 1) : ' ';
            if (next != '\\' && (next < '0' || next > '0' + Math.min(groups, Regexes.LAST_GROUP))) {
                return "in the replacement " + Texts.quote(replacement)
                        + ", a backslash must be followed by another, or by the digit of a group that the pattern has";
            }
        }
        return null;
    }
}
