package dev.mullion.io.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A schema, then dictionary and record batches. After each message the input stands at its body. */
sealed interface Messages {
    Schema schema() throws IOException;

    /** The next message, or null after the last. */
    @Nullable
    Message next() throws IOException;

    /** Whether the messages ran out with nothing to say that they are complete. */
    boolean endedUnmarked();

    /** Messages one after another, up to an end marker. */
    final class OfStream implements Messages {
        private final Input input;
        private boolean ended;
        private boolean endedUnmarked;

        OfStream(Input input) {
            this.input = input;
        }

        @Override
        public Schema schema() throws IOException {
            Message message = next();
            if (message == null || message.headerType() != MessageHeader.Schema) {
                throw new Damage("it does not start with a schema");
            }
            return Schemas.read(
                    (org.apache.arrow.flatbuf.Schema) message.header(new org.apache.arrow.flatbuf.Schema()));
        }

        @Override
        public @Nullable Message next() throws IOException {
            if (ended) {
                return null;
            }
            ByteBuffer first = input.read(4);
            endedUnmarked = !first.hasRemaining();
            Message message = endedUnmarked ? null : read(input, first);
            ended = message == null;
            return message;
        }

        @Override
        public boolean endedUnmarked() {
            return endedUnmarked;
        }
    }

    /** The messages that a file's footer lists: every dictionary batch, deltas too, and then the record batches. */
    final class OfFile implements Messages {
        static final byte[] MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);

        private static final int TAIL_BYTES = 4 + MAGIC.length;

        private final FileInput input;
        private final Deque<Long> offsets = new ArrayDeque<>();
        private long unlisted;

        OfFile(FileInput input) {
            this.input = input;
            this.unlisted = input.size();
        }

        @Override
        public Schema schema() throws IOException {
            input.seek(Math.max(0, input.size() - TAIL_BYTES));
            ByteBuffer tail = exactly(input, TAIL_BYTES);
            int length = tail.getInt();
            if (!tail.equals(ByteBuffer.wrap(MAGIC))) {
                throw Damage.cutShort();
            }
            Damage.unless(length > 0, "its footer has no length");
            input.seek(input.size() - TAIL_BYTES - length);
            Footer footer = Footer.getRootAsFooter(exactly(input, length));
            Schema schema = Schemas.read(footer.schema());
            for (int i = 0; i < footer.dictionariesLength(); i++) {
                list(footer.dictionaries(i));
            }
            for (int i = 0; i < footer.recordBatchesLength(); i++) {
                list(footer.recordBatches(i));
            }
            return schema;
        }

        private void list(Block block) {
            long body = block.bodyLength();
            Damage.unless(
                    body >= 0 && block.metaDataLength() > 0 && body <= unlisted - block.metaDataLength(),
                    "its footer lists more than the file holds");
            unlisted -= body + block.metaDataLength();
            offsets.add(block.offset());
        }

        @Override
        public @Nullable Message next() throws IOException {
            if (offsets.isEmpty()) {
                return null;
            }
            input.seek(offsets.remove());
            Message message = read(input, input.read(4));
            Damage.unless(message != null, "its footer points at no batch");
            return message;
        }

        @Override
        public boolean endedUnmarked() {
            return false;
        }
    }

    /** The message that starts with these four bytes, or null for an end marker. */
    private static @Nullable Message read(Input input, ByteBuffer first) throws IOException {
        if (first.remaining() < 4) {
            throw Damage.cutShort();
        }
        int length = first.getInt();
        if (length == MessageSerializer.IPC_CONTINUATION_TOKEN) {
            length = exactly(input, 4).getInt();
        }
        Damage.unless(length >= 0, "a message has a negative length");
        return length == 0 ? null : Message.getRootAsMessage(exactly(input, length));
    }

    private static ByteBuffer exactly(Input input, int length) throws IOException {
        ByteBuffer bytes = input.read(length);
        if (bytes.remaining() < length) {
            throw Damage.cutShort();
        }
        return bytes;
    }
}
