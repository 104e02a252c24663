package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a stream: an Arrow IPC stream whose rows are the entries of its state, and whose metadata says what
 * they belong to. docs/checkpoint-format.md has the layout, which every later release must read.
 */
public final class Checkpoint {
    static final int VERSION = 1;

    private static final String PREFIX = "mullion.checkpoint.";
    private static final int CHECKSUM_PART = -1;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int BLOCK_BYTES = 1 << 24;

    /** The checksum, which is the last batch's last buffer, and then the mark that ends an IPC stream. */
    private static final int TRAILER = 2 * Long.BYTES;

    private static final long END_OF_STREAM = 0xFFFF_FFFFL;
    private static final List<Field> FIELDS = List.of(
            Field.notNullable("part", new ArrowType.Int(32, true)),
            Field.notNullable("entry", ArrowType.Binary.INSTANCE));

    private final List<byte[]> blocks;
    private final Map<String, String> facts = new TreeMap<>();

    private Checkpoint(List<byte[]> blocks) {
        this.blocks = blocks;
    }

    /** Whether a schema is that of a checkpoint. */
    public static boolean describes(Schema schema) {
        return schema.getCustomMetadata().containsKey(PREFIX + "version");
    }

    /** What it says of itself, by name. */
    public Map<String, String> facts() {
        return facts;
    }

    String fact(String name) {
        return Objects.requireNonNull(facts.get(name));
    }

    /** Refuses a state of the same request whose parts hold something other than these. */
    void checkLayout(String expected) {
        String stored = fact("layout");
        if (!stored.equals(expected)) {
            int differing = Arrays.mismatch(stored.toCharArray(), expected.toCharArray());
            int from = stored.lastIndexOf('(', differing - 1) + 1;
            throw new RequestException(
                    "the checkpoint is of another request, perhaps with other aggregates of your own:"
                            + " it keeps " + firstItems(stored.substring(from)) + " where this one keeps "
                            + firstItems(expected.substring(from)));
        }
    }

    private static String firstItems(String layout) {
        return "(" + layout.substring(0, layout.indexOf(')') + 1);
    }

    /** The schema of the stream's rows. */
    public Schema schema() {
        return Schema.deserializeMessage(ByteBuffer.wrap(Base64.getDecoder().decode(fact("schema"))));
    }

    static void write(
            Schema input,
            Map<String, String> facts,
            List<Entries> parts,
            OutputStream target,
            BufferAllocator allocator)
            throws IOException {
        Map<String, String> metadata = new TreeMap<>();
        facts.forEach((name, value) -> metadata.put(PREFIX + name, value));
        metadata.put(PREFIX + "version", Integer.toString(VERSION));
        metadata.put(PREFIX + "schema", Base64.getEncoder().encodeToString(input.serializeAsMessage()));
        ByteArrayOutputStream pending = new ByteArrayOutputStream();
        CheckedOutputStream out = new CheckedOutputStream(target, new CRC32C());
        try (VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(FIELDS, metadata), allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(root, null, pending)) {
            Batcher batcher = new Batcher(root, writer, pending, out);
            for (int part = 0; part < parts.size(); part++) {
                int number = part;
                parts.get(part).write(() -> batcher.next(number));
            }
            batcher.flush();
            batcher.next(CHECKSUM_PART).writeLong(0);
            batcher.writeBatch();
        } catch (OutOfMemoryException lack) {
            throw Context.explain(lack);
        }
        out.write(pending.toByteArray(), 0, pending.size() - TRAILER);
        target.write(trailerOf(out.getChecksum().getValue()));
        target.flush();
    }

    private static byte[] trailerOf(long checksum) {
        return ByteBuffer.allocate(TRAILER)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(checksum)
                .putLong(END_OF_STREAM)
                .array();
    }

    /** Gathers entries into batches. */
    private static final class Batcher {
        private final VectorSchemaRoot root;
        private final ArrowStreamWriter writer;
        private final ByteArrayOutputStream pending;
        private final OutputStream out;
        private final ByteArrayOutputStream entry = new ByteArrayOutputStream();
        private final DataOutput entryOutput = new DataOutputStream(entry);
        private int rows;
        private long bytes;

