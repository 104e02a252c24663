package dev.mullion.model;

import org.jspecify.annotations.Nullable;

/** The data cannot be read, cannot be held, or has a value that the request cannot compute with. */
public final class DataException extends MullionException {
    private static final long serialVersionUID = 1;

    public DataException(String reason) {
        super(reason, null, null, null);
    }

    public DataException(String reason, Throwable cause) {
        super(reason, null, null, cause);
    }

    public DataException(String reason, @Nullable String place, @Nullable String code) {
        super(reason, place, code, null);
    }
}
