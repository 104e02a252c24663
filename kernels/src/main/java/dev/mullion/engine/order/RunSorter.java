package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/**
 * Sorts some rows by one word after another. Each word sorts only the runs that the words before it left tied, and
 * marks where it breaks them, so partitions and peer groups fall out of the sort.
 */
public final class RunSorter {
    private static final int UNLISTED = -1;

    private final int count;
    private final int[] order;
    private final byte[] marks;
    private final long[] keys;
    private final RadixSort sort;
    private final Scratch scratch;
    private final int[] runStarts;
    private int runs;

    /** Starts with rows 0 to {@code count} tied, and borrows its space from the scratch. */
    public RunSorter(int count, Scratch scratch) {
        this.count = count;
        this.scratch = scratch;
        order = scratch.ints(count);
        marks = scratch.bytes(count);
        keys = scratch.longs(count);
        sort = new RadixSort(count, scratch);
        runStarts = scratch.ints(count + 1L);
        for (int i = 0; i < count; i++) {
            order[i] = i;
        }
        Arrays.fill(marks, 0, count, (byte) 0);
        runs = Math.min(count, 1);
        runStarts[0] = 0;
        runStarts[runs] = count;
    }

    /** Whether another word could change the order. */
    public boolean hasTies() {
        listRuns();
        return runs < count;
    }

    /** Orders rows that are all tied by their numbers, each of which some row has, and gives each run the mark. */
    void group(long[] numbers, int distinct, byte mark) {
        runs = distinct;
        Arrays.fill(runStarts, 0, runs + 1, 0);
        for (int i = 0; i < count; i++) {
            runStarts[(int) numbers[i]]++;
        }
        for (int run = 1; run < runs; run++) {
            marks[runStarts[run - 1]] = mark;
            runStarts[run] += runStarts[run - 1];
        }
        runStarts[runs] = count;
        for (int i = count - 1; i >= 0; i--) {
            order[--runStarts[(int) numbers[i]]] = i;
        }
    }

    /** Orders tied rows by their words, and gives the mark to each row at which only this word changes. */
    public void refine(long[] words, byte mark) {
        if (!sortRuns(words)) {
            gatherKeys(words);
        }
        for (int i = 1; i < count; i++) {
            long difference = keys[i] ^ keys[i - 1];
            int changes = (int) ((difference | -difference) >> 63);
            marks[i] |= (byte) (mark & changes & ((marks[i] & BoundaryMask.PEERS) - 1));
        }
        runs = UNLISTED;
    }

    private void listRuns() {
        if (runs == UNLISTED) {
            int found = Math.min(count, 1);
            for (int i = 1; i < count; i++) {
                runStarts[found] = i;
                found += marks[i] & BoundaryMask.PEERS;
            }
            runStarts[found] = count;
            runs = found;
        }
    }

    /** Orders tied rows by the last word, where nobody asks which rows it leaves tied. */
    public void finish(long[] words) {
        sortRuns(words);
    }

    /** Returns whether that has left the sorted rows' words in {@link #keys}. */
    private boolean sortRuns(long[] words) {
        listRuns();
        if (runs == 1) {
            sort.sortInto(words, count, keys, order);
        } else if (runs > count / RadixSort.FEW && runs < count / 2) {
            sortAllAndRegroup(words);
            return false;
        } else {
            gatherKeys(words);
            for (int run = 0; run < runs; run++) {
                sort.sort(keys, order, runStarts[run], runStarts[run + 1]);
            }
        }
        return true;
    }

    private void gatherKeys(long[] words) {
        for (int i = 0; i < count; i++) {
            keys[i] = words[order[i]];
        }
    }

    /**
     * For short runs, where insertion would mispredict a branch for every row: one sort, and then each row rejoins its
     * run.
     */
    private void sortAllAndRegroup(long[] words) {
        Scratch.Mark mark = scratch.mark();
        int[] runOfRow = scratch.ints(count);
        int[] rows = scratch.ints(count);
        int[] cursors = scratch.ints(runs);
        for (int i = 0, run = 0; i < count; i++) {
            run += marks[i] & BoundaryMask.PEERS;
            runOfRow[order[i]] = run;
        }
        sort.sortInto(words, count, keys, rows);
        System.arraycopy(runStarts, 0, cursors, 0, runs);
        for (int i = 0; i < count; i++) {
            order[cursors[runOfRow[rows[i]]]++] = rows[i];
        }
        scratch.release(mark);
    }

    /** The rows, sorted. */
    public int[] order() {
        return order;
    }

    /** The {@link BoundaryMask} of the sorted rows. The first row has none. */
    public byte[] marks() {
        return marks;
    }
}
