package dev.mullion.cli;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Text that is safe to print, and the room it takes. */
final class TerminalText {
    private TerminalText() {}

    /** Spells out the characters that would move the cursor, start an escape sequence or turn the line around. */
    static String escape(String text) {
        StringBuilder safe = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> safe.append("\\n");
                case '\r' -> safe.append("\\r");
                case '\t' -> safe.append("\\t");
                default -> safe.append(isControl(c) ? String.format("\\u%04x", (int) c) : c);
            }
        }
        return safe.toString();
    }

    /** As {@link #escape}, for text whose line breaks are meant. */
    static String escapeLines(String text) {
        return Stream.of(text.split("\n", -1)).map(TerminalText::escape).collect(Collectors.joining("\n"));
    }

    /** The number of terminal cells. */
    static int width(String text) {
        return text.codePoints().map(TerminalText::width).sum();
    }

    static String shorten(String text, int width) {
        if (width(text) <= width) {
            return text;
        }
        int end = 0;
        for (int used = width(text.codePointAt(0)); used <= width - 3; used += width(text.codePointAt(end))) {
            end = text.offsetByCodePoints(end, 1);
        }
        return text.substring(0, end) + "...";
    }

    private static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    private static int width(int c) {
        int type = Character.getType(c);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK || type == Character.FORMAT) {
            return 0;
        }
        boolean wide = (c >= 0x1100 && c <= 0x115F)
                || (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xF900 && c <= 0xFAFF)
                || (c >= 0xFF01 && c <= 0xFF60)
                || (c >= 0x1F300 && c <= 0x1FAFF)
                || (c >= 0x20000 && c <= 0x3FFFD);
        return wide ? 2 : 1;
    }
}
