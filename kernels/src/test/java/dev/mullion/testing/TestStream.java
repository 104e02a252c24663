package dev.mullion.testing;

import dev.mullion.WindowPlan;
import dev.mullion.WindowStream;
import dev.mullion.model.Options;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A stream that takes and gives {@link TestTable}s. Closing it fails the test if anything leaked. */
public final class TestStream implements AutoCloseable {
    private final WindowPlan plan;
    private final Options options;
    private final BufferAllocator allocator = new RootAllocator();
    private WindowStream stream;

    /** @param like a table of the stream's schema */
    public TestStream(WindowPlan plan, TestTable like, Options options) {
        this.plan = plan;
        this.options = options;
        stream = like.asRoot(
                (root, dictionaries, unused) -> plan.stream(root.getSchema(), dictionaries, allocator, options));
    }

    public TestStream(WindowPlan plan, byte[] checkpoint, Options options) {
        this.plan = plan;
        this.options = options;
        stream = resumed(checkpoint);
    }

    private WindowStream resumed(byte[] checkpoint) {
        try {
            return plan.resume(new ByteArrayInputStream(checkpoint), allocator, options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public WindowStream stream() {
        return stream;
    }

    public TestTable push(TestTable rows) {
        return rows.asRoot((root, dictionaries, unused) -> read(stream.push(root, dictionaries)));
    }

    public TestTable peek(TestTable rows) {
        return rows.asRoot((root, dictionaries, unused) -> read(stream.peek(root, dictionaries)));
    }

    public TestTable advance(Object watermark) {
        return read(stream.advance(watermark));
    }

    public TestTable advance() {
        return read(stream.advance());
    }

    public TestTable finish() {
        return read(stream.finish());
    }

    public byte[] checkpoint() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            stream.checkpoint(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Goes on from a checkpoint, as another process would. */
    public void restart() {
        byte[] checkpoint = checkpoint();
        stream.close();
        stream = resumed(checkpoint);
    }

    private static TestTable read(VectorSchemaRoot result) {
        try (result) {
            return Tables.read(result);
        }
    }

    @Override
    public void close() {
        stream.close();
        allocator.close();
    }
}
