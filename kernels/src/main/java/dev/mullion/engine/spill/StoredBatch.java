package dev.mullion.engine.spill;

import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Where an Arrow IPC record batch lies in a temporary file. Any of its columns can be read alone. */
record StoredBatch(long position, int metadataLength) {
    /** The continuation marker and the length that precede a message's metadata. */
    private static final int PREFIX = 8;

    static StoredBatch write(SpillFile file, int rows, List<Field> fields, List<Chunk> chunks) {
        Flattened flat = new Flattened(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        flat.add(fields, chunks);
        long position = file.size();
        try (ArrowRecordBatch batch = new ArrowRecordBatch(
                rows, flat.nodes, flat.buffers, NoCompressionCodec.DEFAULT_BODY_COMPRESSION, flat.viewBuffers, true)) {
            return new StoredBatch(
                    position,
                    MessageSerializer.serialize(new WriteChannel(file), batch).getMetadataLength());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record Flattened(List<ArrowFieldNode> nodes, List<ArrowBuf> buffers, List<Long> viewBuffers) {
        void add(List<Field> fields, List<Chunk> chunks) {
            for (int i = 0; i < fields.size(); i++) {
                Chunk chunk = chunks.get(i);
                nodes.add(new ArrowFieldNode(chunk.rows(), chunk.nulls()));
                buffers.addAll(chunk.buffers());
                if (isView(fields.get(i))) {
                    viewBuffers.add((long) chunk.buffers().size() - fixedBuffers(fields.get(i)));
                }
                add(fields.get(i).getChildren(), chunk.children());
            }
        }
    }

    /** The chunks of the wanted columns, in their order here. Each lies in one block, which is added to the list. */
    List<Chunk> read(SpillFile file, List<Field> fields, IntPredicate isWanted, Memory memory, List<Block> blocks) {
        ByteBuffer metadata = file.read(position + PREFIX, ByteBuffer.allocate(metadataLength - PREFIX));
        RecordBatch batch = (RecordBatch) Message.getRootAsMessage(metadata).header(new RecordBatch());
        Cursor cursor = new Cursor(batch);
        List<Chunk> chunks = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            long start = cursor.end;
            Extent extent = cursor.next(fields.get(i));
            if (isWanted.test(i)) {
                Block block = memory.bytes(cursor.end - start);
                blocks.add(block);
                for (long done = 0; done < block.size(); done += 1 << 30) {
                    int length = (int) Math.min(1 << 30, block.size() - done);
                    file.read(
                            position + metadataLength + start + done,
                            block.whole().nioBuffer(done, length));
                }
                chunks.add(extent.in(block, start));
            }
        }
        return chunks;
    }

    /** A chunk as places in the message's body. */
    private record Extent(FieldNode node, List<Buffer> buffers, List<Extent> children) {
        Chunk in(Block block, long start) {
            return new Chunk(
                    (int) node.length(),
                    (int) node.nullCount(),
                    buffers.stream()
                            .map(buffer -> block.part(buffer.offset() - start, buffer.length()))
                            .toList(),
                    children.stream().map(child -> child.in(block, start)).toList());
        }
    }

    private static final class Cursor {
        private final RecordBatch batch;
        private int node;
        private int buffer;
        private int view;
        private long end;

        Cursor(RecordBatch batch) {
            this.batch = batch;
        }

        Extent next(Field field) {
            FieldNode own = batch.nodes(node++);
            long count = fixedBuffers(field) + (isView(field) ? batch.variadicBufferCounts(view++) : 0);
            List<Buffer> buffers = new ArrayList<>();
            while (buffers.size() < count) {
                Buffer next = batch.buffers(buffer++);
                buffers.add(next);
                end = (next.offset() + next.length() + 7) & -8L;
            }
            return new Extent(
                    own, buffers, field.getChildren().stream().map(this::next).toList());
        }
    }

    private static boolean isView(Field field) {
        ArrowType type = ValueType.of(field, null).arrow();
        return type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView;
    }

    private static int fixedBuffers(Field field) {
        return TypeLayout.getTypeBufferCount(ValueType.of(field, null).arrow());
    }
}
