package dev.mullion.io.json;

/** The parts that messages about JSON share. */
final class Messages {
    static final String AS_RECORDS =
            "save the table as an array with an object for each row, as pandas does with orient='records'";

    private static final int MAX_QUOTED = 60;

    private Messages() {}

    static String quote(String text) {
        return '"' + shorten(text) + '"';
    }

    static String shorten(String text) {
        return text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    }

    /** The option that gives a column a type, as it would be typed in a shell. */
    static String typesFlag(String column, String type) {
        String setting = column + "=" + type;
        return "--types " + (setting.matches("[\\w=.-]+") ? setting : "'" + setting.replace("'", "'\\''") + "'");
    }
}
