package dev.mullion.io;

/** How the buffers of Arrow output are compressed. */
public enum Compression {
    NONE,
    LZ4,
    ZSTD
}
