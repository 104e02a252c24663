package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.LongRuns;
import dev.mullion.engine.function.MisleadingSample;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.logic.Comparisons;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A quantile of one large partition in one pass, as in Floyd and Rivest's selection. A sample gives two codes between
 * which it nearly certainly lies. Values below are counted, and only the few between are kept.
 */
record BracketedQuantile(Quantile quantile, long least, long greatest) implements Kernel, Totalizer {
    /** A state counts the values, those below the bracket, and those kept. Its object has a code and a value for each. */
    private static final int WIDTH = 3;

    private static final int BELOW = 1;
    private static final int KEPT = 2;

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
        add(operands, LongRuns.one(rows), summary, new Scratch());
    }

    @Override
    public void add(Lane[] operands, LongRuns runs, Summary summary, Scratch scratch) {
        int rows = runs.rows();
        long[] codes = scratch.longs(rows);
        long[] found = scratch.longs(2L * rows);
        long[] values = operands[quantile.discrete() ? 1 : 0].values();
        byte[] valid = operands[0].valid();
        SortCode.encode(quantile.kind(), false, operands[0].values(), rows, codes);
        long count = 0;
        long below = 0;
        int words = 0;
        for (int i = 0; i < rows; i++) {
            count += valid[i];
            below += valid[i] & Comparisons.lessMask(codes[i], least);
            if (Long.compareUnsigned(codes[i] - least, greatest - least) <= 0 && valid[i] != 0) {
                found[words++] = codes[i];
                found[words++] = values[i];
            }
        }
        append(count, below, found, words / 2, summary);
    }

    private static void append(long count, long below, long[] pairs, int added, Summary summary) {
        long[] state = summary.words();
        long[] kept = keptIn(summary);
        long needed = 2 * (state[KEPT] + added);
        if (needed > Integer.MAX_VALUE / 2) {
            throw new MisleadingSample();
        }
        if (needed > kept.length) {
            kept = Arrays.copyOf(kept, (int) (needed + needed / 2));
            summary.setObject(0, kept);
        }
        System.arraycopy(pairs, 0, kept, 2 * (int) state[KEPT], 2 * added);
        state[0] += count;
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
        append(state[0], state[BELOW], keptIn(later), (int) state[KEPT], earlier);
    }

    @Override
    public void finish(Summary summary, Lane out) {
        long[] state = summary.words();
        out.valid()[0] = (byte) (state[0] > 0 && state[0] >= quantile.minCount() ? 1 : 0);
        if (out.valid()[0] == 0) {
            return;
        }
        QuantileRank target = new QuantileRank(quantile.fraction(), quantile.discrete());
        target.aimAt((int) state[0]);
        int index = target.index - (int) state[BELOW];
        int count = (int) state[KEPT];
        if (index < 0 || index + (target.beyond == 0 ? 0 : 1) >= count) {
            throw new MisleadingSample();
        }
        long[] kept = keptIn(summary);
        long[] codes = IntStream.range(0, count).mapToLong(i -> kept[2 * i]).toArray();
        int place = Selection.nth(codes, count, index, new long[count], new Scratch());
        int next = target.beyond == 0 ? place : Selection.next(codes, count, place);
        out.values()[0] = quantile.interpolated(kept[2 * place + 1], kept[2 * next + 1], target.beyond);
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
