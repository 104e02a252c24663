package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.order.BoundaryMask;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One end of a frame, ready to be found in a tile. Offsets are signed, and negative towards the partition's start. */
public sealed interface FrameBound
        permits FrameBound.Unbounded, FrameBound.Rows, FrameBound.Groups, RangeBound, PerRowBound {
    /** The current row's peer group. */
    FrameBound PEERS = new Groups(0);

    FrameBound CURRENT_ROW = new Rows(0);

    FrameBound UNBOUNDED = new Unbounded();

    /**
     * Writes, for each row, the first row of its frame, or for an end the row after its last.
     *
     * @param operands those of the call, which end with what its {@link FrameRule} reads
     */
    void locate(Tile tile, boolean isEnd, Lane[] operands, int[] into, Scratch scratch);

    /** In a part of a partition that goes on: the first row for which rows yet to come could move this bound. */
    int firstOpenRow(Tile tile, @Nullable Lane key);

    /** In such a part: a row before which this bound never lies, for the given row and all after it. */
    int earliest(Tile tile, @Nullable Lane key, int row);

    /** How much after a row can move this bound, unless it starts a frame at the partition's start. */
    Lookahead lookahead();

    /** How far this reaches behind (-1) or ahead (1), in words; empty if it does not. */
    String describe(int direction);

    /**
     * The bound itself, or if its offset differs from row to row, the bound at an offset of 1. With a default method, each
     * subtype would initialize this interface and its constants them, and two threads could deadlock.
     */
    static FrameBound unitOf(FrameBound bound) {
        return bound instanceof PerRowBound perRow ? perRow.unit() : bound;
    }

    private static String counted(long count, String thing) {
        return count <= 0 ? "" : count + " " + thing + (count == 1 ? "" : "s");
    }

    record Unbounded() implements FrameBound {
        @Override
        public Lookahead lookahead() {
            return Lookahead.EVERYTHING;
        }

        @Override
        public int firstOpenRow(Tile tile, @Nullable Lane key) {
            return 0;
        }

        @Override
        public int earliest(Tile tile, @Nullable Lane key, int row) {
            return tile.first();
        }

        @Override
        public String describe(int direction) {
            return "all rows";
        }

        @Override
        public void locate(Tile tile, boolean isEnd, Lane[] operands, int[] into, Scratch scratch) {
            int[] starts = tile.partitionStarts();
            for (int p = 0; p < tile.partitions(); p++) {
                Arrays.fill(into, starts[p], starts[p + 1], starts[isEnd ? p + 1 : p]);
            }
        }
    }

    record Rows(int offset) implements FrameBound {
        @Override
        public Lookahead lookahead() {
            return offset > 0 ? Lookahead.LATER_ROWS : Lookahead.NOTHING;
        }

        @Override
        public int firstOpenRow(Tile tile, @Nullable Lane key) {
            return Math.max(0, tile.rows() - Math.max(0, offset));
        }

        @Override
        public int earliest(Tile tile, @Nullable Lane key, int row) {
            return Math.max(tile.first(), row + Math.min(0, offset));
        }

        @Override
        public String describe(int direction) {
            return counted((long) direction * offset, "row");
        }

        @Override
        public void locate(Tile tile, boolean isEnd, Lane[] operands, int[] into, Scratch scratch) {
            int[] starts = tile.partitionStarts();
            long shift = offset + (isEnd ? 1L : 0L);
            for (int p = 0; p < tile.partitions(); p++) {
                int start = starts[p];
                int end = starts[p + 1];
                int inside = (int) Math.min(end, Math.max(start, start - shift));
                int beyond = (int) Math.max(inside, Math.min(end, end - shift));
                Arrays.fill(into, start, inside, start);
                for (int i = inside; i < beyond; i++) {
                    into[i] = i + (int) shift;
                }
                Arrays.fill(into, beyond, end, end);
            }
        }
    }

    record Groups(int offset) implements FrameBound {
        @Override
        public Lookahead lookahead() {
            return Lookahead.of(offset);
        }

        @Override
        public int firstOpenRow(Tile tile, @Nullable Lane key) {
            int open = tile.nextKey() == null ? offset : offset - 1;
            return open < 0 ? tile.rows() : groupsBack(tile, tile.rows() - 1, open);
        }

        @Override
        public int earliest(Tile tile, @Nullable Lane key, int row) {
            return groupsBack(tile, Math.min(row, tile.rows() - 1), Math.max(0, -offset));
        }

        /** Lists where each group of a partition starts and the last ends, and each row's group. Returns their count. */
        static int number(byte[] marks, int from, int to, int[] groupStarts, int[] groupOfRow) {
            int groups = 0;
            for (int i = from; i < to; i++) {
                groupStarts[groups] = i;
                groups += marks[i] & BoundaryMask.PEERS;
                groupOfRow[i] = groups - 1;
            }
            groupStarts[groups] = to;
            return groups;
        }

        private static int groupsBack(Tile tile, int row, int groups) {
            int start = tile.peerStart(row);
            for (int left = groups; left > 0 && start > tile.first(); left--) {
                start = tile.peerStart(start - 1);
            }
            return start;
        }

        @Override
        public String describe(int direction) {
            return offset == 0 ? "its peers" : counted((long) direction * offset, "peer group");
        }

        @Override
        public void locate(Tile tile, boolean isEnd, Lane[] operands, int[] into, Scratch scratch) {
            byte[] marks = tile.marks();
            int[] starts = tile.partitionStarts();
            int[] groupStarts = scratch.ints(tile.rows() + 1L);
            long shift = offset + (isEnd ? 1L : 0L);
            for (int p = 0; p < tile.partitions(); p++) {
                int groups = number(marks, starts[p], starts[p + 1], groupStarts, into);
                for (int i = starts[p]; i < starts[p + 1]; i++) {
                    into[i] = groupStarts[(int) Math.max(0, Math.min(groups, into[i] + shift))];
                }
            }
        }
    }
}
