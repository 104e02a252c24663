package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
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

    /** Whether a stream ended with nothing to say that it is complete. */
    boolean endedUnmarked();

    /**
     * Messages one after another, to the end of the input. Where another stream starts, its schema is the next message.
     */
    final class OfStream implements Messages {
        private final Input input;
        private boolean ended;
        private boolean endedUnmarked;

        OfStream(Input input) {
            this.input = input;
        }

        @Override
        public Schema schema() throws IOException {
            Message message = read(input, input.read(4));
            if (message == null || message.headerType() != MessageHeader.Schema) {
                throw new Damage("it does not start with a schema");
            }
            return Schemas.read(message);
        }

        @Override
        public @Nullable Message next() throws IOException {
            if (ended) {
                return null;
            }
            ByteBuffer first = input.read(4);
            boolean exhausted = !first.hasRemaining();
            Message message = exhausted ? null : read(input, first);
            endedUnmarked |= exhausted || (message != null && message.headerType() == MessageHeader.Schema);
            if (message == null && !exhausted) {
                message = afterEndMarker();
            }
            ended = message == null;
            return message;
        }

        private @Nullable Message afterEndMarker() throws IOException {
            long end = input.position();
            ByteBuffer first = input.read(4);
            if (!first.hasRemaining()) {
                return null;
            }
            boolean marked = first.remaining() == 4 && first.getInt(0) == MessageSerializer.IPC_CONTINUATION_TOKEN;
            Message message = marked ? read(input, first) : null;
            if (message == null || message.headerType() != MessageHeader.Schema) {
                throw new DataException("the stream ends after " + end
                        + " bytes, and what follows is not another Arrow stream, so it would go unread");
            }
            return message;
        }

        @Override
        public boolean endedUnmarked() {
            return endedUnmarked;
        }
    }

    /** The messages that a file's footer lists. */
    final class OfFile implements Messages {
        static final byte[] MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);

        private static final int TAIL_BYTES = 4 + MAGIC.length;

        private final FileInput input;
        private final Deque<Long> offsets = new ArrayDeque<>();

        OfFile(FileInput input) {
            this.input = input;
        }

        @Override
        public Schema schema() throws IOException {
            input.seek(Math.max(0, input.size() - TAIL_BYTES));
            ByteBuffer tail = exactly(input, TAIL_BYTES);
            int length = tail.getInt();
            Damage.unless(
                    tail.equals(ByteBuffer.wrap(MAGIC)),
                    "it does not end with a footer, so other bytes follow the file or it is cut short");
            Damage.unless(length > 0, "its footer has no length");
            long start = input.size() - TAIL_BYTES - length;
            input.seek(start);
            Footer footer = Footer.getRootAsFooter(exactly(input, length));
            Schema schema = Schemas.read(footer);
            offsets.addAll(FileLayout.offsets(input, footer, start));
            return schema;
        }

        @Override
        public @Nullable Message next() throws IOException {
            if (offsets.isEmpty()) {
                return null;
            }
            input.seek(offsets.remove());
            Message message = read(input, input.read(4));
            Damage.unless(
                    message != null && message.headerType() != MessageHeader.Schema, "its footer points at no batch");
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
