package dev.mullion.io.parquet.read;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.function.IntPredicate;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * Cuts row groups into batches of even size. The cuts depend on all of a file's columns, and never on those that are
 * read, so every reading of a file has the same.
 */
final class Batches {
    static final int MAX_ROWS = 1 << 16;

    /** About how large a batch of all columns may be. */
    private static final double MAX_BYTES = 1 << 24;

    private final Footer footer;
    private final FileChannel file;
    private final IntPredicate chosen;
    private int rowGroup = -1;
    private long rowsLeft;
    private long batchesLeft;

    /** @param isLast whether it ends its row group */
    record Batch(int rowGroup, int rows, boolean isLast) {}

    Batches(Footer footer, FileChannel file, IntPredicate chosen) {
        this.footer = footer;
        this.file = file;
        this.chosen = chosen;
    }

    /** Null after the last. */
    @Nullable
    Batch next() throws IOException {
        while (rowsLeft == 0) {
            if (rowGroup + 1 == footer.rowGroups()) {
                return null;
            }
            rowGroup++;
            if (footer.rows(rowGroup) > 0 && chosen.test(rowGroup)) {
                long limit = (long) Math.max(1, Math.min(MAX_ROWS, MAX_BYTES / bytesPerRow()));
                rowsLeft = footer.rows(rowGroup);
                batchesLeft = (rowsLeft - 1) / limit + 1;
            }
        }
        int rows = (int) ((rowsLeft - 1) / batchesLeft-- + 1);
        rowsLeft -= rows;
        return new Batch(rowGroup, rows, rowsLeft == 0);
    }

    private double bytesPerRow() throws IOException {
        double bytes = 0;
        for (Node.Leaf leaf : footer.leaves()) {
            ColumnMetaData chunk = footer.chunk(rowGroup, leaf);
            bytes += (double) chunk.num_values * Math.max(leaf.width(), Integer.BYTES);
            if (leaf.width() == Values.VARIABLE && leaf.field().getDictionary() == null) {
                bytes += Math.max(0, arrayBytes(chunk));
            }
        }
        return bytes / footer.rows(rowGroup);
    }

    /**
     * The size of a chunk's byte arrays once they are decoded. Where the footer does not state it, a small chunk can still
     * repeat long dictionary entries, whose mean length the header of its first page tells.
     */
    private double arrayBytes(ColumnMetaData chunk) throws IOException {
        if (chunk.isSetSize_statistics() && chunk.size_statistics.isSetUnencoded_byte_array_data_bytes()) {
            return chunk.size_statistics.unencoded_byte_array_data_bytes;
        }
        double stored = (double) chunk.total_uncompressed_size;
        try {
            PageHeader first = footer.pages(file, chunk).read(new PageHeader(), "a page header");
            int entries = first.isSetDictionary_page_header() ? first.dictionary_page_header.num_values : 0;
            return entries <= 0
                    ? stored
                    : Math.max(stored, (double) first.uncompressed_page_size / entries * chunk.num_values);
        } catch (Damage reportedIfTheColumnIsRead) {
            return stored;
        }
    }
}
