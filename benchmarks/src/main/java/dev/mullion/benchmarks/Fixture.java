package dev.mullion.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.Mullion;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The job's tables and plans, which all benchmarks in the JVM share and which live as long as it does. */
final class Fixture {
    static final Fixture SHARED = new Fixture(Job.load());

    private final Job job;
    private final BufferAllocator allocator;
    private final Map<File, VectorSchemaRoot> tables = new HashMap<>();
    private final Map<String, Workload> workloads = new LinkedHashMap<>();
    private boolean warm;

    private Fixture(Job job) {
        this.job = job;
        allocator = job.plainAllocator() ? new RootAllocator() : Mullion.newAllocator();
        for (Job.Case spec : job.cases()) {
            VectorSchemaRoot table = tables.computeIfAbsent(spec.table(), file -> Inputs.read(file, allocator));
            workloads.put(spec.name(), new Workload(spec, table));
        }
    }

    BufferAllocator allocator() {
        return allocator;
    }

    Workload first() {
        return workload(job.cases().get(0).name());
    }

    Workload workload(String name) {
        return Objects.requireNonNull(workloads.get(name), () -> "the job has no case " + name);
    }

    /** Runs every case in turn, so that none is timed on code that the JIT compiler has specialised for it alone. */
    void warmUp() throws IOException {
        if (warm) {
            return;
        }
        for (int pass = 0; pass < job.warmups(); pass++) {
            for (Workload workload : workloads.values()) {
                workload.run(allocator, batch -> {});
            }
        }
        if (job.inspections() != null) {
            Map<String, Inspection> inspections = new LinkedHashMap<>();
            for (Workload workload : workloads.values()) {
                inspections.put(workload.spec().name(), Inspection.of(workload, allocator));
            }
            new ObjectMapper().writeValue(job.inspections(), inspections);
        }
        warm = true;
    }
}
