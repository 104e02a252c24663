package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.SetKernel;
import dev.mullion.engine.function.ValidRows;
import dev.mullion.engine.function.ordered.WaveletSearch;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Quantiles. The tile's values are sorted once, a frame is a set of places in that order, and a cursor follows the
 * wanted one by at most a step for each row that enters or leaves.
 *
 * @param discrete true picks a row, which the second operand holds; false interpolates between doubles, or to the nearest tick
 */
public record Quantile(FrameRule frame, BigDecimal fraction, boolean discrete, Kind kind, boolean wide, long minCount)
        implements SetKernel {
    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        if (!sorts()) {
            select(tile, operands, out);
        } else if (frame.jumps()) {
            search(tile, operands, SortedValues.of(operands[0], kind, tile), out);
        } else {
            SetKernel.super.evaluate(tile, operands, out);
        }
    }

    /** Whether the tile's values must be sorted. */
    boolean sorts() {
        return !frame.isWholePartition() || kind == Kind.DECIMAL;
    }

    /** One result for each partition takes no sort. */
    private void select(Tile tile, Lane[] operands, Lane out) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long[] codes = tile.scratch().longs(tile.rows());
        long[] spare = tile.scratch().longs(tile.rows());
        int[] rows = tile.scratch().ints(tile.rows());
        int[] picks = tile.scratch().ints(tile.rows());
        QuantileRank target = new QuantileRank(fraction, discrete);
        for (int p = 0; p < tile.partitions(); p++) {
            int from = tile.partitionStarts()[p];
            int to = tile.partitionStarts()[p + 1];
            int count = 0;
            for (int row = from; row < to; row++) {
                rows[count] = row;
                codes[count] = values[row];
                count += valid[row];
            }
            int pick = Picks.NONE;
            if (count > 0 && count >= minCount) {
                SortCode.encode(kind, false, codes, count, codes);
                target.aimAt(count);
                int place = Selection.nth(codes, count, target.index, spare, tile.scratch());
                pick = rows[place];
                int next = target.beyond == 0 ? pick : rows[Selection.next(codes, count, place)];
                Arrays.fill(out.values(), from, to, interpolated(values[pick], values[next], target.beyond));
            }
            Arrays.fill(out.valid(), from, to, (byte) (~pick >>> 31));
            Arrays.fill(picks, from, discrete ? to : from, pick);
        }
        if (discrete) {
            Picks.copy(picks, tile, operands[1], wide, out);
        }
    }

    /** Frames that jump are searched, since going from one to the next could change every row. */
    void search(Tile tile, Lane[] operands, SortedValues sorted, Lane out) {
        int[] places = sorted.places(tile);
        for (int p = 0; p < tile.partitions(); p++) {
            for (int row = tile.partitionStarts()[p]; row < tile.partitionStarts()[p + 1]; row++) {
                places[row] -= sorted.firstPlaces()[p];
            }
        }
        ValidRows kept = ValidRows.of(operands[0], tile);
        Frames frames = tile.frames(frame, operands);
        WaveletSearch search = new WaveletSearch(places, kept, frames, tile);
        int[] sizes = search.sizes();
        int[] indices = tile.scratch().ints(tile.rows());
        int[] nextIndices = tile.scratch().ints(tile.rows());
        double[] shares = tile.scratch().doubles(tile.rows());
        QuantileRank target = new QuantileRank(fraction, discrete);
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            target.aimAt(Math.max(1, sizes[i]));
            indices[i] = target.index;
            nextIndices[i] = target.index + (target.beyond == 0 ? 0 : 1);
            shares[i] = target.beyond;
        }
        int[] picks = search.select(indices);
        int[] next = discrete ? picks : new WaveletSearch(places, kept, frames, tile).select(nextIndices);
        for (int p = 0; p < tile.partitions(); p++) {
            for (int i = tile.from(p), to = tile.to(p), first = sorted.firstPlaces()[p]; i < to; i++) {
                int last = first + next[i];
                picks[i] = sizes[i] > 0 && sizes[i] >= minCount ? first + picks[i] : SortedValues.NONE;
                nextIndices[i] = last;
            }
        }
        finish(picks, nextIndices, shares, sorted, tile, operands, out);
    }

    /** Gives each row the point at its share of the way between two places. It replaces the first by its row. */
    private void finish(
            int[] places,
            int[] nextPlaces,
            double[] shares,
            SortedValues sorted,
            Tile tile,
            Lane[] operands,
            Lane out) {
        int[] rows = sorted.rows();
        long[] values = operands[0].values();
        long[] results = out.values();
        byte[] valid = out.valid();
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            int pick = places[i] == SortedValues.NONE ? Picks.NONE : rows[places[i]];
            if (pick != Picks.NONE) {
                results[i] = interpolated(values[pick], values[rows[nextPlaces[i]]], shares[i]);
            }
            valid[i] = (byte) (~pick >>> 31);
            places[i] = pick;
        }
        if (discrete) {
            Picks.copy(places, tile, operands[1], wide, out);
        }
    }

    long interpolated(long low, long high, double share) {
        if (share != 0 && kind != Kind.FLOAT) {
            // Ticks may be 2^63 or more apart, so such a gap is crossed in two halves.
            double step = Int128.unsignedToDouble(high - low) * share;
            return low + (step < 0x1p63 ? Math.round(step) : 2 * Math.round(step / 2));
        }
        return share == 0 ? low : Double.doubleToLongBits(between(Lane.toDouble(low), Lane.toDouble(high), share));
    }

    @Override
    public void follow(FrameChanges changes, Tile tile, Lane[] operands, Lane out) {
        follow(changes, tile, operands, SortedValues.of(operands[0], kind, tile), out);
    }

    void follow(FrameChanges changes, Tile tile, Lane[] operands, SortedValues sorted, Lane out) {
        int[] places = sorted.places(tile);
        int[] changed = changes.rows();
        int[] found = tile.scratch().ints(tile.rows());
        int[] next = tile.scratch().ints(tile.rows());
        double[] shares = tile.scratch().doubles(tile.rows());
        BitTree members = new BitTree(sorted.count() + 1, tile.scratch());
        int size = 0;
        int cursor = 0;
        int below = 0;
        QuantileRank target = new QuantileRank(fraction, discrete);
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            for (int at = changes.start(i), end = changes.end(i); at != end; ) {
                int change = changed[at++];
                int leaves = change >> 31;
                int place = places[change ^ leaves];
                if (place != SortedValues.NONE) {
                    members.set(place, leaves == 0);
                    size += leaves | 1;
                    below += (leaves | 1) & ((place - cursor) >> 31);
                }
            }
            found[i] = SortedValues.NONE;
            if (size > 0 && size >= minCount) {
                target.aimAt(size);
                cursor = members.advance(cursor, target.index - below);
                below = target.index;
                found[i] = cursor;
                next[i] = target.beyond == 0 ? cursor : members.ceiling(cursor + 1);
                shares[i] = target.beyond;
            }
        }
        finish(found, next, shares, sorted, tile, operands, out);
    }

    @Override
    public Optional<Kernel> guidedBy(Supplier<long[]> sample) {
        return sorts() || wide ? Optional.empty() : Optional.of(BracketedQuantile.of(this, sample.get()));
    }

    @Override
    public int scratchPerRow() {
        return SetKernel.super.scratchPerRow() * (frame.jumps() ? 3 : 1);
    }

    /** The point at a share of the way from one value to another. */
    public static double between(double low, double high, double share) {
        double gap = high - low;
        return low == high ? low : Double.isFinite(gap) ? low + gap * share : low * (1 - share) + high * share;
    }

    @Override
    public String algorithm() {
        if (frame.jumps()) {
            return "selection in a wavelet matrix";
        }
        return sorts() ? "cursor in a set of ranks" : "radix selection";
    }
}
