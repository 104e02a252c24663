package dev.mullion.io.parquet.write;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.CRC32;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * A page as the file will have it, with its header.
 *
 * @param uncompressedSize with the header too
 */
record Page(ByteSink bytes, Encoding encoding, long uncompressedSize) implements AutoCloseable {
    /** Compresses a page's content, and completes its header with sizes and a checksum. */
    static Page of(PageHeader header, Encoding encoding, ByteSink content, Workspace workspace) {
        ByteSink compressed = workspace.compress(content);
        CRC32 checksum = new CRC32();
        checksum.update(compressed.view());
        byte[] head = serialized(header.setUncompressed_page_size(content.size())
                .setCompressed_page_size(compressed.size())
                .setCrc((int) checksum.getValue()));
        ByteSink bytes = workspace.newSink();
        long at = bytes.append((long) head.length + compressed.size());
        MemoryUtil.copyToMemory(head, 0, at, head.length);
        MemoryUtil.copyMemory(compressed.address(), at + head.length, compressed.size());
        return new Page(bytes, encoding, (long) head.length + content.size());
    }

    private static byte[] serialized(PageHeader header) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            Util.writePageHeader(header, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    @Override
    public void close() {
        bytes.close();
    }
}
