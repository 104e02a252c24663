package dev.mullion.io;

/** How Arrow or Parquet output is compressed. */
public enum Compression {
    /** Not at all. */
    NONE,
    /** With LZ4. */
    LZ4,
    /** With Zstandard. */
    ZSTD,
    /** With Snappy, for Parquet alone. */
    SNAPPY,
    /** With gzip, for Parquet alone. */
    GZIP
}
