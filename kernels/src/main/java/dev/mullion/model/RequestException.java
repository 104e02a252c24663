package dev.mullion.model;

import org.jspecify.annotations.Nullable;

/** The request is malformed or does not fit the schema. It is thrown before any data is read. */
public final class RequestException extends MullionException {
    private static final long serialVersionUID = 1;

    /** A fault with no place or code. */
    public RequestException(String reason) {
        this(reason, null, null);
    }

    /** A fault with its {@link #place} and {@link #code}, where it has them. */
    public RequestException(String reason, @Nullable String place, @Nullable String code) {
        super(reason, place, code, null);
    }
}
