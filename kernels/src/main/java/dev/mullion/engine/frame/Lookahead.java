package dev.mullion.engine.frame;

/** How much of what follows a row its result waits for, from the least to the most. */
public enum Lookahead {
    NOTHING,
    PEERS,
    /** Rows after its peers, though not all. */
    LATER_ROWS,
    EVERYTHING;

    /** That of a bound on the sort key or on peer groups that lies behind (-), at (0) or ahead (+). */
    static Lookahead of(int direction) {
        return direction < 0 ? NOTHING : direction == 0 ? PEERS : LATER_ROWS;
    }

    public Lookahead and(Lookahead other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
