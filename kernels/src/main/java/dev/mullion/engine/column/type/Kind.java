package dev.mullion.engine.column.type;

import dev.mullion.engine.column.lane.Lane;

/** The few forms that values take in a {@link Lane}, whatever their Arrow type. */
public enum Kind {
    /** No value: every row is null. */
    NULL,
    /** 0 or 1. */
    BOOLEAN,
    /** Any integer type but uint64, as a signed long. */
    INTEGER,
    /** uint64, as its bits. */
    UNSIGNED,
    /** Any float type, as the bits of a double. */
    FLOAT,
    /** decimal128, as its unscaled value: the low half in {@code values} and the high half in {@code high}. */
    DECIMAL,
    /** Days (date32) or milliseconds (date64) from 1970. */
    DATE,
    /** Ticks of the type's unit from midnight. */
    TIME,
    /** Ticks of the type's unit from 1970, UTC. */
    TIMESTAMP,
    /** Ticks of the type's unit. */
    DURATION,
    /** UTF-8 in any layout, as a span of the lane's bytes. */
    TEXT,
    /** Bytes in any layout, as a span of the lane's bytes. */
    BINARY,
    /**
     * Anything else, as its row number. Such values can be picked and tested for null, but not computed with. For that,
     * the planner turns runs and decimal256 into a column of another kind.
     */
    OPAQUE;

    public boolean isNumber() {
        return this == INTEGER || this == UNSIGNED || this == FLOAT || this == DECIMAL;
    }

    public boolean isExact() {
        return isNumber() && this != FLOAT;
    }

    public boolean isTemporal() {
        return this == DATE || this == TIME || this == TIMESTAMP || this == DURATION;
    }

    public boolean isBytes() {
        return this == TEXT || this == BINARY;
    }

    /** Whether a lane holds the value itself, in one or two longs. */
    public boolean isFixed() {
        return !isBytes() && this != OPAQUE;
    }
}
