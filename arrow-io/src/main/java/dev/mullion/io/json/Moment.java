package dev.mullion.io.json;

/**
 * A date, with or without a time of day.
 *
 * @param seconds since 1970: in UTC if there is an offset, and otherwise by the same clock
 */
record Moment(long seconds, int nanos, boolean hasTime, boolean hasOffset) {
    static final int SECONDS_PER_DAY = 86_400;

    /** Whether a long holds it as nanoseconds, as it does from 1677 to 2262. */
    boolean fitsNanoseconds() {
        return Math.abs(seconds) < Long.MAX_VALUE / 1_000_000_000;
    }
}
