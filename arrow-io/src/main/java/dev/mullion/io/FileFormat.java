package dev.mullion.io;

/** The formats of tables, named by their usual extensions. */
public enum FileFormat {
    /** An Arrow IPC file, also known as Feather v2. */
    ARROW,
    /** An Arrow IPC stream. */
    ARROWS,
    /** Apache Parquet. */
    PARQUET,
    /** Comma-separated values. */
    CSV,
    /** Tab-separated values. */
    TSV,
    /** A JSON array with an object for each row. */
    JSON,
    /** A JSON object on each line. */
    JSONL
}
