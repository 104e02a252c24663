package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.PartitionRanges;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.function.UnhelpfulSample;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.logic.Comparisons;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A quantile of one large partition in one pass, as in Floyd and Rivest's selection. A sample gives two codes between
 * which it nearly certainly lies. Values below or at those are counted, and only the ones between are kept: 4% of ten
 * million. All rows are of the partition 0.
 */
record BracketedQuantile(Quantile quantile, long least, long greatest) implements Kernel, Totalizer {
    /** A state has three counts, and then its two bounds. Its object has a code and a value for each row that is kept. */
    private static final int ALL = 0;

    private static final int BELOW = 1;
    private static final int KEPT = 2;

    /** A bound counts its rows, and has the bits that are set in some of their values, and those that are clear in some. */
    private static final int AT_LEAST = 3;

    private static final int AT_GREATEST = 6;
    private static final int ONES = 1;
    private static final int ZEROS = 2;
    private static final int WIDTH = 9;

    static BracketedQuantile of(Quantile quantile, long[] sample) {
        SortCode.encode(quantile.kind(), false, sample, sample.length, sample);
        Arrays.sort(sample);
        int middle = (int) (quantile.fraction().doubleValue() * sample.length);
        // At least four standard deviations of a rank in the sample.
        int margin = 2 * (int) Math.sqrt(sample.length) + 2;
        return new BracketedQuantile(
                quantile,
                middle - margin < 0 ? Long.MIN_VALUE : sample[middle - margin],
                middle + margin >= sample.length ? Long.MAX_VALUE : sample[middle + margin]);
    }

    @Override
    public Summary start(int partitions) {
        return new Summary(partitions, WIDTH);
    }

    @Override
    public void add(Lane[] operands, int[] partitions, int rows, Summary summary) {
        add(operands, PartitionRanges.one(rows), summary, new Scratch());
    }

    @Override
    public void add(Lane[] operands, PartitionRanges runs, Summary summary, Scratch scratch) {
        int rows = runs.rows();
        long[] codes = scratch.longs(rows);
        long[] found = scratch.longs(2L * rows);
        long[] values = operands[quantile.discrete() ? 1 : 0].values();
        byte[] valid = operands[0].valid();
        SortCode.encode(quantile.kind(), false, operands[0].values(), rows, codes);
        long[] state = summary.words();
        long count = 0;
        long below = 0;
        int words = 0;
        for (int i = 0; i < rows; i++) {
            count += valid[i];
            below += valid[i] & Comparisons.lessMask(codes[i], least);
            if (Long.compareUnsigned(codes[i] - least, greatest - least) > 0 || valid[i] == 0) {
                continue;
            }
            if (codes[i] == least || codes[i] == greatest) {
                addToBound(1, values[i], ~values[i], state, codes[i] == least ? AT_LEAST : AT_GREATEST);
            } else {
                found[words++] = codes[i];
                found[words++] = values[i];
            }
        }
        append(count, below, found, words / 2, summary);
    }

    private static void addToBound(long rows, long ones, long zeros, long[] state, int bound) {
        state[bound] += rows;
        state[bound + ONES] |= ones;
        state[bound + ZEROS] |= zeros;
    }

    private static void append(long count, long below, long[] pairs, int added, Summary summary) {
        long[] state = summary.words();
        long[] kept = keptIn(summary);
        long needed = 2 * (state[KEPT] + added);
        if (needed > Integer.MAX_VALUE / 2) {
            throw new UnhelpfulSample();
        }
        if (needed > kept.length) {
            kept = Arrays.copyOf(kept, (int) (needed + needed / 2));
            summary.setObject(0, kept);
        }
        System.arraycopy(pairs, 0, kept, 2 * (int) state[KEPT], 2 * added);
        state[ALL] += count;
        state[BELOW] += below;
        state[KEPT] += added;
    }

    private static long[] keptIn(Summary summary) {
        return summary.object(0) instanceof long[] kept ? kept : new long[0];
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public void merge(Summary earlier, Summary later) {
        long[] state = later.words();
        append(state[ALL], state[BELOW], keptIn(later), (int) state[KEPT], earlier);
        for (int bound : new int[] {AT_LEAST, AT_GREATEST}) {
            addToBound(state[bound], state[bound + ONES], state[bound + ZEROS], earlier.words(), bound);
        }
    }

    @Override
    public void finish(Summary summary, Lane out) {
        long count = summary.words()[ALL];
        out.valid()[0] = (byte) (count > 0 && count >= quantile.minCount() ? 1 : 0);
        if (out.valid()[0] != 0) {
            QuantileRank target = new QuantileRank(quantile.fraction(), quantile.discrete());
            target.aimAt((int) count);
            long value = valueAt(target.index, summary);
            long next = target.beyond == 0 ? value : valueAt(target.index + 1, summary);
            out.values()[0] = quantile.interpolated(value, next, target.beyond);
        }
    }

    /** The value that a stable sort would put at an index. */
    private static long valueAt(int index, Summary summary) {
        long[] state = summary.words();
        int count = (int) state[KEPT];
        long amongKept = index - state[BELOW] - state[AT_LEAST];
        if (amongKept >= 0 && amongKept < count) {
            long[] kept = keptIn(summary);
            long[] codes = IntStream.range(0, count).mapToLong(i -> kept[2 * i]).toArray();
            return kept[2 * Selection.nth(codes, count, (int) amongKept, new long[count], new Scratch()) + 1];
        }
        int bound = amongKept < 0 ? AT_LEAST : AT_GREATEST;
        // Values with one code can differ, as 0 and -0 do, and then it matters which row has the index.
        boolean differ = (state[bound + ONES] & state[bound + ZEROS]) != 0;
        if (index < state[BELOW] || amongKept >= count + state[AT_GREATEST] || differ) {
            throw new UnhelpfulSample();
        }
        return state[bound + ONES];
    }

    @Override
    public Optional<Totalizer> totalizer() {
        return Optional.of(this);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        throw new IllegalStateException("a guided call on sorted rows");
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(quantile.frame(), Requirement.History.SUMMARY);
    }

    @Override
    public String algorithm() {
        return quantile.algorithm();
    }
}
