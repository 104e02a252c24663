package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.message.ArrowBodyCompression;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Gathers the buffers of vectors into a batch to write. They are shared, unless they have to be changed on the way. */
final class BatchUnloader {
    /** For a dictionary id, the stored index of each of the reader's indices; null where they are the same. */
    interface Renumbering {
        int @Nullable [] of(long dictionaryId);
    }

    private final BufferAllocator allocator;
    private final Renumbering renumbering;
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ArrowBuf> buffers = new ArrayList<>();
    private final List<Long> dataBufferCounts = new ArrayList<>();

    private BatchUnloader(BufferAllocator allocator, Renumbering renumbering) {
        this.allocator = allocator;
        this.renumbering = renumbering;
    }

    static ArrowRecordBatch unload(
            int rows,
            List<Field> fields,
            List<FieldVector> vectors,
            Renumbering renumbering,
            BufferAllocator allocator) {
        BatchUnloader unloader = new BatchUnloader(allocator, renumbering);
        try {
            unloader.add(fields, vectors);
            return new ArrowRecordBatch(
                    rows,
                    unloader.nodes,
                    unloader.buffers,
                    NoCompressionCodec.DEFAULT_BODY_COMPRESSION,
                    unloader.dataBufferCounts,
                    true);
        } finally {
            unloader.buffers.forEach(ArrowBuf::close);
        }
    }

    static ArrowRecordBatch copy(ArrowRecordBatch batch, BufferAllocator allocator) {
        return map(batch, batch.getBodyCompression(), buffer -> Buffers.copy(buffer, buffer.writerIndex(), allocator));
    }

    static ArrowRecordBatch compress(ArrowRecordBatch batch, Codec codec, BufferAllocator allocator) {
        return map(
                batch,
                new ArrowBodyCompression(codec.id, BodyCompressionMethod.BUFFER),
                buffer -> codec.compress(buffer, allocator));
    }

    private static ArrowRecordBatch map(
            ArrowRecordBatch batch, ArrowBodyCompression compression, UnaryOperator<ArrowBuf> change) {
        List<ArrowBuf> changed = new ArrayList<>();
        try {
            batch.getBuffers().forEach(buffer -> changed.add(change.apply(buffer)));
            return new ArrowRecordBatch(
                    batch.getLength(), batch.getNodes(), changed, compression, batch.getVariadicBufferCounts(), true);
        } finally {
            changed.forEach(ArrowBuf::close);
        }
    }

    private void add(List<Field> fields, List<FieldVector> vectors) {
        for (int i = 0; i < fields.size(); i++) {
            add(fields.get(i), Vectors.storage(vectors.get(i)));
        }
    }

    private void add(Field field, FieldVector vector) {
        int rows = vector.getValueCount();
        List<ArrowBuf> own = vector.getFieldBuffers();
        int nulls = vector instanceof NullVector ? rows : 0;
        ArrowBuf validity = Buffers.empty(allocator);
        if (Vectors.hasValidity(vector)) {
            nulls = BitVectorHelper.getNullCount(own.get(0), rows);
            validity = nulls == 0 ? validity : own.get(0);
            share(validity);
            own = own.subList(1, own.size());
        }
        nodes.add(new ArrowFieldNode(rows, nulls));
        int[] indices = field.getDictionary() == null
                ? null
                : renumbering.of(field.getDictionary().getId());
        if (indices != null) {
            addRenumbered(field, (BaseFixedWidthVector) vector, indices);
        } else if (vector instanceof BaseVariableWidthViewVector) {
            addViews(rows, validity, own.get(0), own.subList(1, own.size()));
        } else if (rows == 0 && (vector instanceof ListVector || vector instanceof LargeListVector)) {
            // The format asks for one offset, which a vector that was never filled does not have.
            buffers.add(Buffers.filled(allocator, Long.BYTES, offsets -> offsets.setLong(0, 0)));
        } else {
            own.forEach(this::share);
        }
        add(field.getChildren(), vector.getChildrenFromFields());
    }

    private void addViews(int rows, ArrowBuf validity, ArrowBuf views, List<ArrowBuf> data) {
        ArrowBuf tidy = Buffers.copy(views, (long) rows * Views.WIDTH, allocator);
        buffers.add(tidy);
        Views.tidy(rows, validity, tidy);
        long[] ends = Views.reach(rows, tidy, data.size());
        for (int i = 0; i < ends.length; i++) {
            buffers.add(Buffers.share(data.get(i), 0, ends[i]));
        }
        dataBufferCounts.add((long) ends.length);
    }

    private void addRenumbered(Field field, BaseFixedWidthVector vector, int[] indices) {
        int width = vector.getTypeWidth();
        int bits =
                Math.min(31, 8 * width - (field.getDictionary().getIndexType().getIsSigned() ? 1 : 0));
        buffers.add(Buffers.filled(allocator, (long) vector.getValueCount() * width, target -> {
            for (int row = 0; row < vector.getValueCount(); row++) {
                int index = vector.isNull(row) ? 0 : indices[(int) ((BaseIntVector) vector).getValueAsLong(row)];
                if (index >>> bits != 0) {
                    throw new DataException("the dictionaries of column \"" + field.getName()
                            + "\" together have more values than its " + 8 * width
                            + "-bit indices can tell apart; write a stream (.arrows), which keeps them separate");
                }
                Buffers.setInteger(target, width, row, index);
            }
        }));
    }

    private void share(ArrowBuf buffer) {
        buffers.add(Buffers.share(buffer, 0, Math.min(buffer.writerIndex(), buffer.capacity())));
    }
}
