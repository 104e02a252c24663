package dev.mullion.engine.runtime;

import dev.mullion.model.Options;
import org.apache.arrow.memory.BufferAllocator;

/** What every step of one call works with. */
public record Context(Memory memory, Workers workers, Sizes sizes) implements AutoCloseable {
    public static Context open(BufferAllocator allocator, Options options) {
        return new Context(new Memory(allocator), new Workers(options), Sizes.configured());
    }

    public BufferAllocator allocator() {
        return memory.allocator();
    }

    @Override
    public void close() {
        memory.close();
    }
}
