package dev.mullion.io;

import dev.mullion.io.text.Cells;
import dev.mullion.model.DataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;

/** For Jazzer and for the tests: any bytes are refused as bad data, or give a table that can be printed and written. */
public final class ReaderFuzzTarget {
    private static final long MEMORY_LIMIT = 64 << 20;
    private static final int PRINTED_VALUES = 1000;
    private static final FileOptions QUIET = FileOptions.defaults().withWarnings(warning -> {});

    private ReaderFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        try (BufferAllocator allocator = new RootAllocator(MEMORY_LIMIT)) {
            if (isReadable(input, allocator)) {
                try (ArrowReader table = open(input, allocator)) {
                    ArrowFiles.write(table, OutputStream.nullOutputStream(), allocator, QUIET);
                } catch (OutOfMemoryException overLimit) {
                    // The writer's copies did not fit beside the table.
                }
            }
        }
    }

    private static boolean isReadable(byte[] input, BufferAllocator allocator) throws IOException {
        try (ArrowReader table = open(input, allocator)) {
            VectorSchemaRoot root = table.getVectorSchemaRoot();
            while (table.loadNextBatch()) {
                for (int i = 0; i < root.getFieldVectors().size(); i++) {
                    print(root.getSchema().getFields().get(i), root.getVector(i), table);
                }
            }
            return true;
        } catch (DataException | OutOfMemoryException refused) {
            return false;
        }
    }

    /** Arrow's accessors check their bounds, so they catch what the reader's validation let through. */
    private static void print(Field field, FieldVector vector, ArrowReader table) {
        Cells.Column cells = Cells.of(field, vector, table);
        for (int row = 0; row < Math.min(PRINTED_VALUES, vector.getValueCount()); row++) {
            cells.text(row);
        }
    }

    private static ArrowReader open(byte[] input, BufferAllocator allocator) throws IOException {
        return ArrowFiles.open(new ByteArrayInputStream(input), allocator, QUIET);
    }
}
