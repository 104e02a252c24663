package dev.mullion.engine.function.holistic;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/**
 * Finds, in any range of a sequence, the places where a value appears for the first time in that range, at O(log n)
 * each. Those are the places whose value last appeared before the range, so a tree of minima over that leads to them.
 */
final class FirstAppearances {
    private final int[] tree;
    private final int leaves;

    /** @param previous for each place, the last one before it with the same value, or -1 */
    FirstAppearances(int[] previous, int count, Scratch scratch) {
        leaves = Integer.highestOneBit(count) * 2 + (count == 0 ? 1 : 0);
        tree = scratch.ints(2L * leaves);
        System.arraycopy(previous, 0, tree, leaves, count);
        // The places past the end count as first appearances, so that every search ends.
        Arrays.fill(tree, leaves + count, 2 * leaves, -1);
        for (int node = leaves - 1; node > 0; node--) {
            tree[node] = Math.min(tree[2 * node], tree[2 * node + 1]);
        }
    }

    /** The first place from {@code from} on whose value has not appeared since {@code start}; or the count. */
    int next(int start, int from) {
        int node = leaves + from;
        while (tree[node] >= start) {
            node++;
            node >>>= Integer.numberOfTrailingZeros(node);
        }
        while (node < leaves) {
            node = tree[2 * node] < start ? 2 * node : 2 * node + 1;
        }
        return node - leaves;
    }
}