        Batcher(VectorSchemaRoot root, ArrowStreamWriter writer, ByteArrayOutputStream pending, OutputStream out) {
            this.root = root;
            this.writer = writer;
            this.pending = pending;
            this.out = out;
        }

        DataOutput next(int part) throws IOException {
            endEntry();
            if (bytes >= BATCH_BYTES) {
                flush();
            }
            ((IntVector) root.getVector(0)).setSafe(rows++, part);
            return entryOutput;
        }

        private void endEntry() {
            if (entry.size() > 0) {
                ((VarBinaryVector) root.getVector(1)).setSafe(rows - 1, entry.toByteArray());
                bytes += entry.size();
                entry.reset();
            }
        }

        void writeBatch() throws IOException {
            endEntry();
            root.setRowCount(rows);
            writer.writeBatch();
            root.clear();
            rows = 0;
            bytes = 0;
        }

        void flush() throws IOException {
            writeBatch();
            pending.writeTo(out);
            pending.reset();
        }
    }

    /** Reads all of the input, and checks it before it trusts a byte. */
    public static Checkpoint read(InputStream in, BufferAllocator allocator) throws IOException {
        List<byte[]> blocks = new ArrayList<>();
        CRC32C checksum = new CRC32C();
        byte[] tail = {};
        for (byte[] block = in.readNBytes(BLOCK_BYTES); block.length > 0; block = in.readNBytes(BLOCK_BYTES)) {
            if (blocks.isEmpty() && (block.length < Long.BYTES || (int) Bytes.word(block, 0) != -1)) {
                throw new DataException("this is not a checkpoint of a stream, or it is damaged");
            }
            blocks.add(block);
            byte[] joined = Arrays.copyOf(tail, tail.length + block.length);
            System.arraycopy(block, 0, joined, tail.length, block.length);
            int checked = Math.max(0, joined.length - TRAILER);
            checksum.update(joined, 0, checked);
            tail = Arrays.copyOfRange(joined, checked, joined.length);
        }
        if (!Arrays.equals(tail, trailerOf(checksum.getValue()))) {
            throw new DataException(
                    "the checkpoint is damaged, cut short or no checkpoint: its checksum does not match");
        }
        Checkpoint checkpoint = new Checkpoint(blocks);
        try (ArrowReader reader = checkpoint.open(allocator)) {
            reader.getVectorSchemaRoot()
                    .getSchema()
                    .getCustomMetadata()
                    .forEach((key, value) -> checkpoint.facts.put(key.replace(PREFIX, ""), value));
        }
        checkVersion(checkpoint.facts.get("version"));
        return checkpoint;
    }

    static void checkVersion(@Nullable String version) {
        if (!Integer.toString(VERSION).equals(version)) {
            throw new DataException("the checkpoint is newer than this release: it has format version " + version
                    + ", and this one reads " + VERSION);
        }
    }

    private ArrowReader open(BufferAllocator allocator) {
        List<ByteArrayInputStream> pieces =
                blocks.stream().map(ByteArrayInputStream::new).toList();
        return new ArrowStreamReader(new SequenceInputStream(Collections.enumeration(pieces)), allocator);
    }

    /** Gives each part its entries, and returns about the heap that they take. */
    long restore(List<Entries> parts, BufferAllocator allocator) throws IOException {
        long bytes = 0;
        try (ArrowReader reader = open(allocator)) {
            while (reader.loadNextBatch()) {
                IntVector numbers = (IntVector) reader.getVectorSchemaRoot().getVector(0);
                VarBinaryVector entries =
                        (VarBinaryVector) reader.getVectorSchemaRoot().getVector(1);
                for (int row = 0; row < numbers.getValueCount() && numbers.get(row) != CHECKSUM_PART; row++) {
                    bytes += parts.get(numbers.get(row))
                            .read(new DataInputStream(new ByteArrayInputStream(entries.get(row))));
                }
            }
        } catch (OutOfMemoryException lack) {
            throw Context.explain(lack);
        }
        return bytes;
    }
}
