package dev.mullion.engine.runtime;

/**
 * How work is cut up, in rows. No size changes a result, so tests shrink them to cross every boundary with little data.
 *
 * @param tile what a worker aims to hold in its cache at once
 * @param morsel what is distributed to buckets in one piece
 * @param largestWhole the largest partition that is not split between workers
 * @param buckets the most buckets that partitions are distributed to, a power of two
 */
public record Sizes(int tile, int morsel, int largestWhole, int buckets) {
    /** The system property that replaces the default tile size and scales the others with it. */
    public static final String TILE_PROPERTY = "mullion.tileRows";

    private static final int DEFAULT_TILE = 8192;

    public static Sizes configured() {
        int tile = Math.max(2, Math.min(1 << 20, Integer.getInteger(TILE_PROPERTY, DEFAULT_TILE)));
        return new Sizes(tile, tile * 8, tile * 16, Math.max(4, Math.min(4096, Integer.highestOneBit(tile) / 2)));
    }
}
