package dev.mullion.io.parquet.write;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;

/** The levels and values of a column's open data page. Pages are of version 1, which every reader knows. */
final class DataPageBuilder implements AutoCloseable {
    /** A page is full with so many entries or bytes. What was added last may take it beyond them. */
    private static final int MAX_ENTRIES = 1 << 16;

    private static final int MAX_BYTES = 1 << 19;

    private final Column column;
    private final ByteSink repetitions;
    private final ByteSink definitions;
    private final ByteSink values;
    private int entries;
    private int valueCount;

    /** The bits of a dictionary index, or 0 if the values are plain. */
    private int indexWidth;

    DataPageBuilder(Column column, BufferAllocator allocator) {
        this.column = column;
        repetitions = new ByteSink(allocator);
        definitions = new ByteSink(allocator);
        values = new ByteSink(allocator);
    }

    boolean isEmpty() {
        return entries == 0;
    }

    boolean isFull() {
        return entries >= MAX_ENTRIES || bytes() >= MAX_BYTES;
    }

    /** Whether indices of this width, or for 0 plain values, may follow what the page has. */
    boolean accepts(int width) {
        return isEmpty() || width == indexWidth;
    }

    long bytes() {
        return (long) repetitions.size() + definitions.size() + values.size();
    }

    void addPlain(Shredder rows) {
        indexWidth = 0;
        if (column.type().physical() == Type.BOOLEAN) {
            PlainEncoder.writeBooleans(rows.values, valueCount, values);
        } else {
            PlainEncoder.write(column.type(), rows.values, 0, rows.values.count, values);
        }
        addLevels(rows);
    }

    void addIndices(Shredder rows, int[] indices, int width) {
        if (isEmpty()) {
            indexWidth = width;
            values.putByte(width);
        }
        HybridEncoder.write(indices, rows.values.count, width, values);
        addLevels(rows);
    }

    private void addLevels(Shredder rows) {
        if (column.maxRepetition() > 0) {
            int width = HybridEncoder.bitWidth(column.maxRepetition());
            HybridEncoder.write(rows.repetitions(), rows.count(), width, repetitions);
        }
        int width = HybridEncoder.bitWidth(column.maxDefinition());
        if (rows.values.count < rows.count()) {
            HybridEncoder.write(rows.definitions(), rows.count(), width, definitions);
        } else if (width > 0) {
            HybridEncoder.writeRun(column.maxDefinition(), rows.count(), width, definitions);
        }
        entries += rows.count();
        valueCount += rows.values.count;
    }

    /** Ends the page, and starts an empty one. */
    Page build(Workspace workspace) {
        ByteSink content = workspace.content;
        content.truncate(0);
        moveLevels(repetitions, content);
        moveLevels(definitions, content);
        Encoding encoding = indexWidth == 0 ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
        LeafType type = column.type();
        boolean isInteger = type.physical() == Type.INT32 || type.physical() == Type.INT64;
        if (indexWidth == 0 && isInteger && workspace.deltas.write(values, type.width(), content)) {
            encoding = Encoding.DELTA_BINARY_PACKED;
        } else {
            content.put(values);
        }
        values.truncate(0);
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(entries, encoding, Encoding.RLE, Encoding.RLE));
        entries = 0;
        valueCount = 0;
        return Page.of(header, encoding, content, workspace);
    }

    private static void moveLevels(ByteSink levels, ByteSink content) {
        if (levels.size() > 0) {
            content.putInt(levels.size());
            content.put(levels);
            levels.truncate(0);
        }
    }

    @Override
    public void close() {
        repetitions.close();
        definitions.close();
        values.close();
    }
}
