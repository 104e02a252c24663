package dev.mullion.engine.function;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.frame.Changes;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.scalar.Term;
import java.util.Arrays;

/** {@code count(DISTINCT x)}: a count for each id, changed as rows enter and leave. */
record DistinctCount(FrameRule frame, Kind kind, long minCount) implements Kernel {
    static Term bind(CallSite call) {
        if (call.argumentCount() == 0) {
            throw call.refusal("needs a value after DISTINCT");
        }
        Term key = call.comparable(0);
        return call.onFrames(new DistinctCount(call.frame(), key.kind(), call.minCount()), ValueType.INT64, key);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        SortedValues sorted = SortedValues.of(operands[0], kind, tile);
        int[] ids = sorted.ids(tile);
        Changes changes = Changes.of(tile.frames(frame, operands), tile);
        int[] changed = changes.rows();
        int[] counts = tile.scratch().ints(sorted.count());
        Arrays.fill(counts, 0, sorted.count(), 0);
        int distinct = 0;
        for (int i = 0, at = 0, rows = tile.rows(); i < rows; i++) {
            for (int end = changes.ends()[i]; at < end; at++) {
                int leaves = changed[at] >> 31;
                int id = ids[changed[at] ^ leaves];
                if (id != SortedValues.NONE) {
                    int before = counts[id];
                    counts[id] = before + (leaves | 1);
                    distinct += (-counts[id] >>> 31) - (-before >>> 31);
                }
            }
            out.values()[i] = distinct;
            out.valid()[i] = (byte) (distinct >= minCount ? 1 : 0);
        }
    }

    @Override
    public Reach reach() {
        return frame.reach();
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
