package dev.mullion.io.csv;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@link java.time.format.DateTimeFormatter} pattern that is simple enough for {@link DateScanner}.
 *
 * @param steps pairs of a letter or a literal, and how often it is repeated; {@code ?} is an optional comma
 * @param hasTime whether the pattern ends in a time of day
 */
record DatePattern(String steps, boolean hasTime) {
    private static final String FIELD = "(?:uuuu|yyyy|uu|yy|MMMM|MMM|MM|M(?![duy])|dd|d(?![Muy]))";
    private static final Pattern SIMPLE = Pattern.compile("((?>" + FIELD + ")(?:[ ./,?-]{0,2}(?>" + FIELD + ")){1,2})"
            + "((?:,? |T)(?:HH?:mm(?::ss(?:\\.S{1,9})?)?|hh?:mm(?::ss)? a))?");

    /** Without a separator, only fields of a fixed width can be told apart. */
    private static final Pattern JOINED_VARIABLE_WIDTH = Pattern.compile("[Muy]d(?!d)|[duy]M(?!M)|[Mduy]\\?[Mduy]");

    /** Null for a pattern that is left to the formatter. */
    static @Nullable DatePattern of(String pattern) {
        String text = pattern.replace("[,]", "?").replace("'T'", "T");
        Matcher parts = SIMPLE.matcher(text);
        if (pattern.contains("?")
                || !parts.matches()
                || JOINED_VARIABLE_WIDTH.matcher(text).find()) {
            return null;
        }
        StringBuilder steps = new StringBuilder();
        for (String run : text.split("(?<=(\\w))(?!\\1)|(?<=\\W)", -1)) {
            if (!run.isEmpty()) {
                steps.append(run.charAt(0) == 'u' ? 'y' : run.charAt(0)).append((char) run.length());
            }
        }
        boolean repeatsField = List.of("y", "M", "d").stream().anyMatch(f -> steps.indexOf(f) != steps.lastIndexOf(f));
        return repeatsField ? null : new DatePattern(steps.toString(), parts.group(2) != null);
    }
}
