package dev.mullion.io.csv;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A later pass over the chunks that the survey cut. It reads nothing until the first is fetched. */
final class SurveyedChunks {
    private final SeekableByteChannel file;
    private final Layout layout;
    private final List<Chunk.Extent> extents;
    private @Nullable InputStream text;

    SurveyedChunks(SeekableByteChannel file, Layout layout, List<Chunk.Extent> extents) {
        this.file = file;
        this.layout = layout;
        this.extents = extents;
    }

    int count() {
        return extents.size();
    }

    Chunk.Extent extent(int index) {
        return extents.get(index);
    }

    /** A worker of a {@link Pipeline} whose pieces are these chunks. */
    abstract static class Worker implements Pipeline.Worker {
        final Chunk chunk;
        private final SurveyedChunks chunks;

        Worker(SurveyedChunks chunks) {
            this.chunks = chunks;
            this.chunk = chunks.newChunk();
        }

        /** Works on {@link #chunk}, which is split into its cells. */
        abstract void processChunk();

        @Override
        public final void fetch(int piece) throws IOException {
            chunks.fetch(piece, chunk);
        }

        @Override
        public final void process(int piece) {
            chunks.split(piece, chunk);
            processChunk();
        }
    }

    Chunk newChunk() {
        return new Chunk(layout.dialect());
    }

    /** For one chunk after another. */
    void fetch(int index, Chunk chunk) throws IOException {
        int length = extent(index).length();
        try {
            if (text == null) {
                text = layout.body(file);
            }
            chunk.setLength(text.readNBytes(chunk.reserve(length), 0, length));
        } catch (CharacterCodingException e) {
            throw layout.notInEncoding();
        }
    }

    /** On any thread. */
    void split(int index, Chunk chunk) {
        chunk.splitAgain(extent(index));
        if (!chunk.extent().equals(extent(index))) {
            throw new DataException("the file changed while it was being read", layout.name(), null);
        }
    }
}
