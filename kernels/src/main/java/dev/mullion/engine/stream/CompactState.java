package dev.mullion.engine.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a {@link Checkpoint} with next to nothing around them, for a store that keeps one state for each of many
 * keys and guards its own bytes. It is the format version, a hash of what the state belongs to, the number of rows so far,
 * and then each entry after the number of its part.
 */
final class CompactState {
    private final int fingerprint;
    private final List<Entries> parts;

    record Loaded(long rows, long heapBytes) {}

    /** @param plan the words by which a state knows its plan */
    CompactState(List<String> plan, Schema schema, List<Entries> parts) {
        CRC32C hash = new CRC32C();
        hash.update(List.of(plan, StreamInput.describe(schema)).toString().getBytes(UTF_8));
        fingerprint = (int) hash.getValue();
        this.parts = parts;
    }

    byte[] write(long rows) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(Checkpoint.VERSION);
            out.writeInt(fingerprint);
            out.writeLong(rows);
            for (int part = 0; part < parts.size(); part++) {
                int number = part;
                parts.get(part).write(() -> {
                    out.writeShort(number);
                    return out;
                });
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Gives each part its entries, of which null has none. */
    Loaded read(byte @Nullable [] saved) {
        if (saved == null) {
            return new Loaded(0, 0);
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(saved))) {
            Checkpoint.checkVersion(Integer.toString(in.readUnsignedByte()));
            if (in.readInt() != fingerprint) {
                throw new RequestException(
                        "the checkpoint is of another request, or of columns with other names or types");
            }
            long rows = in.readLong();
            long heapBytes = 0;
            while (in.available() > 0) {
                heapBytes += parts.get(in.readUnsignedShort()).read(in);
            }
            return new Loaded(rows, heapBytes);
        } catch (IOException e) {
            throw new DataException("the checkpoint is damaged: a key's state is cut short", e);
        }
    }
}
