package dev.mullion.io.csv;

import dev.mullion.model.DataException;

/** The parts that messages about CSV share. */
final class Refusals {
    static final String NOT_UTF8 = "this is neither Arrow data nor UTF-8 text; if it is CSV, name its encoding as in"
            + " --encoding windows-1252, or save it again as \"CSV UTF-8\"";

    private static final int MAX_QUOTED = 60;

    private Refusals() {}

    static DataException at(String file, long line, String reason) {
        return new DataException(reason, file + ", line " + line, null);
    }

    static String warning(String file, long line, String column, String text) {
        return file + ", line " + line + ": column " + quote(column) + ": " + text;
    }

    static String quote(String text) {
        return '"' + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + '"';
    }

    /** The option that gives a column a type, as it would be typed in a shell. */
    static String typesFlag(String column, String type) {
        String setting = column + "=" + type;
        return "--types " + (setting.matches("[\\w=.-]+") ? setting : "'" + setting.replace("'", "'\\''") + "'");
    }
}
