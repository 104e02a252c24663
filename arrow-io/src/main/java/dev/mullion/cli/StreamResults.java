package dev.mullion.cli;

import dev.mullion.io.stream.Pieces;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.stream.StreamRun;
import dev.mullion.model.DataException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import java.util.function.Supplier;
import java.io.IOException;
/** What a stream returns for one input, which is pushed as the results are asked for. */
final class StreamResults implements TableReader.Source {
    private final Pieces pieces;
    private final Pieces.Push push;
    private final Supplier<VectorSchemaRoot> ending;
    private boolean ended;

    /** @param ending gives the rows that the end of the input makes final */
    StreamResults(Pieces pieces, Pieces.Push push, Supplier<VectorSchemaRoot> ending) {
        this.pieces = pieces;
        this.push = push;
        this.ending = ending;
    }

    @Override
    public @Nullable Table next() throws IOException {
        while (!ended) {
            ended = !pieces.hasNext();
            try (VectorSchemaRoot result = ended ? ending.get() : pieces.pushNext(push)) {
                if (result.getRowCount() > 0) {
                    return Table.of(result, Pieces.NO_DICTIONARIES);
                }
            } catch (DataException e) {
                throw StreamRun.isLate(e) ? namingFlags(e) : e;
            }
        }
        return null;
    }

    private static DataException namingFlags(DataException late) {
        String reason = late.reason();
        return new DataException(
                reason.substring(0, reason.lastIndexOf(';')) + "; allow for it with --lateness, or set late rows aside with --late-rows FILE",
                late.place().orElse(null),
                null);
    }

    @Override
    public void close() {}
}
