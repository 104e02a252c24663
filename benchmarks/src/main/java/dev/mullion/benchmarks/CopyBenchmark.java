package dev.mullion.benchmarks;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The floor: one thread copies a float64 column into memory that has been touched before. */
@Warmup(iterations = 2)
@SuppressWarnings("NullAway.Init")
public class CopyBenchmark extends SingleCalls {
    private ArrowBuf source;
    private ArrowBuf target;
    private long bytes;

    @Setup
    public void allocate() {
        VectorSchemaRoot table = Fixture.SHARED.first().table();
        source = table.getFieldVectors().stream()
                .filter(Float8Vector.class::isInstance)
                .findFirst()
                .orElseThrow()
                .getDataBuffer();
        bytes = (long) table.getRowCount() * Double.BYTES;
        target = Fixture.SHARED.allocator().buffer(bytes);
    }

    @Benchmark
    public void copy() {
        target.setBytes(0, source, 0, bytes);
    }

    @TearDown
    public void free() {
        target.close();
    }
}
