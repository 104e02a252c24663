package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.aggregate.AggregateKernel;
import dev.mullion.engine.runtime.Scratch;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The total or mean of values that fit a long, on frames whose start moves, as differences of prefix sums. */
record MovingIntegerSum(FrameRule frame, SumResult form, long minCount) implements Kernel {
    /** Calls on the same values share their prefix sums. */
    private record Summed(Lane lane, long version, Kind kind) {}

    /**
     * For each row and then the end, what the rows before it come to.
     *
     * @param totals which may wrap around
     * @param uppers those of the values' upper 32 bits, which cannot; absent if no frame's total can leave a long
     */
    private record Prefixes(int[] counts, long[] totals, long @Nullable [] uppers) {
        static Prefixes of(Lane lane, boolean unsigned, int first, int rows, Scratch scratch) {
            long[] values = lane.values();
            byte[] valid = lane.valid();
            int[] counts = scratch.ints(rows + 1L);
            long[] totals = scratch.longs(rows + 1L);
            lane.clearNulls(first, rows);
            counts[first] = 0;
            totals[first] = 0;
            long signMask = unsigned ? 0 : -1;
            long magnitudes = 0;
            long total = 0;
            for (int i = first, count = 0; i < rows; i++) {
                magnitudes |= values[i] ^ ((values[i] >> 63) & signMask);
                total += values[i];
                count += valid[i];
                totals[i + 1] = total;
                counts[i + 1] = count;
            }
            if (Long.numberOfLeadingZeros(magnitudes) > Integer.SIZE - Integer.numberOfLeadingZeros(rows)) {
                return new Prefixes(counts, totals, null);
            }
            long[] uppers = scratch.longs(rows + 1L);
            uppers[first] = 0;
            for (int i = first; i < rows; i++) {
                uppers[i + 1] = uppers[i] + (unsigned ? values[i] >>> 32 : values[i] >> 32);
            }
            return new Prefixes(counts, totals, uppers);
        }
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Lane lane = operands[0];
        Prefixes prefixes = tile.shared(
                new Summed(lane, lane.version(), form.kind()),
                Prefixes.class,
                scratch -> Prefixes.of(lane, form.kind() == Kind.UNSIGNED, tile.first(), tile.rows(), scratch));
        List<FrameRanges> pieces = tile.frames(tile.simplest(frame), operands).pieces();
        if (pieces.size() == 1
                && prefixes.uppers == null
                && form.result() == Sum.Result.TOTAL
                && form.kind() != Kind.DECIMAL) {
            subtract(prefixes, pieces.get(0), tile, out);
        } else {
            subtractWidely(prefixes, pieces, tile, out);
        }
    }

    private void subtract(Prefixes prefixes, FrameRanges frames, Tile tile, Lane out) {
        int[] counts = prefixes.counts;
        long[] totals = prefixes.totals;
        int[] starts = frames.starts();
        int[] ends = frames.ends();
        long[] results = out.values();
        byte[] valid = out.valid();
        long tooFew = Math.max(1, minCount) - 1;
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            results[i] = totals[ends[i]] - totals[starts[i]];
            valid[i] = (byte) ((tooFew - (counts[ends[i]] - counts[starts[i]])) >>> 63);
        }
    }

    private void subtractWidely(Prefixes prefixes, List<FrameRanges> pieces, Tile tile, Lane out) {
        long[] uppers = prefixes.uppers;
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            int count = 0;
            long low = 0;
            long upper = 0;
            for (int k = 0; k < pieces.size(); k++) {
                int start = pieces.get(k).starts()[i];
                int end = pieces.get(k).ends()[i];
                count += prefixes.counts[end] - prefixes.counts[start];
                low += prefixes.totals[end] - prefixes.totals[start];
                upper += uppers == null ? 0 : uppers[end] - uppers[start];
            }
            boolean hasEnough = count >= Math.max(1, minCount);
            out.valid()[i] = (byte) (hasEnough ? 1 : 0);
            if (hasEnough) {
                long ofLowerBits = low - (upper << 32);
                form.write(uppers == null ? low >> 63 : (upper + (ofLowerBits >>> 32)) >> 32, low, count, out, i);
            }
        }
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(frame);
    }

    @Override
    public Optional<Increment> increment(List<ValueType> operands) {
        return new AggregateKernel(new IntegerSum(form), frame, minCount).increment(operands);
    }

    @Override
    public String algorithm() {
        return "exact prefix sums";
    }
}
