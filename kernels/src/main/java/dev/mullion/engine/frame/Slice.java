package dev.mullion.engine.frame;

import dev.mullion.engine.order.Marks;
import dev.mullion.engine.order.Ordering;
import java.util.ArrayList;
import java.util.List;

/**
 * The positions of an ordering that one task evaluates: whole partitions, or a piece of a large one with a margin of
 * neighbouring rows. Results in the margin are arbitrary, and dropped.
 *
 * @param loadFrom the first position, margin included
 * @param from the first position whose result counts
 * @param outerFrom where the partition of the first position starts
 * @param outerTo where the partition of the last position ends
 */
public record Slice(int outerFrom, int loadFrom, int from, int to, int loadTo, int outerTo) {
    public static Slice whole(int from, int to) {
        return new Slice(from, from, from, to, to, to);
    }

    public boolean hasMargin() {
        return loadFrom < from || to < loadTo;
    }

    /** Cuts an ordering, at bucket starts, into slices of about a tile that give functions of this reach what they need. */
    public static List<Slice> cut(Ordering ordering, Reach reach, int tileRows) {
        if (reach.untied() != null && !ordering.hasTies()) {
            return cut(ordering, reach.untied(), tileRows);
        }
        List<Slice> slices = new ArrayList<>();
        int gathered = 0;
        for (int first = 0, last; first < ordering.bucketCount(); first = last) {
            last = first + 1;
            while (!ordering.startsWith(last, Marks.PARTITION)) {
                last++;
            }
            int start = ordering.bucketStart(first);
            boolean large = last - first > 1;
            if (start > gathered && (large || ordering.bucketStart(last) - gathered > tileRows)) {
                slices.add(whole(gathered, start));
                gathered = start;
            }
            if (large) {
                cutPartition(ordering, first, last, reach, tileRows, slices);
                gathered = ordering.bucketStart(last);
            }
        }
        if (gathered < ordering.rows()) {
            slices.add(whole(gathered, ordering.rows()));
        }
        return slices;
    }

    private static void cutPartition(
            Ordering ordering, int first, int last, Reach reach, int tileRows, List<Slice> slices) {
        int start = ordering.bucketStart(first);
        int end = ordering.bucketStart(last);
        // A margin is work done twice, so it is kept to a small part of its slice.
        long margin = reach.before() + reach.after();
        long shortest = Math.max(margin > 0 && ordering.isDistributed() ? 3L * tileRows : tileRows / 2, 8 * margin);
        int from = start;
        for (int bucket = first + 1; bucket <= last; bucket++) {
            int to = ordering.bucketStart(bucket);
            if (to == end || (to - from >= shortest && (!reach.peers() || ordering.startsWith(bucket, Marks.PEERS)))) {
                int loadFrom = (int) Math.max(start, from - reach.before());
                slices.add(new Slice(start, loadFrom, from, to, (int) Math.min(end, to + reach.after()), end));
                from = to;
            }
        }
    }
}
