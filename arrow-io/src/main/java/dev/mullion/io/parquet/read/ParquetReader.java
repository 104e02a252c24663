package dev.mullion.io.parquet.read;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Hands out the batches of a file. As in Arrow's own readers, a dictionary's vector changes in place between them. */
final class ParquetReader extends ArrowReader {
    private final String name;
    private final Footer footer;
    private final Schema schema;
    private final FileChannel file;
    private final ReadAhead batches;
    private double bytesRead;

    ParquetReader(
            String name, Footer footer, Schema schema, FileChannel file, ReadAhead batches, BufferAllocator allocator) {
        super(allocator, NoCompressionCodec.Factory.INSTANCE);
        this.name = name;
        this.footer = footer;
        this.schema = schema;
        this.file = file;
        this.batches = batches;
    }

    @Override
    protected Schema readSchema() {
        return schema;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        List<Field> fields = root.getSchema().getFields();
        try {
            Batches.Batch batch =
                    batches.next((column, array) -> array.load(fields.get(column), root.getVector(column), this));
            if (batch == null) {
                return false;
            }
            root.setRowCount(batch.rows());
            bytesRead += footer.bytesPerRow() * batch.rows();
            return true;
        } catch (RuntimeException e) {
            root.clear();
            throw Damage.explained(name, e);
        }
    }

    /** The share of the file that the rows so far stand for, whichever of their columns were read. */
    @Override
    public long bytesRead() {
        return Math.round(bytesRead);
    }

    @Override
    public void close(boolean closeReadSource) throws IOException {
        batches.close();
        super.close(closeReadSource);
    }

    @Override
    protected void closeReadSource() throws IOException {
        file.close();
    }
}
