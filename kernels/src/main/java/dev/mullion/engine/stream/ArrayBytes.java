package dev.mullion.engine.stream;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.column.take.Take;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.types.pojo.Field;

/** One value of any type as bytes: for an Arrow array of it alone, the counts of rows and nulls, buffers and children. */
final class ArrayBytes {
    private ArrayBytes() {}

    static byte[] of(Column column, int row, Context context) {
        try (Column alone = Gather.rows(List.of(column), new int[] {row}, Batches.of(1), context)
                .get(0)) {
            Chunk chunk = alone.chunks().get(0);
            ByteBuffer out =
                    ByteBuffer.allocate(Scratch.checkLength(sizeOf(chunk))).order(ByteOrder.LITTLE_ENDIAN);
            write(chunk, out);
            return out.array();
        }
    }

    private static long sizeOf(Chunk chunk) {
        return 3L * Integer.BYTES
                + chunk.buffers().stream()
                        .mapToLong(buffer -> Integer.BYTES + buffer.writerIndex())
                        .sum()
                + chunk.children().stream().mapToLong(ArrayBytes::sizeOf).sum();
    }

    private static void write(Chunk chunk, ByteBuffer out) {
        out.putInt(chunk.rows()).putInt(chunk.nulls()).putInt(chunk.buffers().size());
        for (ArrowBuf buffer : chunk.buffers()) {
            out.putInt((int) buffer.writerIndex()).put(buffer.nioBuffer(0, (int) buffer.writerIndex()));
        }
        chunk.children().forEach(child -> write(child, out));
    }

    /** The next value of each source, as a column of the caller's. */
    static Column read(Field field, ByteBuffer[] sources, Context context) {
        try (Assembly assembly = new Assembly(context)) {
            List<Chunk> chunks = new ArrayList<>();
            Block picks = assembly.longs(sources.length);
            for (int row = 0; row < sources.length; row++) {
                chunks.add(read(field, sources[row], assembly));
                picks.setLong(row, Take.pick(row, 0));
            }
            return Column.of(field, new Take(assembly).chunk(field, chunks, picks, sources.length), null);
        }
    }

    private static Chunk read(Field field, ByteBuffer in, Assembly assembly) {
        int rows = in.getInt();
        int nulls = in.getInt();
        List<ArrowBuf> buffers = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            int length = in.getInt();
            Block block = assembly.bytes(length);
            block.write(0, in.array(), in.arrayOffset() + in.position(), length);
            in.position(in.position() + length);
            buffers.add(block.whole());
        }
        return new Chunk(
                rows,
                nulls,
                buffers,
                field.getChildren().stream()
                        .map(child -> read(child, in, assembly))
                        .toList());
    }
}
