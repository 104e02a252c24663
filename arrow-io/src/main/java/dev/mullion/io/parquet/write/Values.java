package dev.mullion.io.parquet.write;

/** Some values of one column, none of them null, as Parquet stores them. The arrays are reused. */
final class Values {
    /** A number's bits, widened by its sign if it has one, or the address of a byte array. */
    long[] words = {};

    /** The lengths of byte arrays. */
    int[] lengths = {};

    int count;

    /** The sum of the lengths. */
    long bytes;

    /** Where byte arrays lie that had to be converted. */
    final ByteSink converted;

    Values(ByteSink converted) {
        this.converted = converted;
    }

    void reset(int newCount) {
        if (words.length < newCount) {
            words = new long[newCount];
            lengths = new int[newCount];
        }
        count = newCount;
        bytes = 0;
        converted.truncate(0);
    }
}
