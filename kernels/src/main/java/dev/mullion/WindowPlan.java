package dev.mullion;

import dev.mullion.model.Options;
import dev.mullion.model.Output;
import dev.mullion.model.tree.Query;
import java.io.Serializable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

public final class WindowPlan implements Serializable {
    private static final long serialVersionUID = 1;

    WindowPlan(Query query) {}

    public static WindowPlan of(Output... outputs) {
        throw new UnsupportedOperationException();
    }

    public Schema outputSchema(Schema input) {
        throw new UnsupportedOperationException();
    }

    public Schema outputSchema(Schema input, DictionaryProvider dictionaries) {
        throw new UnsupportedOperationException();
    }

    public String explain(Schema input) {
        throw new UnsupportedOperationException();
    }

    public String explain(Schema input, DictionaryProvider dictionaries) {
        throw new UnsupportedOperationException();
    }

    public VectorSchemaRoot apply(VectorSchemaRoot input, BufferAllocator allocator) {
        throw new UnsupportedOperationException();
    }

    public VectorSchemaRoot apply(VectorSchemaRoot input, BufferAllocator allocator, Options options) {
        throw new UnsupportedOperationException();
    }

    public VectorSchemaRoot apply(VectorSchemaRoot input, DictionaryProvider dictionaries, BufferAllocator allocator) {
        throw new UnsupportedOperationException();
    }

    public VectorSchemaRoot apply(
            VectorSchemaRoot input, DictionaryProvider dictionaries, BufferAllocator allocator, Options options) {
        throw new UnsupportedOperationException();
    }

    public ArrowReader apply(ArrowReader input, BufferAllocator allocator) {
        throw new UnsupportedOperationException();
    }

    public ArrowReader apply(ArrowReader input, BufferAllocator allocator, Options options) {
        throw new UnsupportedOperationException();
    }
}
