package dev.mullion.io.json;

import dev.mullion.io.csv.CsvSettings;
import dev.mullion.io.ipc.Projection;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A file of JSON rows whose columns are known, and which can be read any number of times. */
public final class JsonTable {
    private JsonTable() {}

    /** Reads the whole file to check its shape and to type its columns. */
    public static JsonTable survey(FileChannel file, String name, CsvSettings settings, Consumer<String> warnings)
            throws IOException {
        throw new UnsupportedOperationException();
    }

    /** A reader of the surveyed file, which closes the channel. */
    public ArrowReader open(FileChannel file, Projection projection, BufferAllocator allocator) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** The columns that have no value, and so no type of their own. */
    public Set<String> emptyColumns() {
        throw new UnsupportedOperationException();
    }
}
