package dev.mullion.io;

/** How the pages of Parquet output are compressed. */
public enum ParquetCompression {
    /** Not at all. */
    NONE,
    /** With Snappy. */
    SNAPPY,
    /** With gzip. */
    GZIP,
    /** With LZ4, as Parquet's {@code LZ4_RAW}. */
    LZ4,
    /** With Zstandard. */
    ZSTD
}
