package dev.mullion.io.json;

import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Writes a table as JSON rows. */
public final class JsonTableWriter {
    private JsonTableWriter() {}

    /** @param lines whether each object has a line of its own, with no array around them */
    public static void write(ArrowReader table, WritableByteChannel channel, boolean lines) throws IOException {
        throw new UnsupportedOperationException();
    }
}
