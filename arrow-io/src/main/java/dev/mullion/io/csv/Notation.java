package dev.mullion.io.csv;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How numbers are written: with a decimal point or a decimal comma, the other one grouping thousands. */
enum Notation {
    POINT('.', ','),
    COMMA(',', '.');

    private static final Pattern SPECIAL = Pattern.compile("[+-]?(inf|infinity|nan)", Pattern.CASE_INSENSITIVE);

    /** Numbers as people write them in any notation, with a currency, a percent sign or other digits. */
    private static final Pattern DRESSED = Pattern.compile(
            "[-+\u2212(]?\\p{Sc}?\\h?[-+\u2212]?\\d++(?:([.,'\u2019\\h])\\d{3}(?:\\1\\d{3}){0,9})?(?:(?!\\1)[.,\uFF0E]\\d++)?(?:[eE][-+]?\\d{1,2})?\\h?[%\\p{Sc}]?[-)]?",
            Pattern.UNICODE_CHARACTER_CLASS);

    private final char mark;
    private final char group;
    private final Pattern number;

    Notation(char mark, char group) {
        this.mark = mark;
        this.group = group;
        this.number = Pattern.compile(
                "[+-]?(?:(?:[1-9]\\d{0,2}(?:\\G\\d{3}){1,12}|\\d++)(?:\\M\\d*+)?|\\M\\d++)(?:[eE][+-]?\\d{1,3})?"
                        .replace("\\G", "[" + group + "]")
                        .replace("\\M", "[" + mark + "]"));
    }

    char mark() {
        return mark;
    }

    char group() {
        return group;
    }

    Notation other() {
        return this == POINT ? COMMA : POINT;
    }

    /** The number as Java parses it, or null if the text is none. */
    @Nullable
    String plain(String text) {
        if (number.matcher(text).matches()) {
            String plain = text.replace(String.valueOf(group), "").replace(mark, '.');
            return isWhole(plain) || Double.isFinite(Double.parseDouble(plain)) ? plain : null;
        } else if (SPECIAL.matcher(text).matches()) {
            return text.endsWith("n") || text.endsWith("N") ? "NaN" : text.startsWith("-") ? "-Infinity" : "Infinity";
        }
        return null;
    }

    boolean isGrouped(String text) {
        return text.indexOf(group) >= 0;
    }

    static boolean isWhole(String plain) {
        for (int i = 0; i < plain.length(); i++) {
            if (plain.charAt(i) == '.' || plain.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }

    static boolean resemblesNumber(String text) {
        return DRESSED.matcher(text).matches();
    }
}
