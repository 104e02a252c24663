package dev.mullion.io.ipc;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A schema as the one IPC message that other formats embed. A dictionary column has the type of its
 * values. The message's decimal32 and decimal64 are the schema's marked decimal128: see {@link NarrowDecimals}.
 */
public final class SchemaMessage {
    private static final int CONTINUATION = -1;

    private SchemaMessage() {}

    /** Damage shows as an unchecked exception of any kind. The ids of dictionaries mean nothing here. */
    public static Schema decode(byte[] message) {
        ByteBuffer bytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
        bytes.position(bytes.getInt(0) == CONTINUATION ? 8 : 4);
        Schema stored = Schemas.readEmbedded(Message.getRootAsMessage(bytes));
        return new Schema(
                stored.getFields().stream().map(NarrowDecimals::widened).toList(), stored.getCustomMetadata());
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
