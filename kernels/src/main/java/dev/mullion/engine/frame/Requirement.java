package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a call needs behind and ahead of a row. From this alone the window operator knows which rows of a partition are
 * final before the rest has come, and which it can forget.
 *
 * @param frame the rows that the result is made of
 * @param history how a frame that starts at the partition's first row is remembered
 * @param valuesAhead if not 0, a row is also final once so many values of the first operand lie in its frame
 * @param needsPeers whether the call reads the tile's peer groups
 * @param needsSize whether it reads the number of the partition's rows
 */
public record Requirement(FrameRule frame, History history, int valuesAhead, boolean needsPeers, boolean needsSize) {
    /** What stands for the rows that have entered the frame for good. */
    public sealed interface History {
        /** The rows themselves. */
        History ROWS = new AllRows();

        /** A {@link Summary} that the kernel carries from one tile to the next. */
        History SUMMARY = new Summarized();
    }

    private record AllRows() implements History {}

    private record Summarized() implements History {}

    /**
     * A few of the rows, without whose neighbours the kernel still gives the same results. It suits values of any type.
     */
    @FunctionalInterface
    public non-sealed interface Sample extends History {
        /** Flags the rows before {@code end} that later results may depend on. */
        void choose(Tile tile, Lane[] operands, int end, boolean[] chosen);
    }

    /** Every row of the frame. */
    public static Requirement of(FrameRule frame) {
        return of(frame, History.ROWS);
    }

    public static Requirement of(FrameRule frame, History history) {
        return new Requirement(frame, frame.startsUnbounded() ? history : History.ROWS, 0, frame.readsPeers(), false);
    }

    public Requirement orValuesAhead(int values) {
        return new Requirement(frame, history, values, needsPeers, needsSize);
    }

    /** The same for a frame of which more is known. */
    public Requirement narrowedTo(FrameRule narrower) {
        return new Requirement(narrower, history, valuesAhead, needsPeers, needsSize);
    }

    public Requirement andPeers() {
        return new Requirement(frame, history, valuesAhead, true, needsSize);
    }

    public Requirement andSize() {
        return new Requirement(frame, history, valuesAhead, needsPeers, true);
    }

    /**
     * Whether the call has one result for a whole partition, which a pass before the others can find in little memory.
     */
    public boolean isTotal() {
        return frame.isWholePartition() && !(history instanceof AllRows);
    }

    /** Whether the methods below look at all of the call's operands, and not just at a sort key. */
    public boolean readsValues() {
        return valuesAhead > 0 || history instanceof Sample;
    }

    /** The end of the rows of a part of a partition whose results no later row can change. */
    public int finalRows(Tile tile, Lane[] operands) {
        Lane key = frame.key(operands);
        int open = frame.end().firstOpenRow(tile, key);
        if (!frame.startsUnbounded()) {
            open = Math.min(open, frame.start().firstOpenRow(tile, key));
        }
        if (frame.widened() && tile.nextKey() == null) {
            open -= tile.rows() - tile.peerStart(tile.rows() - 1);
        }
        return valuesAhead == 0 ? open : Math.max(open, rowsWithValuesAhead(tile, operands[0].valid()));
    }

    private int rowsWithValuesAhead(Tile tile, byte[] valid) {
        for (int row = tile.rows() - 1, found = 0; row >= tile.from(); row--) {
            found += valid[row];
            if (found == valuesAhead) {
                return (int) Math.max(0, row + 1 - frame.firstOffset());
            }
        }
        return 0;
    }

    /** The first of the consecutive rows that must be kept for the results of this row and all later ones. */
    public int firstNeeded(Tile tile, Lane[] operands, int row) {
        Lane key = frame.key(operands);
        int last = tile.rows() - 1;
        if (!frame.startsUnbounded()) {
            int start = frame.start().earliest(tile, key, row);
            return frame.widened() ? tile.peerStart(Math.min(start, last)) : start;
        }
        if (history instanceof AllRows) {
            return tile.first();
        }
        int settled =
                frame.end() instanceof FrameBound.Unbounded ? row : frame.end().earliest(tile, key, row);
        return frame.excludesPeers() ? Math.min(settled, tile.peerStart(Math.min(row, last))) : settled;
    }

    public Lookahead lookahead() {
        if (needsSize || valuesAhead > 0) {
            return needsSize ? Lookahead.EVERYTHING : Lookahead.LATER_ROWS;
        }
        Lookahead ofStart =
                frame.startsUnbounded() ? Lookahead.NOTHING : frame.start().lookahead();
        return frame.end().lookahead().and(ofStart).and(frame.widened() ? Lookahead.PEERS : Lookahead.NOTHING);
    }

    /** The distance on the sort key behind which no row matters, not even by its number, if there is one. */
    public Optional<BigDecimal> reachBehind() {
        return frame.jumps()
                ? Optional.empty()
                : frame.start() instanceof RangeBound range
                        ? Optional.of(range.greatestDistanceBehind())
                        : Optional.of(BigDecimal.ZERO)
                                .filter(none -> frame.start().equals(FrameBound.PEERS));
    }

    /** Whether some frame needs all rows of the partition at once. */
    public boolean holdsPartition() {
        boolean toEnd = frame.end() instanceof FrameBound.Unbounded;
        return !isTotal() && ((frame.startsUnbounded() && history instanceof AllRows) || (toEnd && valuesAhead == 0));
    }

    /** The most rows that are held for one result, if the request alone tells. */
    public OptionalLong mostRows() {
        boolean bounded = !frame.readsKey()
                && !frame.readsPeers()
                && (frame.startsUnbounded() ? history instanceof Summarized : frame.start() instanceof FrameBound.Rows)
                && (frame.end() instanceof FrameBound.Rows || isTotal());
        long behind = frame.startsUnbounded() ? frame.lastOffset() : frame.firstOffset();
        return bounded
                ? OptionalLong.of(isTotal() ? 0 : Math.max(0, -behind) + Math.max(0, frame.lastOffset()))
                : OptionalLong.empty();
    }

    /** A few words for {@code explain}. */
    public String describe() {
        if (isTotal()) {
            return "a total of the partition";
        }
        String behind = describeBehind();
        String ahead = describeAhead();
        String needs = Stream.of(
                        behind.isEmpty() ? "" : behind + " behind",
                        ahead.isEmpty() ? "" : ahead + " ahead",
                        frame.widened() ? "their peers" : "",
                        needsSize ? "the partition's size" : "")
                .filter(need -> !need.isEmpty())
                .collect(Collectors.joining(", "));
        return needs.isEmpty() ? "the row alone" : needs;
    }

    /** What is needed of the rows before one, in words; empty if nothing is. */
    public String describeBehind() {
        String past =
                history instanceof Summarized ? "a summary" : history instanceof Sample ? "chosen rows" : "all rows";
        return frame.startsUnbounded() ? past : frame.start().describe(-1);
    }

    public String describeAhead() {
        return valuesAhead > 0
                ? valuesAhead + (valuesAhead == 1 ? " value" : " values")
                : frame.end().describe(1);
    }
}
