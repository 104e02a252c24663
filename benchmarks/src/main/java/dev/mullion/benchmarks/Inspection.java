package dev.mullion.benchmarks;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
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
        int inputColumns = workload.spec().isStatement()
                ? 0
                : workload.table().getFieldVectors().size();
        Map<String, Summary> columns = new LinkedHashMap<>();
        // Left open: a reader takes over the accounting of the input's batches, which outlive this run.
        BufferAllocator allocator = parent.newChildAllocator(workload.spec().name(), 0, Long.MAX_VALUE);
        long heapBefore = heapAllocated();
        workload.run(
                allocator,
                batch -> batch.getFieldVectors().stream()
                        .skip(inputColumns)
                        .forEach(vector -> columns.computeIfAbsent(
                                        vector.getName(), name -> new Summary(name, sampleStep(workload, batch)))
                                .add(vector)));
        long heap = heapAllocated() - heapBefore;
        long output =
                columns.values().stream().mapToLong(column -> column.bytes).sum();
        return new Inspection(List.copyOf(columns.values()), allocator.getPeakMemoryAllocation() - output, heap);
    }

    private static int sampleStep(Workload workload, VectorSchemaRoot batch) {
        VectorSchemaRoot whole = workload.spec().batchRows() == 0 ? batch : workload.table();
        return Math.max(1, whole.getRowCount() / SAMPLED_ROWS);
    }

    private static long heapAllocated() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .sum();
    }

    /** Totals over the values of a column, and its evenly spaced rows. The public fields are written as JSON. */
    static final class Summary {
        public final String name;
        public final int sampleStep;
        public final List<@Nullable Double> sample = new ArrayList<>();
        public long count;
        public double magnitude;
        public double squares;
        public long rows;
        private long bytes;

        Summary(String name, int sampleStep) {
            this.name = name;
            this.sampleStep = sampleStep;
        }

        void add(FieldVector vector) {
            bytes += vector.getBufferSize();
            for (int row = 0; row < vector.getValueCount(); row++) {
                if (rows++ % sampleStep == 0) {
                    sample.add(vector.isNull(row) ? null : number(vector, row));
                }
                if (!vector.isNull(row)) {
                    double value = number(vector, row);
                    count++;
                    magnitude += Math.abs(value);
                    squares += value * value;
                }
            }
        }

        /** As {@code agreement.py} reads a value: a text as its CRC-32, and a date or time as its count. */
        private static double number(FieldVector vector, int row) {
            if (vector instanceof FloatingPointVector floats) {
                return floats.getValueAsDouble(row);
            }
            if (vector instanceof BaseIntVector integers) {
                return (double) integers.getValueAsLong(row);
            }
            if (vector instanceof BitVector flags) {
                return flags.get(row);
            }
            if (vector instanceof VariableWidthFieldVector texts) {
                CRC32 checksum = new CRC32();
                checksum.update(texts.get(row));
                return (double) checksum.getValue();
            }
            return switch (((BaseFixedWidthVector) vector).getTypeWidth()) {
                case Integer.BYTES -> vector.getDataBuffer().getInt((long) Integer.BYTES * row);
                case Long.BYTES -> (double) vector.getDataBuffer().getLong((long) Long.BYTES * row);
                default -> ((Number) vector.getObject(row)).doubleValue();
            };
        }
    }
}
