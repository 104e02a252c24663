package dev.mullion.benchmarks;

import dev.mullion.WindowPlan;
import dev.mullion.model.Options;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** A case with its plan parsed and its table in memory. */
final class Workload {
    private final Job.Case spec;
    private final VectorSchemaRoot table;
    private final WindowPlan plan;
    private final Options options;
    private final List<ArrowRecordBatch> batches;

    Workload(Job.Case spec, VectorSchemaRoot table) {
        this.spec = spec;
        this.table = table;
        this.plan = spec.plan();
        this.options =
                spec.threads() == 0 ? Options.defaults() : Options.defaults().withThreads(spec.threads());
        this.batches = spec.batchRows() == 0 ? List.of() : Inputs.split(table, spec.batchRows());
    }

    Job.Case spec() {
        return spec;
    }

    VectorSchemaRoot table() {
        return table;
    }

    /** Applies the plan. What it returns holds a result in one root until it is closed; batches are freed as they pass. */
    AutoCloseable apply(BufferAllocator allocator, Consumer<VectorSchemaRoot> consumer) throws IOException {
        if (batches.isEmpty()) {
            return plan.apply(table, allocator, options);
        }
        run(allocator, consumer);
        return () -> {};
    }

    /** Applies the plan, shows each batch of the result to the consumer, and frees the result. */
    void run(BufferAllocator allocator, Consumer<VectorSchemaRoot> consumer) throws IOException {
        if (batches.isEmpty()) {
            try (VectorSchemaRoot result = plan.apply(table, allocator, options)) {
                consumer.accept(result);
            }
            return;
        }
        try (ArrowReader input = Inputs.reader(table.getSchema(), batches, allocator);
                ArrowReader result = plan.apply(input, allocator, options)) {
            while (result.loadNextBatch()) {
                consumer.accept(result.getVectorSchemaRoot());
            }
        }
    }
}
