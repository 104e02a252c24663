package dev.mullion.io;

/** How the buffers of Arrow output are compressed. */
public enum Compression {
    /** Not at all. */
    NONE,
    /** As LZ4 frames. */
    LZ4,
    /** With Zstandard. */
    ZSTD
}
