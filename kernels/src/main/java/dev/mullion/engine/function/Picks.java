package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.WindowOperation.Lookup;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.List;
import java.util.function.UnaryOperator;

/** What the functions share that give each row the value of some other. */
public final class Picks {
    /** No row was chosen, and the result is null. */
    public static final int NONE = -1;

    private Picks() {}

    /** The value itself if a lane can hold it, or else its row number. */
    public static BoundExpr movable(BoundExpr value) {
        return isInline(value) ? value : new BoundExpr(View.ROW_NUMBERS, List.of(value), ValueType.INT64);
    }

    public static boolean isInline(BoundExpr value) {
        return value.kind().isFixed() && value.type().dictionary() == null;
    }

    /** Values of any type, moved by a kernel that is given them as {@link #movable} and returns them so. */
    public static BoundExpr bind(BoundExpr value, UnaryOperator<BoundExpr> move) {
        BoundExpr moved = move.apply(movable(value));
        return isInline(value) ? moved : new BoundExpr(Lookup.VALUES, List.of(value, moved), value.type());
    }

    /** The last step of such a kernel, which has chosen a row of the tile for each row. */
    public static void copy(int[] picks, Tile tile, Lane source, boolean wide, Lane out) {
        byte[] sourceValid = source.valid();
        byte[] valid = out.valid();
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            valid[i] = (byte) (sourceValid[Math.max(0, picks[i])] & (~picks[i] >>> 31));
        }
        copy(picks, tile, source.values(), out.values());
        if (wide) {
            copy(picks, tile, source.high(), out.high());
        }
    }

    private static void copy(int[] picks, Tile tile, long[] source, long[] target) {
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            target[i] = source[Math.max(0, picks[i])];
        }
    }
}
