package dev.mullion.engine.scalar;

import dev.mullion.engine.column.lane.Lane;

/** The loop of an element-wise function. It keeps no state, since all workers share it. */
@FunctionalInterface
public interface ScalarKernel {
    /** Sets the validity, and the value where valid, of the first {@code rows} rows of a freshly reset lane. */
    void apply(Lane[] operands, int rows, Lane out);
}
