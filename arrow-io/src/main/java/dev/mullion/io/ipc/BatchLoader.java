package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Moves the buffers of one stored batch into empty vectors, each only after it has passed {@link Layouts#check}. */
final class BatchLoader {
    private final RecordBatch batch;
    private final Input.Body body;
    private final long bodyLength;
    private final boolean unionsHaveValidity;
    private final @Nullable Codec codec;
    private final DictionaryProvider dictionaries;
    private final BufferAllocator allocator;
    private long unclaimed;
    private int nextNode;
    private int nextBuffer;
    private int nextViewColumn;

    BatchLoader(
            Message message,
            RecordBatch batch,
            Input.Body body,
            DictionaryProvider dictionaries,
            BufferAllocator allocator) {
        this.batch = batch;
        this.body = body;
        this.bodyLength = message.bodyLength();
        this.unclaimed = bodyLength;
        this.unionsHaveValidity = message.version() < MetadataVersion.V5;
        this.codec = batch.compression() == null
                ? null
                : Codec.of(batch.compression().codec());
        this.dictionaries = dictionaries;
        this.allocator = allocator;
    }

    /** Loads some of the stored columns, for which alone there are fields and vectors. Returns the number of rows. */
    int load(List<Field> stored, Projection projection, List<Field> fields, List<FieldVector> vectors)
            throws IOException {
        int rows = count(batch.length());
        int loaded = 0;
        for (int i = 0; i < stored.size(); i++) {
            try {
                if (projection.includes(i)) {
                    Damage.unless(
                            load(stored.get(i), fields.get(loaded), vectors.get(loaded)) == rows,
                            "its length is not the batch's");
                    loaded++;
                } else {
                    skip(stored.get(i));
                }
            } catch (Damage e) {
                throw new Damage("column \"" + stored.get(i).getName() + "\": " + e.getMessage());
            }
        }
        Damage.unless(
                nextNode == batch.nodesLength() && nextBuffer == batch.buffersLength(),
                "a batch does not match the schema");
        return rows;
    }

    /** Passes a column as the file states it: a dictionary column has the type and the children of its values. */
    private void skip(Field stored) {
        boolean encoded = stored.getDictionary() != null;
        ArrowType type = encoded ? stored.getDictionary().getIndexType() : Vectors.storageType(stored);
        nextNode++;
        nextBuffer = Math.toIntExact(
                nextBuffer + bufferCount(type) + (type instanceof ArrowType.Union && unionsHaveValidity ? 1 : 0));
        if (!encoded) {
            stored.getChildren().forEach(this::skip);
        }
    }

    /** The number of buffers of the next column, without its children. */
    private long bufferCount(ArrowType type) {
        long count = TypeLayout.getTypeBufferCount(type);
        if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
            Damage.unless(nextViewColumn < batch.variadicBufferCountsLength(), "its number of buffers is missing");
            count += count(batch.variadicBufferCounts(nextViewColumn++));
        }
        return count;
    }

    private int load(Field stored, Field field, FieldVector target) throws IOException {
        FieldVector vector = Vectors.storage(target);
        Damage.unless(nextNode < batch.nodesLength(), "it is missing from a batch");
        FieldNode node = batch.nodes(nextNode++);
        int rows = count(node.length());
        Damage.unless(node.nullCount() >= 0 && node.nullCount() <= rows, "its null count is impossible");
        int nulls = (int) node.nullCount();
        List<ArrowBuf> buffers = new ArrayList<>();
        try {
            ArrowType type = Vectors.storageType(field);
            readBuffers(type, vector, nulls, buffers);
            int narrowBytes = field.getDictionary() == null ? NarrowDecimals.bytesOf(stored.getType()) : 0;
            if (narrowBytes > 0) {
                buffers.set(1, NarrowDecimals.widen(buffers.get(1), narrowBytes, rows, allocator))
                        .close();
            }
            loadChildren(stored, field, vector);
            Layouts.check(type, vector, rows, nulls, buffers);
            if (field.getDictionary() != null) {
                int size = dictionaries
                        .lookup(field.getDictionary().getId())
                        .getVector()
                        .getValueCount();
                Layouts.checkIndices(field.getDictionary().getIndexType(), rows, buffers, size);
            }
            vector.loadFieldBuffers(new ArrowFieldNode(rows, nulls), buffers);
        } finally {
            buffers.forEach(ArrowBuf::close);
        }
        return rows;
    }

    private void loadChildren(Field stored, Field field, FieldVector vector) throws IOException {
        List<Field> fields = field.getChildren();
        List<FieldVector> children = vector.getChildrenFromFields();
        if (children.size() < fields.size()) {
            throw new DataException(
                    "column \"" + field.getName() + "\" has members of the same name, which Arrow Java keeps"
                            + " only under -Darrow.struct.conflict.policy=CONFLICT_APPEND");
        }
        for (int i = 0; i < children.size(); i++) {
            load(stored.getChildren().get(i), fields.get(i), children.get(i));
        }
    }

    private void readBuffers(ArrowType type, FieldVector vector, int nulls, List<ArrowBuf> buffers) throws IOException {
        long count = bufferCount(type);
        if (type instanceof ArrowType.Union && unionsHaveValidity) {
            if (nulls > 0) {
                throw new DataException(
                        "a union from before Arrow 1.0 has nulls of its own, which today's format cannot hold");
            }
            nextBuffer++;
        } else if (Vectors.hasValidity(vector) && nulls == 0) {
            nextBuffer++;
            buffers.add(Buffers.empty(allocator));
        }
        while (buffers.size() < count) {
            buffers.add(readBuffer());
        }
    }

    private ArrowBuf readBuffer() throws IOException {
        Damage.unless(nextBuffer < batch.buffersLength(), "a buffer is missing");
        Buffer place = batch.buffers(nextBuffer++);
        long offset = place.offset();
        long length = place.length();
        if (length == 0) {
            return Buffers.empty(allocator);
        }
        Damage.unless(
                offset >= 0 && length > 0 && length <= unclaimed && offset <= bodyLength - length,
                "a buffer lies outside its batch");
        unclaimed -= length;
        if (codec == null) {
            return body.buffer(offset, length);
        }
        try (ArrowBuf stored = body.buffer(offset, length)) {
            return codec.decompress(stored, allocator);
        }
    }

    private static int count(long stored) {
        Damage.unless(stored >= 0, "a count is negative");
        if (stored > Integer.MAX_VALUE) {
            throw new DataException("a batch claims " + stored + " values, and the limit is " + Integer.MAX_VALUE);
        }
        return (int) stored;
    }
}
