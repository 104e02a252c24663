package dev.mullion.engine.spill;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.plan.Stage;
import java.util.PrimitiveIterator;

/**
 * The batches that a table would have if its small ones had not been coalesced, followed through a plan's selections: a
 * filter shrinks each, a limit drops those outside it, and a sort leaves their sizes alone.
 */
final class BatchBoundaries {
    private static final int ROWS_AT_ONCE = 4096;

    private BatchSizes sizes;

    BatchBoundaries(BatchSizes input) {
        sizes = input;
    }

    BatchSizes sizes() {
        return sizes;
    }

    void limit(Stage.Limit limit) {
        BatchSizes kept = new BatchSizes();
        long start = -limit.offset();
        for (PrimitiveIterator.OfInt all = sizes.iterator(); all.hasNext(); ) {
            long end = start + all.nextInt();
            if (Math.min(end, limit.count()) > Math.max(start, 0)) {
                kept.add((int) (Math.min(end, limit.count()) - Math.max(start, 0)));
            }
            start = end;
        }
        if (kept.isEmpty()) {
            kept.add(0);
        }
        sizes = kept;
    }

    Filtering filter() {
        return new Filtering();
    }

    /** Counts the rows that stay in each batch, from a condition that is given piece by piece and in order. */
    final class Filtering {
        private final PrimitiveIterator.OfInt before = sizes.iterator();
        private final BatchSizes after = new BatchSizes();
        private final Lane lane = Lane.withRoomFor(ROWS_AT_ONCE);
        private int unseen;
        private int kept;

        void add(Column condition) {
            for (int from = 0, count; from < condition.rows(); from += count) {
                if (unseen == 0) {
                    unseen = before.nextInt();
                }
                count = Math.min(Math.min(unseen, ROWS_AT_ONCE), condition.rows() - from);
                condition.read(from, count, lane, 0);
                for (int i = 0; i < count; i++) {
                    kept += (int) lane.values()[i] & lane.valid()[i];
                }
                unseen -= count;
                if (unseen == 0) {
                    after.add(kept);
                    kept = 0;
                }
            }
        }

        void finish() {
            before.forEachRemaining((int empty) -> after.add(0));
            sizes = after;
        }
    }
}
