package dev.mullion.cli;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.stream.StreamRun;
import dev.mullion.io.stream.PickedRows;
import dev.mullion.io.stream.Pieces;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** What a stream returns for one input, which is pushed as the results are asked for. */
final class StreamResults implements TableReader.Source {
    private final StreamRun stream;
    private final BufferAllocator allocator;
    private final Pieces pieces;
    private final Pieces.Push push;
    private final Supplier<VectorSchemaRoot> ending;
    private boolean ended;

    /** @param ending gives the rows that the end of the input makes final */
    StreamResults(
            StreamRun stream,
            Pieces pieces,
            Pieces.Push push,
            Supplier<VectorSchemaRoot> ending,
            BufferAllocator allocator) {
        this.stream = stream;
        this.allocator = allocator;
        this.pieces = pieces;
        this.push = push;
        this.ending = ending;
    }

    @Override
    public @Nullable Table next() throws IOException {
        while (!ended) {
            ended = !pieces.hasNext();
            try (VectorSchemaRoot result =
                    ended ? ending.get() : pieces.isOnePush() ? pushAndEnd() : pieces.pushNext(push)) {
                if (result.getRowCount() > 0) {
                    return Table.of(result, Table.NO_DICTIONARIES);
                }
            } catch (DataException e) {
                throw namingFlags(e);
            }
        }
        return null;
    }

    /** The rows that wait only for the end go back to their places among the others. */
    private VectorSchemaRoot pushAndEnd() throws IOException {
        ended = true;
        try (VectorSchemaRoot pushed = pieces.pushNext(push)) {
            long[] pushedIds = stream.returnedIds();
            try (VectorSchemaRoot rest = ending.get()) {
                return PickedRows.merged(pushed, pushedIds, rest, stream.returnedIds(), allocator);
            }
        }
    }

    /** A lateness cannot take back what a state has returned already. */
    private static DataException namingFlags(DataException failure) {
        return StreamRun.lateRow(failure)
                .map(late -> new DataException(
                        late + "; set late rows aside with --late-rows FILE, or start the stream again with a"
                                + " --lateness that allows for them",
                        failure.place().orElse(null),
                        null))
                .orElse(failure);
    }

    @Override
    public void close() {}
}
