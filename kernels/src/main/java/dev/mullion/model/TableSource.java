package dev.mullion.model;

import java.io.IOException;
import java.util.OptionalLong;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A table that can be read more than once, such as a file. It must give the same batches each time. */
@FunctionalInterface
public interface TableSource {
    /** A new reader at the first batch, which the run closes. */
    ArrowReader open() throws IOException;

    /** What {@link ArrowReader#bytesRead} comes to at the end, if that is known. It serves {@link Progress} alone. */
    default OptionalLong size() {
        return OptionalLong.empty();
    }
}
