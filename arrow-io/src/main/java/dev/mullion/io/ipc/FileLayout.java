package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * Checks that a file's footer accounts for its bytes. Of two files joined, the last one's footer lists only its own.
 */
final class FileLayout {
    /** Fewer bytes than this cannot hold a batch. They leave room for an end marker and for padding of any content. */
    private static final int SLACK = 64;

    private static final int ALIGNMENT = 8;

    private FileLayout() {}

    /** Where the footer's messages start: every dictionary batch, deltas too, and then the record batches. */
    static List<Long> offsets(FileInput input, Footer footer, long footerStart) throws IOException {
        List<Block> blocks = new ArrayList<>();
        long unlisted = footerStart;
        for (int i = 0; i < (long) footer.dictionariesLength() + footer.recordBatchesLength(); i++) {
            Block block = i < footer.dictionariesLength()
                    ? footer.dictionaries(i)
                    : footer.recordBatches(i - footer.dictionariesLength());
            long body = block.bodyLength();
            Damage.unless(
                    body >= 0 && block.metaDataLength() > 0 && body <= unlisted - block.metaDataLength(),
                    "its footer lists more than the file holds");
            Damage.unless(block.offset() >= 0 && block.offset() < footerStart, "its footer points outside the file");
            unlisted -= body + block.metaDataLength();
            blocks.add(block);
        }
        List<Long> offsets = blocks.stream().map(Block::offset).toList();
        blocks.sort(Comparator.comparingLong(Block::offset));
        long end = schemaEnd(input, footerStart);
        for (Block block : blocks) {
            requirePadding(input, end, block.offset());
            end = block.offset() + block.metaDataLength() + block.bodyLength();
        }
        requirePadding(input, end, footerStart);
        return offsets;
    }

    /** Polars writes the leading schema without its length. It is no longer than the footer, which repeats it. */
    private static long schemaEnd(FileInput input, long footerStart) throws IOException {
        input.seek(Math.min(ALIGNMENT, footerStart));
        ByteBuffer prefix = input.read(ALIGNMENT);
        while (input.position() < footerStart && prefix.getLong(0) == 0) {
            prefix = input.read(ALIGNMENT);
        }
        boolean marked = prefix.getInt() == MessageSerializer.IPC_CONTINUATION_TOKEN;
        return input.position() + (marked ? Integer.toUnsignedLong(prefix.getInt()) : input.size() - footerStart);
    }

    private static void requirePadding(FileInput input, long from, long to) throws IOException {
        for (long at = from + SLACK; at < to; at = input.position()) {
            input.seek(at);
            ByteBuffer bytes = input.read((int) Math.min(to - at, 1 << 16));
            while (bytes.hasRemaining()) {
                byte next = bytes.get();
                if (next != 0 && next != -1) {
                    throw new DataException("the file holds " + (to - from) + " bytes that its footer does not list;"
                            + " Arrow files cannot be joined end to end, though streams (.arrows) can");
                }
            }
        }
    }
}
