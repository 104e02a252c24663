package dev.mullion.io.parquet.read;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.parquet.format.ColumnMetaData;

/** Reads the batches of one column in order, on one thread at a time. */
final class ColumnReader implements AutoCloseable {
    private final Node column;
    private final List<Node.Leaf> leaves;
    private final Footer footer;
    private final FileChannel file;
    private final BufferAllocator allocator;

    /** One for each leaf, while a row group is being read. */
    private final List<ChunkReader> chunks = new ArrayList<>();

    /** The column's part of a batch, and the memory that it lies in. */
    record Decoded(ArrayData array, Arena memory) implements AutoCloseable {
        @Override
        public void close() {
            memory.close();
        }
    }

    ColumnReader(Node column, Footer footer, FileChannel file, BufferAllocator allocator) {
        this.column = column;
        this.leaves = column.leaves();
        this.footer = footer;
        this.file = file;
        this.allocator = allocator;
    }

    Decoded read(Batches.Batch batch) throws IOException {
        Arena arena = new Arena(allocator);
        String path = column.field().getName();
        try {
            List<ChunkReader.Rows> rows = new ArrayList<>();
            for (int i = 0; i < leaves.size(); i++) {
                path = leaves.get(i).path();
                if (i == chunks.size()) {
                    chunks.add(open(leaves.get(i), batch.rowGroup()));
                }
                rows.add(chunks.get(i).read(batch.rows(), arena));
                if (batch.isLast()) {
                    chunks.get(i).checkExhausted();
                }
            }
            path = column.field().getName();
            if (batch.isLast()) {
                close();
            }
            return new Decoded(Assembler.assemble(column, rows, arena), arena);
        } catch (RuntimeException e) {
            arena.close();
            throw Damage.at("column \"" + path + "\", row group " + (batch.rowGroup() + 1), e);
        } catch (IOException | Error e) {
            arena.close();
            throw e;
        }
    }

    private ChunkReader open(Node.Leaf leaf, int rowGroup) {
        ColumnMetaData chunk = footer.chunk(rowGroup, leaf);
        Arena memory = new Arena(allocator);
        try {
            PageReader pages = new PageReader(footer.pages(file, chunk), chunk, memory.empty(0), allocator);
            return new ChunkReader(leaf, chunk.num_values, pages, memory);
        } catch (RuntimeException e) {
            memory.close();
            throw e;
        }
    }

    @Override
    public void close() {
        for (ChunkReader chunk : chunks) {
            chunk.close();
        }
        chunks.clear();
    }
}
