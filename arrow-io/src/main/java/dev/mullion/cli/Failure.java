package dev.mullion.cli;

import dev.mullion.model.MullionException;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.arrow.memory.OutOfMemoryException;

/** What a user is told of an exception, and the exit status. */
record Failure(int status, Optional<String> message) {
    static final int BAD_DATA = 1;
    static final int BAD_REQUEST = 2;
    static final int INTERRUPTED = 130;

    private Failure(int status, String message) {
        this(status, Optional.of(message));
    }

    static Failure of(Throwable e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof CancellationException || cause instanceof ClosedByInterruptException) {
                return new Failure(INTERRUPTED, "interrupted");
            }
        }
        String message = String.valueOf(e.getMessage());
        if (e instanceof MullionException) {
            return new Failure(e instanceof RequestException ? BAD_REQUEST : BAD_DATA, message);
        } else if (e instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
            return of(unchecked.getCause());
        } else if (e instanceof NoSuchFileException missing && missing.getReason() == null) {
            return new Failure(BAD_DATA, message + ": no such file");
        } else if (e instanceof AccessDeniedException) {
            return new Failure(BAD_DATA, message + ": permission denied");
        } else if (e instanceof IOException) {
            // A reader such as `head` that has seen enough is no news to the user.
            return message.endsWith("Broken pipe")
                    ? new Failure(BAD_DATA, Optional.empty())
                    : new Failure(BAD_DATA, message);
        } else if (e instanceof OutOfMemoryException || e instanceof OutOfMemoryError) {
            return new Failure(BAD_DATA, "out of memory: " + message);
        }
        return new Failure(BAD_DATA, "internal error: " + e + "\nRun again with --stack-trace to see where.");
    }
}
