package dev.mullion.model;

import org.jspecify.annotations.Nullable;

/** The data cannot be read, cannot be held, or has a value that the request cannot compute with. */
public final class DataException extends MullionException {
    private static final long serialVersionUID = 1;

    /** A fault with no place or code. */
    public DataException(String reason) {
        super(reason, null, null, null);
    }

    /** A fault that another exception caused. */
    public DataException(String reason, Throwable cause) {
        super(reason, null, null, cause);
    }

    /** A fault with its {@link #place} and {@link #code}, where it has them. */
    public DataException(String reason, @Nullable String place, @Nullable String code) {
        super(reason, place, code, null);
    }
}
