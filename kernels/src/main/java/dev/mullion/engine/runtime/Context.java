package dev.mullion.engine.runtime;

import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;

/** What every step of one call works with. */
public record Context(Memory memory, Workers workers, Sizes sizes) implements AutoCloseable {
    public static Context open(BufferAllocator allocator, Options options) {
        return new Context(new Memory(allocator, options), new Workers(options), Sizes.configured());
    }

    /** For one of many small calls, which share their workers. */
    public static Context open(BufferAllocator allocator, Options options, Workers workers, Sizes sizes) {
        return new Context(new Memory(allocator, options), workers, sizes);
    }

    public BufferAllocator allocator() {
        return memory.allocator();
    }

    /** Does the work, and turns a lack of memory or a failed row into the error that callers are promised. */
    public <T> T explainingExhaustion(Supplier<T> work) {
        try {
            return work.get();
        } catch (OutOfMemoryException | OutOfMemoryError e) {
            throw explain(e);
        } catch (RowFailure e) {
            throw e.toDataException();
        }
    }

    /** The error for a lack of off-heap memory or of heap. */
    public static DataException explain(Throwable lack) {
        return new DataException(
                lack instanceof OutOfMemoryException
                        ? "out of memory: the run needs more than the allocator's limit allows; " + lack.getMessage()
                        : "out of memory: " + lack.getMessage()
                                + "; a very large partition may need a larger heap (-Xmx)",
                lack);
    }

    @Override
    public void close() {
        memory.close();
    }
}
