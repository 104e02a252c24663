package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import java.util.Arrays;

/** Finds bytes in bytes, in time linear in both. */
final class Search {
    static final int ABSENT = -1;

    private Search() {}

    /**
     * Where a span of the pattern's bytes first occurs in a range of the text, or {@link #ABSENT}. It tests eight places
     * at a time for the first and the last byte, until false starts have cost more than the text that they passed.
     */
    static int indexOf(byte[] text, int from, int to, byte[] pattern, long span) {
        int start = Lane.spanStart(span);
        int length = Lane.spanLength(span);
        if (length == 0) {
            return from;
        }
        long first = (pattern[start] & 0xFF) * Bytes.LOW_BITS;
        long last = (pattern[start + length - 1] & 0xFF) * Bytes.LOW_BITS;
        long wordsCompared = 0;
        for (int at = from, end = to - length + 1; at < end; at += Long.BYTES) {
            long difference = (Bytes.word(text, at) ^ first) | (Bytes.word(text, at + length - 1) ^ last);
            long places = Bytes.zeros(difference) & Bytes.mask(end - at);
            for (; places != 0; places &= places - 1) {
                int place = at + (Long.numberOfTrailingZeros(places) >> 3);
                int common = length <= 2 ? length : Bytes.commonPrefix(text, place, pattern, start, length);
                if (common == length) {
                    return place;
                }
                wordsCompared += common / Long.BYTES;
                if (wordsCompared > (long) place - from + length) {
                    return knuthMorrisPratt(text, place, to, Arrays.copyOfRange(pattern, start, start + length));
                }
            }
        }
        return ABSENT;
    }

    private static int knuthMorrisPratt(byte[] text, int from, int to, byte[] pattern) {
        int[] borders = new int[pattern.length];
        for (int i = 1; i < pattern.length; i++) {
            borders[i] = advance(pattern, borders, borders[i - 1], pattern[i]);
        }
        for (int at = from, matched = 0; at < to; at++) {
            matched = advance(pattern, borders, matched, text[at]);
            if (matched == pattern.length) {
                return at + 1 - matched;
            }
        }
        return ABSENT;
    }

    private static int advance(byte[] pattern, int[] borders, int matched, byte next) {
        int length = matched;
        while (length > 0 && pattern[length] != next) {
            length = borders[length - 1];
        }
        return pattern[length] == next ? length + 1 : 0;
    }
}
