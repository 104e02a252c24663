package dev.mullion.io.csv;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads a CSV file as Arrow batches, each of several chunks, which are parsed side by side. */
final class CsvTableReader extends ArrowReader {
    /** Arrow rounds a vector's memory up to a power of two, which this many values and their bitmap nearly fill. */
    private static final int BATCH_ROWS = 63_000;

    private static final long BATCH_BYTES = 1 << 24;

    /** The most that a cell takes beside its text. */
    private static final long CELL_BYTES = 16;

    private final SeekableByteChannel file;
    private final Layout layout;
    private final KnownColumns known;
    private final SurveyedChunks chunks;
    private final List<ColumnParser> parsers;
    private final Pipeline<ChunkParser> pipeline;
    private List<VectorFiller> fillers = List.of();
    private int nextChunk;
    private long bytesRead;

    CsvTableReader(
            SeekableByteChannel file,
            Layout layout,
            List<Chunk.Extent> extents,
            List<ColumnParser> parsers,
            CsvSettings settings,
            BufferAllocator allocator) {
        super(allocator, NoCompressionCodec.Factory.INSTANCE);
        this.file = file;
        this.layout = layout;
        this.known = settings.known();
        this.chunks = new SurveyedChunks(file, layout, extents);
        this.parsers = parsers;
        this.pipeline = new Pipeline<>(settings.threads(), () -> new ChunkParser(settings.notation()));
    }

    ArrowReader opened() throws IOException {
        ensureInitialized();
        return this;
    }

    @Override
    protected Schema readSchema() {
        return new Schema(parsers.stream().map(ColumnParser::field).toList());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        int first = nextChunk;
        int rows = takeChunks();
        if (rows == 0) {
            return false;
        }
        fillers = root.getFieldVectors().stream()
                .map(vector -> new VectorFiller(vector, rows))
                .toList();
        pipeline.run(first, nextChunk - first);
        root.setRowCount(rows);
        bytesRead = file.position();
        return true;
    }

    /** Moves past the chunks of the next batch, and returns their rows. */
    private int takeChunks() {
        int rows = 0;
        for (long bytes = 0; nextChunk < chunks.count(); nextChunk++) {
            Chunk.Extent next = chunks.extent(nextChunk);
            bytes += next.length()
                    + CELL_BYTES * next.rows() * layout.header().cells().size();
            if (rows > 0 && (rows + next.rows() > BATCH_ROWS || bytes > BATCH_BYTES)) {
                break;
            }
            rows += next.rows();
        }
        return rows;
    }

    @Override
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    protected void closeReadSource() throws IOException {
        file.close();
    }

    private final class ChunkParser extends SurveyedChunks.Worker {
        private final List<Lane> lanes =
                Stream.generate(Lane::new).limit(parsers.size()).toList();
        private final Scanners scanners;

        ChunkParser(Notation notation) {
            super(chunks);
            this.scanners = new Scanners(notation);
        }

        @Override
        void processChunk() {
            int firstMisfit = chunk.rows();
            int column = 0;
            for (int i = 0; i < parsers.size(); i++) {
                int misfit = parsers.get(i).parse(chunk, lanes.get(i), scanners);
                column = misfit < firstMisfit ? i : column;
                firstMisfit = Math.min(firstMisfit, misfit);
            }
            if (firstMisfit < chunk.rows()) {
                throw refusal(parsers.get(column), firstMisfit);
            }
        }

        private DataException refusal(ColumnParser parser, int row) {
            String cell = CellBytes.string(chunk.bytes(), chunk.cell(row, parser.position()));
            return Refusals.at(
                    layout.name(),
                    chunk.line(row),
                    "column " + Refusals.quote(parser.field().getName()) + ": " + Refusals.quote(cell)
                            + " does not fit " + TypeNames.of(parser.field())
                            + known.advice(parser.field().getName(), cell));
        }

        @Override
        public void commit(int piece) {
            for (int i = 0; i < lanes.size(); i++) {
                fillers.get(i).append(lanes.get(i), chunk.rows());
            }
        }
    }
}
