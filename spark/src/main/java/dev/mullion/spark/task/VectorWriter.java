package dev.mullion.spark.task;

import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.arrow.ArrowFieldWriter;
import org.apache.spark.sql.execution.arrow.ArrowWriter$;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Fills a new vector from one field of Spark's rows. The commonest values go straight to its memory, where Spark's
 * writer makes several calls and checks for each.
 */
final class VectorWriter {
    private final FieldVector vector;
    private final int field;
    private final boolean isInt;
    private final boolean isDouble;

    /** Null if the values are written directly. */
    private final @Nullable ArrowFieldWriter general;

    private final long validity;
    private final long values;

    /** @param capacity the most rows that will be written */
    VectorWriter(FieldVector vector, int field, int capacity) {
        this.vector = vector;
        this.field = field;
        vector.setInitialCapacity(capacity);
        vector.allocateNew();
        MinorType type = vector.getMinorType();
        isInt = type == MinorType.INT || type == MinorType.DATEDAY;
        isDouble = type == MinorType.FLOAT8;
        boolean isDirect = isInt
                || isDouble
                || type == MinorType.BIGINT
                || type == MinorType.TIMESTAMPMICRO
                || type == MinorType.TIMESTAMPMICROTZ;
        general = isDirect ? null : ArrowWriter$.MODULE$.createFieldWriter(vector);
        validity = isDirect ? vector.getValidityBufferAddress() : 0;
        values = isDirect ? vector.getDataBufferAddress() : 0;
        if (isDirect) {
            vector.getValidityBuffer().setOne(0L, (capacity + 7L) / Byte.SIZE);
        }
    }

    /** Writes the rows in the order of their indices, from 0 on. */
    void write(InternalRow row, int index) {
        if (general != null) {
            general.write(row, field);
        } else if (row.isNullAt(field)) {
            long address = validity + (index >> 3);
            Platform.putByte(null, address, (byte) (Platform.getByte(null, address) & ~(1 << (index & 7))));
        } else if (isInt) {
            Platform.putInt(null, values + (long) index * Integer.BYTES, row.getInt(field));
        } else if (isDouble) {
            Platform.putDouble(null, values + (long) index * Double.BYTES, row.getDouble(field));
        } else {
            Platform.putLong(null, values + (long) index * Long.BYTES, row.getLong(field));
        }
    }

    long bytes(int rows) {
        return general == null ? vector.getBufferSizeFor(rows) : general.getSizeInBytes();
    }

    void finish() {
        if (general != null) {
            general.finish();
        }
    }
}
