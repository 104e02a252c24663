package dev.mullion.engine.exec;

import dev.mullion.engine.column.lane.LaneReader;

/**
 * Where a program's input comes from.
 *
 * @param wide whether its lanes have high halves
 * @param sorted whether it is read by position in the window's order, with nothing left to move
 */
record Feed(LaneReader reader, boolean wide, boolean nullable, boolean sorted) {
    Feed(LaneReader reader, boolean wide, boolean nullable) {
        this(reader, wide, nullable, false);
    }
}
