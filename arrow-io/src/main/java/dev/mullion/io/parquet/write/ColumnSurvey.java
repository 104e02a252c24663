package dev.mullion.io.parquet.write;

import java.util.BitSet;

/** What a column's rows, in all row groups, show about the Arrow type that they can be read back as. */
final class ColumnSurvey {
    /** The repetition levels of the fixed-size lists that were null in some row. */
    final BitSet nullFixedLists = new BitSet();

    /** No chunk has more different values. */
    long mostDistinct;
}
