package dev.mullion;

import dev.mullion.model.Call;
import dev.mullion.model.Frame;
import dev.mullion.model.Options;
import dev.mullion.model.Window;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

public final class WindowIndex implements AutoCloseable {
    private WindowIndex() {}

    public static WindowIndex build(Window window, VectorSchemaRoot input, BufferAllocator allocator) {
        throw new UnsupportedOperationException();
    }

    public static WindowIndex build(
            Window window,
            VectorSchemaRoot input,
            DictionaryProvider dictionaries,
            BufferAllocator allocator,
            Options options) {
        throw new UnsupportedOperationException();
    }

    public FieldVector evaluate(Call call) {
        throw new UnsupportedOperationException();
    }

    public FieldVector evaluate(Call call, Frame frame) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
