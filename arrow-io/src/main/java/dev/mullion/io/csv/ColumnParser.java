package dev.mullion.io.csv;

import dev.mullion.model.U4;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Map;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Turns a column's cells into the values of its type.
 *
 * @param position the column's place in the file's rows
 */
record ColumnParser(int position, Field field, Notation notation, DateSpelling spelling) {
    /** Marks text that spells numbers or booleans, and so is no formula. */
    private static final String VERBATIM = "mullion:verbatim";

    static boolean isVerbatim(Field field) {
        return field.getMetadata().containsKey(VERBATIM);
    }

    /** A parser that keeps each value as the text that was typed. */
    ColumnParser verbatim() {
        FieldType text = new FieldType(true, ArrowType.Utf8.INSTANCE, null, Map.of(VERBATIM, ""));
        return new ColumnParser(position, new Field(field.getName(), text, null), notation, spelling);
    }

    ColumnParser ofNulls() {
        return new ColumnParser(position, Field.nullable(field.getName(), ArrowType.Null.INSTANCE), notation, spelling);
    }

    /** Returns false if the type cannot hold the cell exactly. */
    boolean store(String cell, FieldVector vector, int row) {
        if (vector instanceof VarCharVector strings) {
            if (!isVerbatim(field)) {
                strings.setSafe(row, cell.getBytes(StandardCharsets.UTF_8));
            } else if (!ColumnSurvey.isMissing(cell.strip())) {
                strings.setSafe(row, cell.strip().getBytes(StandardCharsets.UTF_8));
            }
            return true;
        }
        String text = cell.strip();
        try {
            return ColumnSurvey.isMissing(text)
                    || switch (field.getType().getTypeID()) {
                        case Bool -> storeBoolean(text, (BitVector) vector, row);
                        case Time -> storeTime(text, (TimeNanoVector) vector, row);
                        case Date, Timestamp -> storeMoment(text, vector, row);
                        default -> storeNumber(text, vector, row);
                    };
        } catch (ArithmeticException | NumberFormatException doesNotFit) {
            return false;
        }
    }

    private static boolean storeBoolean(String text, BitVector vector, int row) {
        vector.setSafe(row, text.equalsIgnoreCase("true") || text.equals("1") ? 1 : 0);
        return ColumnSurvey.isBoolean(text) || text.equals("1") || text.equals("0");
    }

    private static boolean storeTime(String text, TimeNanoVector vector, int row) {
        LocalTime time = DateSpelling.timeOfDay(text);
        if (time != null) {
            vector.setSafe(row, time.toNanoOfDay());
        }
        return time != null;
    }

    private boolean storeMoment(String text, FieldVector vector, int row) {
        DateSpelling.Moment moment = spelling.parse(text);
        if (moment == null) {
            return false;
        } else if (vector instanceof DateDayVector days) {
            days.setSafe(row, Math.toIntExact(moment.date().toEpochDay()));
            return moment.time() == null || LocalTime.MIDNIGHT.equals(moment.time());
        }
        Instant instant = moment.instant();
        int nanosPerTick = ((ArrowType.Timestamp) field.getType()).getUnit() == TimeUnit.NANOSECOND ? 1 : 1000;
        long ticks = Math.multiplyExact(instant.getEpochSecond(), 1_000_000_000 / nanosPerTick);
        ((TimeStampVector) vector).setSafe(row, Math.addExact(ticks, instant.getNano() / nanosPerTick));
        return true;
    }

    private boolean storeNumber(String text, FieldVector vector, int row) {
        String plain = notation.plain(text);
        if (plain == null) {
            return false;
        } else if (vector instanceof Float8Vector doubles) {
            doubles.setSafe(row, Double.parseDouble(plain));
            return true;
        } else if (vector instanceof Float4Vector floats) {
            floats.setSafe(row, Float.parseFloat(plain));
            return Float.isFinite(floats.get(row)) || plain.endsWith("y") || plain.equals("NaN");
        } else if (vector instanceof DecimalVector decimals) {
            BigDecimal value = new BigDecimal(plain).setScale(decimals.getScale(), RoundingMode.UNNECESSARY);
            if (value.precision() <= decimals.getPrecision()) {
                decimals.setSafe(row, value);
            }
            return value.precision() <= decimals.getPrecision();
        }
        ArrowType.Int type = (ArrowType.Int) field.getType();
        BigInteger value = new BigDecimal(plain).toBigIntegerExact();
        ((BaseIntVector) vector).setWithPossibleTruncate(row, value.longValue());
        return type.getIsSigned()
                ? value.bitLength() < type.getBitWidth()
                : value.signum() >= 0 && value.bitLength() <= (U4.isU4(field) ? 4 : type.getBitWidth());
    }
}
