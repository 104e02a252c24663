package dev.mullion.engine.runtime;

import org.jspecify.annotations.Nullable;

/** A source whose rows have other numbers where the user looks for them: it joins files, or skips some of their rows. */
public interface RowOrigins {
    /** A row of a file, which is absent if the source has only one. */
    record Origin(@Nullable String file, long row) {}

    /** Of a row that has been read. Both are counted from 0. */
    Origin originOf(long row);
}
