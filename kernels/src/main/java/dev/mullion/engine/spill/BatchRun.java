package dev.mullion.engine.spill;

import dev.mullion.engine.column.Intake;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.TableReader;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** One run of a plan on the batches of a reader, which starts when the result is first asked for. */
public final class BatchRun implements TableReader.Source {
    private final Plan plan;
    private final ArrowReader input;
    private final boolean ownsInput;
    private final BufferAllocator allocator;
    private final Options options;
    private boolean done;

    private BatchRun(Plan plan, ArrowReader input, boolean ownsInput, BufferAllocator allocator, Options options) {
        this.plan = plan;
        this.input = input;
        this.ownsInput = ownsInput;
        this.allocator = allocator;
        this.options = options;
    }

    public static BatchRun of(Plan plan, ArrowReader input, BufferAllocator allocator, Options options) {
        return new BatchRun(plan, input, false, allocator, options);
    }

    public static BatchRun of(
            Plan plan, ArrowReader first, TableSource source, BufferAllocator allocator, Options options) {
        return new BatchRun(plan, first, true, allocator, options);
    }

    @Override
    public @Nullable Table next() throws IOException {
        if (done) {
            return null;
        }
        done = true;
        try (Context context = Context.open(allocator, options);
                Intake intake = new Intake(input, context);
                Table table = intake.readAll()) {
            return Execution.run(plan, table, Map.of(), allocator, options);
        }
    }

    @Override
    public void close() {
        done = true;
        if (ownsInput) {
            try {
                input.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
