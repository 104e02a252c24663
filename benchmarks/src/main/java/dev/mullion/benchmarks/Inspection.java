package dev.mullion.benchmarks;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.jspecify.annotations.Nullable;

/**
 * What an untimed run of a case shows.
 *
 * @param columns a summary of each new column, to compare with the peers' answers
 * @param offHeapBytes the allocator's peak, less the new columns
 * @param heapBytes all that the run's threads allocated on the heap, which bounds its peak there
 */
record Inspection(List<Summary> columns, long offHeapBytes, long heapBytes) {
    private static final int SAMPLED_ROWS = 10_000;

    static Inspection of(Workload workload, BufferAllocator parent) throws IOException {
        int inputColumns = workload.table().getFieldVectors().size();
        int sampleStep = Math.max(1, workload.table().getRowCount() / SAMPLED_ROWS);
        Map<String, Summary> columns = new LinkedHashMap<>();
        // Left open: a reader takes over the accounting of the input's batches, which outlive this run.
        BufferAllocator allocator = parent.newChildAllocator(workload.spec().name(), 0, Long.MAX_VALUE);
        long heapBefore = heapAllocated();
        workload.run(
                allocator,
                batch -> batch.getFieldVectors().stream()
                        .skip(inputColumns)
                        .forEach(vector -> columns.computeIfAbsent(
                                        vector.getName(), name -> new Summary(name, sampleStep))
                                .add(vector)));
        long heap = heapAllocated() - heapBefore;
        long output =
                columns.values().stream().mapToLong(column -> column.bytes).sum();
        return new Inspection(List.copyOf(columns.values()), allocator.getPeakMemoryAllocation() - output, heap);
    }

    private static long heapAllocated() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .sum();
    }

    /** Totals over the values of a numeric column, and its evenly spaced rows. The public fields are written as JSON. */
    static final class Summary {
        public final String name;
        public final int sampleStep;
        public final List<@Nullable Object> sample = new ArrayList<>();
        public long count;
        public double magnitude;
        public double squares;
        private long rows;
        private long bytes;

        Summary(String name, int sampleStep) {
            this.name = name;
            this.sampleStep = sampleStep;
        }

        void add(FieldVector vector) {
            bytes += vector.getBufferSize();
            for (int row = 0; row < vector.getValueCount(); row++) {
                if (rows++ % sampleStep == 0) {
                    sample.add(vector.getObject(row));
                }
                if (!vector.isNull(row)) {
                    double value = vector instanceof Float8Vector floats
                            ? floats.get(row)
                            : (double) ((BaseIntVector) vector).getValueAsLong(row);
                    count++;
                    magnitude += Math.abs(value);
                    squares += value * value;
                }
            }
        }
    }
}
