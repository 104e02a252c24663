package dev.mullion.engine.scalar.ecma;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions of text whose positions count UTF-16 code units from 0. */
final class EcmaStrings {
    private static final int MOST_PADDING = 1 << 16;
    private static final Pattern SUBSTITUTION = Pattern.compile("\\$[$&`']");

    private EcmaStrings() {}

    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char unit) {
        return Character.isSpaceChar(unit) || (unit >= '\t' && unit <= '\r') || unit == 0xFEFF;
    }

    /** The ends may come in either order. */
    static String substring(String text, double from, double to) {
        int a = within(text, (int) from);
        int b = within(text, (int) to);
        return text.substring(Math.min(a, b), Math.max(a, b));
    }

    /** A negative position counts from the end. */
    static String slice(String text, double from, double to) {
        int start = within(text, (int) from + (from <= -1 ? text.length() : 0));
        int end = within(text, (int) to + (to <= -1 ? text.length() : 0));
        return text.substring(start, Math.max(start, end));
    }

    private static int within(String text, int position) {
        return Math.max(0, Math.min(text.length(), position));
    }

    /** One of the parts between separators; null if there are too few. */
    static @Nullable String part(String text, String separator, int index) {
        if (separator.isEmpty()) {
            return index >= 0 && index < text.length() ? text.substring(index, index + 1) : null;
        }
        int start = 0;
        for (int skipped = 0; skipped < index; skipped++) {
            int found = text.indexOf(separator, start);
            if (found < 0) {
                return null;
            }
            start = found + separator.length();
        }
        int end = text.indexOf(separator, start);
        return text.substring(start, end < 0 ? text.length() : end);
    }

    /** Replaces the first occurrence. A dollar sign in the replacement can stand for it, or for what is around it. */
    static String replace(String text, String target, String replacement) {
        int at = text.indexOf(target);
        if (at < 0) {
            return text;
        }
        String before = text.substring(0, at);
        String after = text.substring(at + target.length());
        String expanded = SUBSTITUTION
                .matcher(replacement)
                .replaceAll(mark -> Matcher.quoteReplacement(
                        switch (mark.group()) {
                            case "$&" -> target;
                            case "$`" -> before;
                            case "$'" -> after;
                            default -> "$";
                        }));
        return before + expanded + after;
    }

    /** @param side where the padding goes */
    static String pad(String text, double length, String filler, String side) {
        String unit = filler.isEmpty() ? " " : filler;
        int missing = (int) Math.max(0, length - text.length());
        if ((long) missing * unit.length() > MOST_PADDING) {
            throw new ArithmeticException();
        }
        int before = side.equals("left") ? missing : side.equals("center") ? missing / 2 : 0;
        return unit.repeat(before) + text + unit.repeat(missing - before);
    }

    /** @param side where the ellipsis goes */
    static String truncate(String text, double length, String side, String ellipsis) {
        if (text.length() <= length) {
            return text;
        }
        int kept = (int) Math.max(0, length - ellipsis.length());
        int tail = side.equals("left") ? kept : side.equals("center") ? kept / 2 : 0;
        return text.substring(0, kept - tail) + ellipsis + text.substring(text.length() - tail);
    }
}
