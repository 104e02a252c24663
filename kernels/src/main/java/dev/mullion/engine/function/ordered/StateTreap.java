package dev.mullion.engine.function.ordered;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.aggregate.AggregateKernel;
import java.util.Arrays;

/**
 * The aggregate of a changing set of rows in some order, at O(log n) combinations a change. The rows are the nodes of a
 * treap (Seidel and Aragon, 1996), each with the state of its subtree. A treap's shape follows from its members alone, so
 * floats combine in the same order whatever rows came before and wherever the tile starts.
 */
final class StateTreap implements FrameWalk.Visitor {
    private static final int NONE = -1;

    private final AggregateKernel aggregate;
    private final Lane[] operands;
    private final Lane out;
    private final int rows;
    private final int[] places;
    private final long[] names;
    private final int[] left;
    private final int[] right;

    /** The index of the state of each node's subtree, or {@link #NONE} if that has changed. */
    private final int[] subtrees;

    /** The empty state, then one for each row alone, and then room for each row's subtree. */
    private final long[] states;

    private final int[] results;
    private final int[] earlier = new int[1];
    private final int[] later = new int[1];
    private int root = NONE;

    /** @param names for each row a number that no other member has, and that is the same in every tile */
    StateTreap(AggregateKernel aggregate, int[] places, long[] names, Tile tile, Lane[] operands, Lane out) {
        this.aggregate = aggregate;
        this.places = places;
        this.names = names;
        this.operands = operands;
        this.out = out;
        rows = tile.rows();
        left = tile.scratch().ints(rows);
        right = tile.scratch().ints(rows);
        subtrees = tile.scratch().ints(rows);
        results = tile.scratch().ints(rows);
        states = tile.scratch().longs((2L * rows + 1) * aggregate.accumulator().width());
        Arrays.fill(states, 0, aggregate.accumulator().width(), 0);
    }

    @Override
    public void change(int row, boolean enters) {
        if (enters) {
            aggregate.accumulator().scan(operands, row, 1, 1, states, AggregateKernel.EMPTY, 1);
            left[row] = NONE;
            right[row] = NONE;
            subtrees[row] = NONE;
        }
        root = enters ? insert(root, row) : remove(root, row);
    }

    @Override
    public void arrive(int row) {
        results[row] = root == NONE ? AggregateKernel.EMPTY : stateOf(root);
        aggregate.finish(states, results, row, row + 1, out);
    }

    private boolean isAbove(int a, int b) {
        return names[a] == names[b] ? places[a] < places[b] : RowOrder.scramble(names[a]) > RowOrder.scramble(names[b]);
    }

    /** Like the next two, returns the subtree's new root. */
    private int insert(int node, int row) {
        if (node == NONE) {
            return row;
        }
        subtrees[node] = NONE;
        int[] near = places[row] < places[node] ? left : right;
        int[] far = places[row] < places[node] ? right : left;
        near[node] = insert(near[node], row);
        if (near[node] != row || isAbove(node, row)) {
            return node;
        }
        near[node] = far[row];
        far[row] = node;
        return row;
    }

    private int remove(int node, int row) {
        if (node == row) {
            return join(left[row], right[row]);
        }
        subtrees[node] = NONE;
        int[] near = places[row] < places[node] ? left : right;
        near[node] = remove(near[node], row);
        return node;
    }

    private int join(int first, int second) {
        if (first == NONE || second == NONE) {
            return first == NONE ? second : first;
        }
        if (isAbove(first, second)) {
            subtrees[first] = NONE;
            right[first] = join(right[first], second);
            return first;
        }
        subtrees[second] = NONE;
        left[second] = join(first, left[second]);
        return second;
    }

    private int stateOf(int node) {
        if (subtrees[node] == NONE) {
            int state = 1 + node;
            if (left[node] != NONE) {
                state = combine(stateOf(left[node]), state, 1 + rows + node);
            }
            if (right[node] != NONE) {
                state = combine(state, stateOf(right[node]), 1 + rows + node);
            }
            subtrees[node] = state;
        }
        return subtrees[node];
    }

    private int combine(int first, int second, int target) {
        earlier[0] = first;
        later[0] = second;
        aggregate.accumulator().combine(states, earlier, later, 0, 1, target);
        return target;
    }
}
