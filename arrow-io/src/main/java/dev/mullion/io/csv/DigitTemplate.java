package dev.mullion.io.csv;

import dev.mullion.engine.column.lane.Bytes;

/** Eight characters of digits and punctuation, such as {@code 00:00:00}, which are checked and read all at once. */
record DigitTemplate(long characters, long limits) {
    /** A 0 stands for any digit. */
    static DigitTemplate of(String template) {
        long characters = 0;
        long limits = 0;
        for (int i = Long.BYTES - 1; i >= 0; i--) {
            characters = characters << Byte.SIZE | template.charAt(i);
            limits = limits << Byte.SIZE | (template.charAt(i) == '0' ? 0x7F - 9 : 0x7F);
        }
        return new DigitTemplate(characters, limits);
    }

    /** The digits from here on, for {@link #pair}; or -1 if the text is not like the template. */
    long pairs(byte[] bytes, int at) {
        long digits = Bytes.word(bytes, at) ^ characters;
        return ((digits | (digits + limits)) & Bytes.HIGH_BITS) != 0 ? -1 : digits * 10 + (digits >>> Byte.SIZE);
    }

    /** The value of the two digits at a place. */
    static int pair(long pairs, int place) {
        return (int) (pairs >>> (Byte.SIZE * place)) & 0xFF;
    }
}
