package dev.mullion.engine.frame;

/**
 * A range of a tile's rows for each row: from {@code starts[i]} up to, but not including, {@code ends[i]}, never less.
 */
public record FrameRanges(int[] starts, int[] ends) {}
