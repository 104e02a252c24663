package dev.mullion.spark.task;

import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;

/**
 * Reads the commonest values straight from a vector's memory, where Spark's class makes two virtual calls and several
 * checks for each. It is valid while the vector stays as it is.
 */
public final class FixedWidthColumn extends ArrowColumnVector {
    private final long validity;
    private final long values;

    private FixedWidthColumn(BaseFixedWidthVector vector) {
        super(vector);
        validity = vector.getValidityBufferAddress();
        values = vector.getDataBufferAddress();
    }

    public static ColumnVector orGeneral(FieldVector vector) {
        return vector instanceof BaseFixedWidthVector fixed
                ? new FixedWidthColumn(fixed)
                : new ArrowColumnVector(vector);
    }

    @Override
    public boolean isNullAt(int row) {
        return ((Platform.getByte(null, validity + (row >> 3)) >> (row & 7)) & 1) == 0;
    }

    @Override
    public int getInt(int row) {
        return Platform.getInt(null, values + (long) row * Integer.BYTES);
    }

    @Override
    public long getLong(int row) {
        return Platform.getLong(null, values + (long) row * Long.BYTES);
    }

    @Override
    public double getDouble(int row) {
        return Platform.getDouble(null, values + (long) row * Double.BYTES);
    }
}
