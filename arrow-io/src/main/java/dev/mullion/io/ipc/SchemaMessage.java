package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A schema as the one IPC message that other formats embed. On both sides a dictionary column has the type of its
 * values. The message's decimal32 and decimal64 are the schema's marked decimal128: see {@link NarrowDecimals}.
 */
public final class SchemaMessage {
    private SchemaMessage() {}

    /** @throws DataException if the bytes are not a schema that an Arrow file could have */
    public static Schema decode(byte[] bytes) {
        try {
            ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            int first = buffer.getInt();
            int length = first == MessageSerializer.IPC_CONTINUATION_TOKEN ? buffer.getInt() : first;
            Damage.unless(length > 0 && length <= buffer.remaining(), "it is cut short");
            Message message = Message.getRootAsMessage(buffer.slice(buffer.position(), length));
            Damage.unless(message.headerType() == MessageHeader.Schema, "it is another kind of message");
            Schema stored = Schemas.read(message);
            return new Schema(
                    stored.getFields().stream().map(NarrowDecimals::widened).toList(), stored.getCustomMetadata());
        } catch (DataException refusal) {
            throw refusal;
        } catch (RuntimeException e) {
            String reason = e instanceof Damage ? e.getMessage() : "it makes no sense";
            throw new DataException("the Arrow schema is damaged: " + reason, e);
        }
    }

    public static byte[] encode(Schema schema) {
        Schema stored = new Schema(
                schema.getFields().stream().map(NarrowDecimals::narrowed).toList(), schema.getCustomMetadata());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), stored);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
