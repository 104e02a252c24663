package dev.mullion.engine.function.ordered;

/**
 * All rows of a tile in a {@link RowOrder}, each partition by itself. A <em>place</em> is an index into that order.
 *
 * @param rows the row at each place
 * @param places the place of each row
 * @param firstTies for each row, the first place with the same keys
 */
public record SortedRows(int[] rows, int[] places, int[] firstTies) {}
