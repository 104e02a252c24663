package dev.mullion.engine.spill;

import dev.mullion.model.TableSource;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A reader of some of the input's columns, whose positions in the input are listed in ascending order. */
record Reading(ArrowReader reader, List<Integer> columns) {
    static Reading ofAll(ArrowReader reader) throws IOException {
        int width = reader.getVectorSchemaRoot().getSchema().getFields().size();
        return new Reading(reader, IntStream.range(0, width).boxed().toList());
    }

    /** Whether opening fewer columns saves anything. If not, a source is spared an opening, which may be dear. */
    static boolean skipsColumns(TableSource source) {
        try {
            return !source.getClass()
                    .getMethod("open", Set.class)
                    .getDeclaringClass()
                    .equals(TableSource.class);
        } catch (NoSuchMethodException e) {
            throw new LinkageError("a TableSource has open(Set)", e);
        }
    }

    /** Where the reader's batches have these columns of the input. */
    List<Integer> placesOf(List<Integer> wanted) {
        return wanted.stream()
                .map(column -> Collections.binarySearch(columns, column))
                .toList();
    }
}
