package dev.mullion.model;

import dev.mullion.model.tree.Excerpt;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What Mullion throws when it refuses a request or its data. */
public abstract sealed class MullionException extends RuntimeException permits RequestException, DataException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final @Nullable String place;
    private final @Nullable String code;

    MullionException(String reason, @Nullable String place, @Nullable String code, @Nullable Throwable cause) {
        super(
                (code == null ? "" : code + ": ")
                        + (place == null ? "" : Excerpt.of(place) + ": ")
                        + Excerpt.of(reason),
                cause);
        this.reason = Excerpt.of(reason);
        this.place = place;
        this.code = code;
    }

    /** The message without its place and code. */
    public String reason() {
        return reason;
    }

    /** Where the fault lies: a line and column, a JSON path, or a column and row of the data. */
    public Optional<String> place() {
        return Optional.ofNullable(place);
    }

    /** The error code of the request's dialect, where it has one. */
    public Optional<String> code() {
        return Optional.ofNullable(code);
    }
}
