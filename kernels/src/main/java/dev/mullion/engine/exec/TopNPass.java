package dev.mullion.engine.exec;

import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.order.Grouping;
import dev.mullion.engine.order.NormalizedKey;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import java.util.Arrays;

/**
 * Runs a {@link Stage.TopN}. Each worker finds, in its share of the rows, the least few values of each partition's
 * first sort word, and then flags the rows that do not lie above them. Most rows fall at one comparison, and none is
 * moved. The others are noted, so that unless they are many the keys are read only once.
 */
final class TopNPass {
    /** Flagging pays only if it leaves no more than about one row in so many. */
    private static final int FEWEST_ROWS_PER_KEPT = 8;

    private static final int MOST_HASHED_GROUPS = 1 << 18;

    private final Stage.TopN stage;
    private final Grouping grouping;
    private final NormalizedKey word;
    private final int count;

    /**
     * For each group, a heap of its least words with the greatest of them first; and that greatest again, to be near.
     */
    private final long[] heaps;

    private final long[] thresholds;

    /**
     * Where groups are hashed, each belongs to the first partition that comes, and the rows of others are all flagged.
     */
    private final long[][] owners;

    private final boolean[] isOwned;
    private int owned;

    /** The rows that did not lie above their threshold when they came: each one's number and group, and then its word. */
    private long[] candidates = new long[0];

    private int candidateWords;
    private int flagged;

    /** The rows before this one have been noted, if they are candidates. */
    private int notedUpTo;

    private TopNPass(Stage.TopN stage, Grouping grouping, int partitionWords, NormalizedKey word) {
        this.stage = stage;
        this.grouping = grouping;
        this.word = word;
        count = (int) stage.count();
        heaps = new long[grouping.groups() * count];
        thresholds = new long[grouping.groups() + 1];
        Arrays.fill(heaps, Long.MAX_VALUE);
        Arrays.fill(thresholds, Long.MAX_VALUE);
        owners = new long[grouping.isExact() ? 0 : partitionWords][grouping.groups()];
        isOwned = new boolean[grouping.isExact() ? 0 : grouping.groups()];
    }

    static void run(Stage.TopN stage, SlotTable slotTable, Context context) {
        int rows = slotTable.rows();
        int step = context.sizes().tile();
        int share = Math.max(step, Workers.rangeCount(rows, context.workers().threads()));
        int mostGroups = (int) (Math.min(rows, share) / FEWEST_ROWS_PER_KEPT / stage.count());
        try (EncodedKeys keys = new EncodedKeys(stage.window(), slotTable, context);
                ColumnWriter flags = new ColumnWriter(ValueType.BOOLEAN, slotTable.batches(), context)) {
            Grouping grouping = mostGroups == 0 || keys.sort().isEmpty()
                    ? null
                    : Grouping.exact(keys.partition(), mostGroups, rows, context)
                            .orElseGet(
                                    () -> Grouping.hashed(keys.partition(), Math.min(mostGroups, MOST_HASHED_GROUPS)));
            context.workers().forRanges(rows, share, (from, to, scratch) -> {
                TopNPass pass = grouping == null
                        ? null
                        : new TopNPass(
                                stage,
                                grouping,
                                keys.partition().size(),
                                keys.sort().get(0));
                boolean prunes = pass != null && pass.findThresholds(from, to, step, scratch);
                Lane lane = Lane.borrow(scratch, step);
                Arrays.fill(lane.valid(), (byte) 1);
                Arrays.fill(lane.values(), 1);
                for (int at = from, size; at < to; at += size) {
                    size = Math.min(step, to - at);
                    if (pass != null && prunes) {
                        pass.flag(at, size, lane.values(), scratch);
                    }
                    flags.write(at, size, lane, 0);
                }
            });
            slotTable.put(stage.slot(), flags.finish());
        }
    }

    /** Returns false, early, if the partitions turn out to be too many for their groups. */
    private boolean findThresholds(int from, int to, int step, Scratch scratch) {
        Scratch.Mark mark = scratch.mark();
        notedUpTo = from;
        for (int at = from, size; at < to && owned <= grouping.groups() / 2; at += size) {
            Workers.checkInterrupt();
            size = Math.min(step, to - at);
            int[] groups = scratch.ints(size);
            long[] words = scratch.longs(size);
            int[] passed = scratch.ints(size);
            read(at, size, groups, words, scratch);
            int count = 0;
            for (int i = 0; i < size; i++) {
                if (words[i] <= thresholds[groups[i]]) {
                    passed[count++] = i;
                    admit(groups[i], words[i]);
                }
            }
            if (notedUpTo == at && candidateWords / 2 + count <= (to - from) / FEWEST_ROWS_PER_KEPT) {
                note(at, passed, count, groups, words);
                notedUpTo = at + size;
            }
            scratch.release(mark);
        }
        return owned <= grouping.groups() / 2;
    }

    private void note(int first, int[] rows, int count, int[] groups, long[] words) {
        if (candidateWords + 2 * count > candidates.length) {
            candidates = Arrays.copyOf(candidates, 2 * (candidateWords + count));
        }
        for (int k = 0; k < count; k++) {
            candidates[candidateWords++] = (long) (first + rows[k]) << Integer.SIZE | groups[rows[k]];
            candidates[candidateWords++] = words[rows[k]];
        }
    }

    /** Must be given the ranges of {@link #findThresholds}, in the same order. */
    private void flag(int from, int size, long[] flags, Scratch scratch) {
        Workers.checkInterrupt();
        if (from < notedUpTo) {
            Arrays.fill(flags, 0, size, 0);
            for (; flagged < candidateWords && candidates[flagged] >>> Integer.SIZE < from + size; flagged += 2) {
                int row = (int) (candidates[flagged] >>> Integer.SIZE);
                flags[row - from] = candidates[flagged + 1] <= thresholds[(int) candidates[flagged]] ? 1 : 0;
            }
            return;
        }
        Scratch.Mark mark = scratch.mark();
        int[] groups = scratch.ints(size);
        read(from, size, groups, flags, scratch);
        for (int i = 0; i < size; i++) {
            flags[i] = flags[i] <= thresholds[groups[i]] ? 1 : 0;
        }
        scratch.release(mark);
    }

    /** A row whose group belongs to another partition gets the spare group, whose threshold never falls. */
    private void read(int from, int size, int[] groups, long[] words, Scratch scratch) {
        long[][] keys = grouping.read(from, size, groups, scratch);
        word.read(from, size, words, scratch);
        for (int i = 0; i < size && owners.length > 0; i++) {
            int group = groups[i];
            for (int k = 0; k < owners.length; k++) {
                if (!isOwned[group]) {
                    owners[k][group] = keys[k][i];
                } else if (owners[k][group] != keys[k][i]) {
                    groups[i] = grouping.groups();
                }
            }
            owned += isOwned[group] ? 0 : 1;
            isOwned[group] = true;
        }
    }

    /** Lets a word that does not lie above its group's threshold replace that. */
    private void admit(int group, long value) {
        if (value == thresholds[group] || group == grouping.groups()) {
            return;
        }
        int root = group * count;
        for (int at = root; stage.countsPeersOnce() && at < root + count; at++) {
            if (heaps[at] == value) {
                return;
            }
        }
        int node = 0;
        for (int child = 1; child < count; child = 2 * node + 1) {
            child += child + 1 < count && heaps[root + child + 1] > heaps[root + child] ? 1 : 0;
            if (heaps[root + child] <= value) {
                break;
            }
            heaps[root + node] = heaps[root + child];
            node = child;
        }
        heaps[root + node] = value;
        thresholds[group] = heaps[root];
    }
}
