package dev.mullion.io.parquet.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Lays out the file, from first byte to last, and keeps what its footer will say. */
final class FileOutput {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    private final WritableByteChannel channel;
    private final FileSchema schema;
    private final CompressionCodec codec;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private long position;
    private long rows;

    FileOutput(WritableByteChannel channel, FileSchema schema, CompressionCodec codec) {
        this.channel = channel;
        this.schema = schema;
        this.codec = codec;
    }

    /** Writes finished chunks, and frees each as it goes. */
    void writeRowGroup(List<ChunkWriter> chunks, int rowCount) throws IOException {
        start();
        RowGroup group = new RowGroup().setNum_rows(rowCount).setFile_offset(position);
        long uncompressedSize = 0;
        for (ChunkWriter chunk : chunks) {
            ColumnMetaData metadata = chunk.metadata(position, codec);
            group.addToColumns(new ColumnChunk(0).setMeta_data(metadata));
            uncompressedSize += metadata.total_uncompressed_size;
            for (Page page : chunk.pages()) {
                write(page.bytes().view());
            }
            chunk.close();
        }
        rowGroups.add(
                group.setTotal_byte_size(uncompressedSize).setTotal_compressed_size(position - group.file_offset));
        rows += rowCount;
    }

    void writeFooter() throws IOException {
        start();
        String version =
                Objects.requireNonNullElse(FileOutput.class.getPackage().getImplementationVersion(), "unknown");
        FileMetaData footer = new FileMetaData(1, schema.elements, rows, rowGroups)
                .setKey_value_metadata(schema.metadata())
                .setCreated_by("mullion version " + version)
                .setColumn_orders(
                        Collections.nCopies(schema.columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, bytes);
        write(ByteBuffer.wrap(bytes.toByteArray()));
        write(ByteBuffer.allocate(Integer.BYTES + MAGIC.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(bytes.size())
                .put(MAGIC)
                .flip());
    }

    /** Nothing is written until there is something to write, so an early failure leaves a pipe empty. */
    private void start() throws IOException {
        if (position == 0) {
            write(ByteBuffer.wrap(MAGIC));
        }
    }

    private void write(ByteBuffer bytes) throws IOException {
        position += bytes.remaining();
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }
}
