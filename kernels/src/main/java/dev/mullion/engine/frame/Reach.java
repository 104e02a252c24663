package dev.mullion.engine.frame;

import org.jspecify.annotations.Nullable;

/**
 * What a function must see to compute a row, which decides how a large partition can be cut into slices.
 *
 * @param before rows before the row
 * @param after rows after it
 * @param peers whether it asks for peer groups, which are then never cut
 * @param untied what is enough if no row has a peer, where that is less
 */
public record Reach(
        long before, long after, boolean peers, @Nullable Reach untied) {
    private static final long ALL = Integer.MAX_VALUE;

    /** The row alone, with its place in the partition and what earlier slices carry to it. */
    public static final Reach ROW = new Reach(0, 0, false);

    public static final Reach PEERS = new Reach(0, 0, true);

    public static final Reach PARTITION = new Reach(ALL, ALL, false);

    public Reach(long before, long after, boolean peers) {
        this(before, after, peers, null);
    }

    /** The rows between two signed offsets, and the row itself. */
    public static Reach rows(long first, long last) {
        return new Reach(-Math.max(-ALL, Math.min(first, 0)), Math.min(ALL, Math.max(last, 0)), false);
    }

    public Reach and(Reach other) {
        Reach less =
                untied == null && other.untied == null ? null : withoutTies().and(other.withoutTies());
        return new Reach(Math.max(before, other.before), Math.max(after, other.after), peers || other.peers, less);
    }

    /** The partition and its peer groups, or only this reach if no row has a peer. */
    Reach unlessTied() {
        return new Reach(ALL, ALL, true, this);
    }

    Reach withoutTies() {
        return untied == null ? this : untied;
    }
}
