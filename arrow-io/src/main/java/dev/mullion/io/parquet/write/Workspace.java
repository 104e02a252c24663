package dev.mullion.io.parquet.write;

import org.apache.arrow.memory.BufferAllocator;

/** What one thread needs to encode any column, so that a wide table does not hold it for each. */
final class Workspace implements AutoCloseable {
    final Shredder shredder;
    final DeltaEncoder deltas = new DeltaEncoder();

    /** Where the parts of a page are joined. */
    final ByteSink content;

    private final BufferAllocator allocator;
    private final Codec codec;
    private final ByteSink compressed;
    private int[] indices = {};

    Workspace(Codec codec, BufferAllocator allocator) {
        this.allocator = allocator;
        this.codec = codec;
        shredder = new Shredder(new Values(new ByteSink(allocator)));
        content = new ByteSink(allocator);
        compressed = new ByteSink(allocator);
    }

    /** The caller's to close. */
    ByteSink newSink() {
        return new ByteSink(allocator);
    }

    /** Room for so many dictionary indices. */
    int[] indices(int count) {
        if (indices.length < count) {
            indices = new int[count];
        }
        return indices;
    }

    /** The result holds until the next call. */
    ByteSink compress(ByteSink page) {
        compressed.truncate(0);
        codec.compress(page, compressed);
        return compressed;
    }

    @Override
    public void close() {
        shredder.values.converted.close();
        content.close();
        compressed.close();
    }
}
