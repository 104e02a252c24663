package dev.mullion.model;

import java.io.IOException;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** A table that can be read more than once, such as a file. It must give the same batches each time. */
@FunctionalInterface
public interface TableSource {
    /** A new reader at the first batch, which the run closes. */
    ArrowReader open() throws IOException;

    /**
     * A new reader of the same batches with only the columns at these positions, in the table's order. By default the
     * others are read and left out; a source that can skip them should.
     *
     * @throws IndexOutOfBoundsException if the table has no column at one of the positions
     */
    default ArrowReader open(Set<Integer> columns) throws IOException {
        return ProjectedReader.of(open(), columns);
    }

    /** The schema of the batches that {@link #open()} gives. */
    default Schema schema() throws IOException {
        try (ArrowReader reader = open()) {
            return reader.getVectorSchemaRoot().getSchema();
        }
    }

    /** What {@link ArrowReader#bytesRead} comes to at the end, if that is known. It serves {@link Progress} alone. */
    default OptionalLong size() {
        return OptionalLong.empty();
    }
}
