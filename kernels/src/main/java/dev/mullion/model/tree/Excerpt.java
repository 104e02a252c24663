package dev.mullion.model.tree;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps a message readable when it quotes a huge name or value. */
public final class Excerpt {
    private static final int LONGEST_MESSAGE = 600;
    private static final int KEPT_OF_MESSAGE = 200;
    private static final int KEPT_OF_WORD = 40;
    private static final Pattern LONG_WORD = Pattern.compile("\\S{120,}+");

    private Excerpt() {}

    /** The message, and if it is too long without the middles of its longest words, or failing that its own middle. */
    public static String of(String message) {
        if (message.length() <= LONGEST_MESSAGE) {
            return message;
        }
        String shorter = LONG_WORD
                .matcher(message)
                .replaceAll(word -> Matcher.quoteReplacement(ends(word.group(), KEPT_OF_WORD)));
        return shorter.length() <= LONGEST_MESSAGE ? shorter : ends(shorter, KEPT_OF_MESSAGE);
    }

    private static String ends(String text, int characters) {
        return text.substring(0, text.offsetByCodePoints(0, characters)) + "..."
                + text.substring(text.offsetByCodePoints(text.length(), -characters / 2));
    }
}
