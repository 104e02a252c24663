package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one column of one row group, and holds its compressed pages. Values go through a dictionary until that is
 * full or plainly of no use, and are plain, or deltas, from then on.
 */
final class ChunkWriter implements AutoCloseable {
    /** The most rows that are encoded together, so that their arrays stay in the cache. */
    private static final int MAX_STRIDE = 1 << 12;

    /**
     * After so many values, nearly all different, a dictionary is given up. Text gets longer to start repeating, as
     * it has more to gain.
     */
    private static final int NUMBER_TRIAL = 1 << 11;

    private static final int BYTE_ARRAY_TRIAL = 1 << 14;

    /** A larger Arrow dictionary is not repeated in each row group: a chunk then lists only the values that it has. */
    private static final int MAX_CATEGORY_BYTES = 4 << 20;

    private final Column column;
    private final Bounds bounds;
    private final DataPageBuilder open;
    private final List<Page> pages = new ArrayList<>();
    private final Map<Encoding, Integer> dataPageCounts = new EnumMap<>(Encoding.class);
    private @Nullable DictionaryEncoder dictionary;

    /** The size of the Arrow dictionary that was last taken in whole. */
    private int categories;

    private int stride = MAX_STRIDE;
    private long entries;
    private long values;
    private long uncompressedSize;

    ChunkWriter(Column column, BufferAllocator allocator) {
        this.column = column;
        bounds = Bounds.of(column.type());
        open = new DataPageBuilder(column, allocator);
        if (column.type().physical() != Type.BOOLEAN) {
            dictionary = new DictionaryEncoder(column, new ByteSink(allocator));
        }
    }

    /** The memory that the chunk would take if it were not compressed. */
    long bytes() {
        return uncompressedSize + open.bytes() + (dictionary == null ? 0 : dictionary.bytes());
    }

    /** Adds the rows from {@code from} up to, but not including, {@code to}. */
    void write(Batch batch, int from, int to, Workspace workspace) {
        try {
            if (dictionary != null && column.isCategorical()) {
                addCategories(dictionary, column.leaf(batch), workspace);
            }
            for (int row = from; row < to; ) {
                int rows = Math.min(stride, to - row);
                if (workspace.shredder.shred(column, batch, row, rows)) {
                    encode(workspace);
                    row += rows;
                    stride = Math.min(MAX_STRIDE, stride + stride / 8 + 1);
                } else {
                    stride = rows / 2;
                }
            }
        } catch (DataException e) {
            throw new DataException(e.reason(), "column \"" + String.join(".", column.path()) + "\"", null);
        }
    }

    /** Readers take a categorical's values and their order from the dictionary page, so it lists them as Arrow does. */
    private void addCategories(DictionaryEncoder encoder, Chunk leaf, Workspace workspace) {
        if (leaf.rows() != categories && encoder.page.size() + leaf.size() <= MAX_CATEGORY_BYTES) {
            workspace.shredder.readAll(column, leaf);
            encoder.index(workspace.shredder.values, workspace.indices(leaf.rows()));
            categories = leaf.rows();
        }
    }

    private void encode(Workspace workspace) {
        Shredder rows = workspace.shredder;
        entries += rows.count();
        values += rows.values.count;
        if (dictionary == null || !encodeIndices(dictionary, workspace)) {
            open.addPlain(rows);
            if (rows.values.count > 0) {
                bounds.add(rows.values, 0, rows.values.count);
            }
        }
        if (open.isFull()) {
            endDataPage(workspace);
        }
    }

    /** Returns false if the dictionary is given up instead. */
    private boolean encodeIndices(DictionaryEncoder encoder, Workspace workspace) {
        Shredder rows = workspace.shredder;
        int[] indices = workspace.indices(rows.values.count);
        int known = encoder.size();
        if (!encoder.index(rows.values, indices) || isHopeless(encoder)) {
            encoder.truncate(known);
            endDictionary(encoder, workspace);
            return false;
        }
        int width = HybridEncoder.bitWidth(Math.max(1, encoder.size() - 1));
        if (!open.accepts(width)) {
            endDataPage(workspace);
        }
        open.addIndices(rows, indices, width);
        encoder.noteUse(rows.values, indices, bounds);
        return true;
    }

    /** Values that are drawn from few enough for a dictionary repeat more often than this by the end of their trial. */
    private boolean isHopeless(DictionaryEncoder encoder) {
        return !column.isCategorical()
                && values >= (column.type().isNumber() ? NUMBER_TRIAL : BYTE_ARRAY_TRIAL)
                && encoder.size() > values - values / 32;
    }

    private void endDataPage(Workspace workspace) {
        if (!open.isEmpty()) {
            Page page = open.build(workspace);
            add(pages.size(), page);
            dataPageCounts.merge(page.encoding(), 1, Integer::sum);
        }
    }

    private void endDictionary(DictionaryEncoder encoder, Workspace workspace) {
        endDataPage(workspace);
        if (hasDictionaryPage()) {
            PageHeader header = new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(new DictionaryPageHeader(encoder.size(), Encoding.PLAIN));
            add(0, Page.of(header, Encoding.PLAIN, encoder.page, workspace));
        }
        encoder.close();
        dictionary = null;
    }

    private boolean hasDictionaryPage() {
        return dataPageCounts.containsKey(Encoding.RLE_DICTIONARY);
    }

    private void add(int place, Page page) {
        pages.add(place, page);
        uncompressedSize += page.uncompressedSize();
    }

    /** Ends the last pages. */
    void finish(Workspace workspace) {
        ColumnSurvey survey = column.survey();
        survey.mostDistinct = Math.max(survey.mostDistinct, dictionary == null ? values : dictionary.size());
        if (dictionary != null) {
            endDictionary(dictionary, workspace);
        }
        endDataPage(workspace);
        open.close();
    }

    List<Page> pages() {
        return pages;
    }

    /** Describes the finished chunk, as it lies at this offset of the file. */
    ColumnMetaData metadata(long offset, CompressionCodec codec) {
        long compressedSize = 0;
        Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
        for (Page page : pages) {
            compressedSize += page.bytes().size();
            encodings.add(page.encoding());
        }
        ColumnMetaData metadata = new ColumnMetaData(
                column.type().physical(),
                List.copyOf(encodings),
                column.path(),
                codec,
                entries,
                uncompressedSize,
                compressedSize,
                offset);
        if (hasDictionaryPage()) {
            metadata.setDictionary_page_offset(offset)
                    .setData_page_offset(offset + pages.get(0).bytes().size())
                    .addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
        }
        for (Map.Entry<Encoding, Integer> count : dataPageCounts.entrySet()) {
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, count.getKey(), count.getValue()));
        }
        Statistics statistics = new Statistics().setNull_count(entries - values);
        bounds.describeIn(statistics);
        return metadata.setStatistics(statistics);
    }

    @Override
    public void close() {
        pages.forEach(Page::close);
        open.close();
        if (dictionary != null) {
            dictionary.close();
        }
    }
}
