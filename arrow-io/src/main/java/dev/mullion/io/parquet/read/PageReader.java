package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;

import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** Reads the pages of one column chunk, and holds one at a time: verified and decompressed. */
final class PageReader {
    /** Writers disagree on what a chunk's uncompressed size counts, so only larger pages are held to it. */
    private static final int SMALL_PAGE_BYTES = 1 << 22;

    private final FileRange pages;
    private final ColumnMetaData chunk;
    private final BufferAllocator allocator;
    private final Bytes content;

    /** The content is valid until the next page is read. */
    record Page(PageHeader header, PageCursor content) {}

    /** @param content where to keep the current page */
    PageReader(FileRange pages, ColumnMetaData chunk, Bytes content, BufferAllocator allocator) {
        this.pages = pages;
        this.chunk = chunk;
        this.allocator = allocator;
        this.content = content;
    }

    Page next() throws IOException {
        Damage.unless(pages.remaining() > 0, "its pages end before its values");
        PageHeader header = pages.read(new PageHeader(), "a page header");
        int size = header.compressed_page_size;
        Damage.unless(size >= 0 && size <= pages.remaining(), "a page runs past the end of its chunk");
        DataPageHeaderV2 second = header.type == PageType.DATA_PAGE_V2 ? header.data_page_header_v2 : null;
        content.clear();
        if (chunk.codec == CompressionCodec.UNCOMPRESSED || (second != null && !second.is_compressed)) {
            read(header, content);
        } else {
            try (Bytes stored = new Bytes(allocator, (long) size + Bytes.PADDING)) {
                read(header, stored);
                long levels = second == null
                        ? 0
                        : (long) second.repetition_levels_byte_length + second.definition_levels_byte_length;
                decompress(stored, levels, header.uncompressed_page_size);
            }
        }
        return new Page(header, new PageCursor(content.address(), content.size()));
    }

    private void read(PageHeader header, Bytes target) throws IOException {
        target.appendPadded(header.compressed_page_size);
        pages.read(target.nio());
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(target.nio());
            Damage.unless((int) checksum.getValue() == header.crc, "a page does not match its checksum");
        }
    }

    /** A page of version 2 starts with levels that are not compressed. */
    private void decompress(Bytes stored, long levels, int size) {
        Damage.unless(levels >= 0 && levels <= stored.size() && levels <= size, "a page is too short for its levels");
        Damage.unless(
                size <= stored.size() * Decompression.maxRatio(chunk.codec)
                        && size <= Math.max(chunk.total_uncompressed_size, SMALL_PAGE_BYTES),
                "a page claims an impossible size");
        copyMemory(stored.address(), content.appendPadded(size), levels);
        if (size > levels) {
            Decompression.decompress(
                    chunk.codec,
                    stored.nio().position((int) levels).slice(),
                    content.nio().position((int) levels).slice());
        }
    }
}
