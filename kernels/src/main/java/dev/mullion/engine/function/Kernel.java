package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;

/** The loops of a window function. Workers share it, so it keeps no state; as a record, equal calls are computed once. */
public interface Kernel {
    /** Sets the validity, and the value where valid, of the tile's rows in a freshly reset lane. */
    void evaluate(Tile tile, Lane[] operands, Lane out);

    Reach reach();

    /** A few words for {@code explain}. */
    String algorithm();

    /** False spares the result its validity bytes. */
    default boolean mayGiveNull() {
        return true;
    }
}
