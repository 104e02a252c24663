package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.ordered.DistinctRowCount;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.Arrays;

/** {@code count(DISTINCT x)}: a count for each id, changed as rows enter and leave. */
public record DistinctCount(FrameRule frame, Kind kind, long minCount) implements Kernel {
    public static BoundExpr bind(CallSite call) {
        if (call.argumentCount() == 0) {
            throw call.refusal("needs a value after DISTINCT");
        }
        if (call.argumentCount() > 1 || call.frame().jumps()) {
            return DistinctRowCount.bind(call);
        }
        BoundExpr key = call.identity(0);
        return call.onFrames(new DistinctCount(call.frame(), key.kind(), call.minCount()), ValueType.INT64, key);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        SortedValues sorted = SortedValues.of(operands[0], kind, tile);
        int[] ids = sorted.ids(tile);
        FrameChanges changes = FrameChanges.of(tile.frames(frame, operands), tile);
        int[] counts = tile.scratch().ints(sorted.count());
        Arrays.fill(counts, 0, sorted.count(), 0);
        int[] distinctAfter = tile.scratch().ints(changes.rows().length + 1L);
        long[] values = out.values();
        byte[] valid = out.valid();
        for (int i = tile.from(); i < tile.to(); ) {
            distinctAfter[changes.start(i)] = i == tile.from() ? 0 : (int) values[i - 1];
            count(changes.rows(), changes.end(changes.listedTo() - 1), ids, counts, distinctAfter);
            for (int to = changes.listedTo(); i < to; i++) {
                values[i] = distinctAfter[changes.end(i)];
                valid[i] = (byte) (values[i] >= minCount ? 1 : 0);
            }
        }
    }

    /** Notes the result after each number of changes. In one flat loop, the cache misses on the counts overlap. */
    private static void count(int[] changed, int changes, int[] ids, int[] counts, int[] distinctAfter) {
        for (int at = 0, distinct = distinctAfter[0]; at < changes; at++) {
            int leaves = changed[at] >> 31;
            int id = ids[changed[at] ^ leaves];
            if (id != SortedValues.NONE) {
                int before = counts[id];
                int after = before + (leaves | 1);
                counts[id] = after;
                distinct += (-after >>> 31) - (-before >>> 31);
            }
            distinctAfter[at + 1] = distinct;
        }
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(frame, SortedValues.firstOfEach(0, kind));
    }

    @Override
    public String algorithm() {
        return "sliding counts";
    }

    @Override
    public boolean mayGiveNull() {
        return minCount > 0;
    }
}
