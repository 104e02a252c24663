package dev.mullion.engine.exec;

import dev.mullion.engine.column.lane.LaneReader;

/**
 * Where a program's input comes from.
 *
 * @param wide whether its lanes have high halves
 */
record Feed(LaneReader reader, boolean wide, boolean nullable) {}
