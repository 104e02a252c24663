package dev.mullion.engine.fragment;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.spill.BatchRun;
import dev.mullion.model.Options;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Computes a fragment on the rows of one task. */
public final class FragmentTask {
    private final Plan plan;
    private final int inputCount;

    /** Whole partitions that are computed apart from the task's other rows, and the memory that this may take. */
    public record Input(ArrowReader rows, long memoryLimit) {}

    /** The rows of a task. It keeps its readers, and may close each when it is asked for the next. */
    public interface Inputs extends AutoCloseable {
        /** Null after the last. */
        @Nullable
        Input next();

        @Override
        void close();
    }

    FragmentTask(Plan plan, int inputCount) {
        this.plan = plan;
        this.inputCount = inputCount;
    }

    public Schema inputSchema() {
        return new Schema(plan.slots().subList(0, inputCount));
    }

    /** By estimate, a memory limit under which an input of this size needs no temporary files. */
    public long memoryFor(long rows, long bytes, BufferAllocator allocator) {
        return BatchRun.memoryFor(plan, rows, bytes, allocator);
    }

    /**
     * The results of one input after another, computed as they are read. Closing the reader closes the inputs.
     *
     * @param files wraps each temporary file, which is only appended to
     */
    public ArrowReader run(
            Inputs inputs, BufferAllocator allocator, Options options, UnaryOperator<SeekableByteChannel> files) {
        return new TableReader(
                allocator, plan.schema(), Table.NO_DICTIONARIES, new Results(inputs, allocator, options, files));
    }

    private final class Results implements TableReader.Source {
        private final Inputs inputs;
        private final BufferAllocator allocator;
        private final Options options;
        private final UnaryOperator<SeekableByteChannel> files;
        private @Nullable BatchRun run;

        Results(Inputs inputs, BufferAllocator allocator, Options options, UnaryOperator<SeekableByteChannel> files) {
            this.files = files;
            this.inputs = inputs;
            this.allocator = allocator;
            this.options = options;
        }

        @Override
        public @Nullable Table next() throws IOException {
            while (true) {
                if (run == null) {
                    Input input = inputs.next();
                    if (input == null) {
                        return null;
                    }
                    run = BatchRun.of(
                            plan, input.rows(), allocator, options.withMemoryLimit(input.memoryLimit()), files);
                }
                // A row's number among those of one input would lead the reader to the wrong row.
                Table batch = run.next(RowFailure::withoutRow);
                if (batch != null) {
                    return batch;
                }
                run = null; // It closed itself after its last batch.
            }
        }

        @Override
        public void close() {
            try (inputs) {
                if (run != null) {
                    run.close();
                }
            }
        }
    }
}
