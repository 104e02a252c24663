package dev.mullion.spark.extension;

import dev.mullion.model.DataException;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;

/**
 * A bound on the values of an input column, within which Spark and Mullion agree.
 *
 * @param type of the column, which is a date or a number other than a float; a decimal counts in its last digit
 * @param subject the call or key that needs the bound, as SQL
 */
record Guard(int column, DataType type, Rule rule, double limit, String subject) implements Serializable {
    enum Rule {
        /** Each magnitude is below the limit. */
        EACH,
        /** The magnitudes of all of a task's values add up to less, so no partial sum reaches it in any order. */
        TOTAL,
        /** No value is -0.0. */
        UNSIGNED_ZERO
    }

    /**
     * Takes the total of the rows before, and gives it with this one.
     *
     * @throws DataException if the row breaks the bound
     */
    double check(InternalRow row, double total) {
        if (row.isNullAt(column)) {
            return total;
        }
        double value = valueIn(row);
        double next = Math.abs(value) + (rule == Rule.TOTAL ? total : 0);
        if (rule == Rule.UNSIGNED_ZERO ? Double.compare(value, -0.0) == 0 : !(next < limit)) {
            throw new DataException(subject + " could differ from Spark's, or overflow, for these values");
        }
        return next;
    }

    private double valueIn(InternalRow row) {
        if (type instanceof LongType) {
            return (double) row.getLong(column);
        }
        if (type instanceof DoubleType) {
            return row.getDouble(column);
        }
        if (type instanceof DecimalType decimal) {
            Decimal value = row.getDecimal(column, decimal.precision(), decimal.scale());
            return value.toJavaBigDecimal().unscaledValue().doubleValue();
        }
        if (type instanceof ByteType) {
            return row.getByte(column);
        }
        return type instanceof ShortType ? row.getShort(column) : row.getInt(column);
    }
}
