package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Rows drawn evenly, with jitter, from a table. They guide how work is cut up and never change a result. */
public final class Sample {
    private static final int ROWS_PER_DRAW = 1024;
    private static final int FEWEST = 256;
    private static final int MOST = 32_768;

    private final int[] rows;
    private final Context context;
    private final Map<NormalizedKey, long[]> drawn = new HashMap<>();

    public Sample(int tableRows, Context context) {
        this.context = context;
        rows = new int[Math.min(tableRows, Math.max(FEWEST, Math.min(MOST, tableRows / ROWS_PER_DRAW)))];
        SplittableRandom random = new SplittableRandom(tableRows);
        for (int i = 0; i < rows.length; i++) {
            rows[i] = (int) (((long) i * tableRows + random.nextInt(tableRows)) / rows.length);
        }
    }

    public int size() {
        return rows.length;
    }

    public int row(int draw) {
        return rows[draw];
    }

    /** The key's words on the sampled rows. */
    long[] of(NormalizedKey key) {
        return drawn.computeIfAbsent(key, this::draw);
    }

    /** How many different words the key has on them. */
    int distinct(NormalizedKey key) {
        KeyNumbers numbers = new KeyNumbers(size(), new Scratch());
        numbers.renumber(of(key).clone(), size());
        return numbers.count();
    }

    private long[] draw(NormalizedKey key) {
        long[] words = new long[rows.length];
        context.workers().forRanges(rows.length, 4 * FEWEST, (from, to, scratch) -> {
            long[] one = new long[1];
            Scratch.Mark mark = scratch.mark();
            for (int i = from; i < to; i++) {
                key.read(rows[i], 1, one, scratch);
                words[i] = one[0];
                scratch.release(mark);
            }
        });
        return words;
    }
}
