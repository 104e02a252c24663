package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/**
 * Sorts some rows by one word after another. Each word sorts only the runs that the words before it left tied, and marks
 * where it breaks them, so partitions and peer groups fall out of the sort.
 */
public final class RunSorter {
    private final int count;
    private final int[] order;
    private final byte[] marks;
    private final long[] keys;
    private final RadixSort sort;
    private final Scratch scratch;
    private int[] runStarts;
    private int[] nextRunStarts;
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
        nextRunStarts = scratch.ints(count + 1L);
        for (int i = 0; i < count; i++) {
            order[i] = i;
        }
        Arrays.fill(marks, 0, count, (byte) 0);
        runs = Math.min(count, 1);
        Arrays.fill(order, 0, runs, 0); // The first word orders any more rows than one.
        runStarts[0] = 0;
        runStarts[runs] = count;
    }

    public boolean hasTies() {
        return runs < count;
    }

    /** Orders tied rows by their words, and gives the mark to each row at which only this word changes.  */
    public void refine(long[] words, byte mark) {
        finish(words);
        int found = 0;
        long previous = 0;
        for (int i = 0; i < count; i++) {
            long difference = keys[i] ^ previous;
            previous = keys[i];
            int wasStart = (marks[i] & Marks.PEERS) | ((i - 1) >>> 31);
            int changes = (int) ((difference | -difference) >>> 63);
            marks[i] |= (byte) (mark & -(changes & ~wasStart));
            nextRunStarts[found] = i;
            found += wasStart | changes;
        }
        nextRunStarts[found] = count;
        int[] spare = runStarts;
        runStarts = nextRunStarts;
        nextRunStarts = spare;
        runs = found;
    }

    /** Orders tied rows by the last word, where nobody asks which rows it leaves tied. */
    public void finish(long[] words) {
        if (runs == 1) {
            sort.sortInto(words, count, keys, order);
        } else if (runs > count / RadixSort.FEW && runs < count / 2) {
            sortAllAndRegroup(words);
        } else {
            for (int i = 0; i < count; i++) {
                keys[i] = words[order[i]];
            }
            for (int run = 0; run < runs; run++) {
                sort.sort(keys, order, runStarts[run], runStarts[run + 1]);
            }
        }
    }

    /** For short runs, where insertion would mispredict a branch for every row: one sort, and then each row rejoins its run. */
    private void sortAllAndRegroup(long[] words) {
        Scratch.Mark mark = scratch.mark();
        int[] runOfRow = scratch.ints(count);
        int[] rows = scratch.ints(count);
        int[] cursors = nextRunStarts;
        for (int i = 0, run = 0; i < count; i++) {
            run += marks[i] & Marks.PEERS;
            runOfRow[order[i]] = run;
        }
        sort.sortInto(words, count, keys, rows);
        System.arraycopy(runStarts, 0, cursors, 0, runs);
        for (int i = 0; i < count; i++) {
            order[cursors[runOfRow[rows[i]]]++] = rows[i];
        }
        for (int i = 0; i < count; i++) {
            keys[i] = words[order[i]];
        }
        scratch.release(mark);
    }

    /** The rows, sorted. */
    public int[] order() {
        return order;
    }

    /** The {@link Marks} of the sorted rows. The first row has none. */
    public byte[] marks() {
        return marks;
    }
}
