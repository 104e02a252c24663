package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.end;
import static dev.mullion.io.csv.CellBytes.start;
import static dev.mullion.io.csv.TimeScanner.NANOS_PER_SECOND;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.model.U4;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalTime;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Replaces a lane's spans by the values that they spell. Each type has a loop over the bytes, which runs from a row to
 * the first that it cannot read. That one is read as a string, and the loop goes on.
 */
final class ValueParser {
    private static final int UNSIGNED_LONG_DIGITS = 20;

    /** Within these seconds of the epoch, a long holds the nanoseconds of any time of the day. */
    private static final long MAX_NANO_SECONDS = 9_000_000_000L;

    private final ColumnParser column;
    private final ArrowType type;
    private final byte[] bytes;
    private final Lane lane;
    private final long[] values;
    private final byte[] valid;
    private final Scanners scanners;

    ValueParser(ColumnParser column, byte[] bytes, Lane lane, Scanners scanners) {
        this.column = column;
        this.type = column.field().getType();
        this.bytes = bytes;
        this.lane = lane;
        this.values = lane.values();
        this.valid = lane.valid();
        this.scanners = scanners;
    }

    /** Returns the first row whose text the type cannot hold exactly, or else the number of rows. */
    int parse(int rows) {
        for (int row = 0; ; row++) {
            row = switch (type.getTypeID()) {
                case Int -> integers(row, rows);
                case FloatingPoint -> isDouble() ? doubles(row, rows) : floats(row, rows);
                case Decimal -> decimals(row, rows);
                case Date -> dates(row, rows);
                case Timestamp -> timestamps(row, rows);
                case Time -> times(row, rows);
                case Bool -> booleans(row, rows);
                default -> rows;
            };
            if (row == rows || !parseString(CellBytes.string(bytes, values[row]), row)) {
                return row;
            }
        }
    }

    private boolean scansNumber(int row) {
        NumberScanner number = scanners.number();
        return number.scan(bytes, start(values[row]), end(values[row])) && number.isModerate();
    }

    private int integers(int from, int to) {
        PlainNumber plain = scanners.plain();
        boolean signed = ((ArrowType.Int) type).getIsSigned();
        int bits = valueBits();
        for (int row = from; row < to; row++) {
            if (valid[row] != 0) {
                long span = values[row];
                long high;
                if (plain.scan(bytes, span) && plain.scale() == 0) {
                    values[row] = plain.toLong();
                    high = values[row] >> 63;
                } else if (scansNumber(row) && scanners.number().toDecimal(UNSIGNED_LONG_DIGITS, 0, lane, row)) {
                    high = lane.high()[row];
                } else {
                    return row;
                }
                // Beyond its value bits, a number that fits has only copies of its sign.
                boolean fits =
                        (high == 0 || (signed && high == -1)) && (bits == Long.SIZE || values[row] >> bits == high);
                if (!fits) {
                    values[row] = span;
                    return row;
                }
            }
        }
        return to;
    }

    /** Those of an integer type beside its sign. */
    private int valueBits() {
        ArrowType.Int integer = (ArrowType.Int) type;
        return U4.isU4(column.field()) ? 4 : integer.getBitWidth() - (integer.getIsSigned() ? 1 : 0);
    }

    private boolean isDouble() {
        return ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE;
    }

    private int doubles(int from, int to) {
        PlainNumber plain = scanners.plain();
        for (int row = from; row < to; row++) {
            if (valid[row] != 0) {
                double value = plain.scan(bytes, values[row]) ? plain.toDouble() : Double.NaN;
                if (Double.isNaN(value)) {
                    if (!scansNumber(row)) {
                        return row;
                    }
                    value = scanners.number().toDouble();
                }
                values[row] = Lane.toBits(value);
            }
        }
        return to;
    }

    private int floats(int from, int to) {
        for (int row = from; row < to; row++) {
            if (valid[row] != 0) {
                float value = scansNumber(row) ? scanners.number().toFloat() : Float.POSITIVE_INFINITY;
                if (Float.isInfinite(value)) {
                    return row;
                }
                values[row] = Float.floatToIntBits(value);
            }
        }
        return to;
    }

    private int decimals(int from, int to) {
        ArrowType.Decimal decimal = (ArrowType.Decimal) type;
        for (int row = from; row < to; row++) {
            if (valid[row] == 0) {
                lane.high()[row] = 0;
            } else if (!scansNumber(row)
                    || !scanners.number().toDecimal(decimal.getPrecision(), decimal.getScale(), lane, row)) {
                return row;
            }
        }
        return to;
    }

    private int dates(int from, int to) {
        DateScanner date = scanners.date();
        for (int row = from; row < to; row++) {
            if (valid[row] != 0) {
                if (!date.scan(column.spelling(), bytes, start(values[row]), end(values[row]))
                        || date.nanoOfDay() != 0) {
                    return row;
                }
                values[row] = date.days();
            }
        }
        return to;
    }

    private int timestamps(int from, int to) {
        DateScanner date = scanners.date();
        boolean inNanos = isInNanos();
        for (int row = from; row < to; row++) {
            if (valid[row] != 0) {
                if (!date.scan(column.spelling(), bytes, start(values[row]), end(values[row]))
                        || (inNanos && Math.abs(date.midnight()) > MAX_NANO_SECONDS)) {
                    return row;
                }
                values[row] = inNanos
                        ? date.midnight() * NANOS_PER_SECOND + date.nanoOfDay()
                        : date.midnight() * 1_000_000 + date.nanoOfDay() / 1000;
            }
        }
        return to;
    }

    private boolean isInNanos() {
        return ((ArrowType.Timestamp) type).getUnit() == TimeUnit.NANOSECOND;
    }

    private int times(int from, int to) {
        for (int row = from; row < to; row++) {
            if (valid[row] != 0) {
                if (!scanners.time().scan(bytes, start(values[row]), end(values[row]))) {
                    return row;
                }
                values[row] = scanners.time().nanoOfDay();
            }
        }
        return to;
    }

    private int booleans(int from, int to) {
        for (int row = from; row < to; row++) {
            if (valid[row] != 0) {
                byte first = bytes[start(values[row])];
                boolean isBit = Lane.spanLength(values[row]) == 1 && (first == '0' || first == '1');
                if (!isBit && !CellBytes.isBoolean(bytes, start(values[row]), end(values[row]))) {
                    return row;
                }
                values[row] = first == '1' || first == 't' || first == 'T' ? 1 : 0;
            }
        }
        return to;
    }

    /** The whole rule for numbers and dates, of which their loops know the usual cases. */
    boolean parseString(String text, int row) {
        try {
            return switch (type.getTypeID()) {
                case Int, FloatingPoint, Decimal -> parseNumber(text, row);
                case Date, Timestamp -> parseMoment(text, row);
                default -> false;
            };
        } catch (ArithmeticException | NumberFormatException doesNotFit) {
            return false;
        }
    }

    private boolean parseMoment(String text, int row) {
        DateSpelling.Moment moment = column.spelling().parse(text);
        if (moment == null) {
            return false;
        } else if (type instanceof ArrowType.Date) {
            values[row] = Math.toIntExact(moment.date().toEpochDay());
            return moment.time() == null || LocalTime.MIDNIGHT.equals(moment.time());
        }
        Instant instant = moment.instant();
        int nanosPerTick = isInNanos() ? 1 : 1000;
        long ticks = Math.multiplyExact(instant.getEpochSecond(), NANOS_PER_SECOND / nanosPerTick);
        values[row] = Math.addExact(ticks, instant.getNano() / nanosPerTick);
        return true;
    }

    private boolean parseNumber(String text, int row) {
        String plain = column.notation().plain(text);
        if (plain == null) {
            return false;
        } else if (type instanceof ArrowType.Int integer) {
            BigInteger value = new BigDecimal(plain).toBigIntegerExact();
            values[row] = value.longValue();
            return value.bitLength() <= valueBits() && (integer.getIsSigned() || value.signum() >= 0);
        } else if (type instanceof ArrowType.Decimal decimal) {
            BigDecimal value = new BigDecimal(plain).setScale(decimal.getScale(), RoundingMode.UNNECESSARY);
            values[row] = value.unscaledValue().longValue();
            lane.high()[row] = value.unscaledValue().shiftRight(Long.SIZE).longValue();
            return value.precision() <= decimal.getPrecision();
        } else if (isDouble()) {
            values[row] = Lane.toBits(Double.parseDouble(plain));
            return true;
        }
        float value = Float.parseFloat(plain);
        values[row] = Float.floatToIntBits(value);
        return Float.isFinite(value) || plain.endsWith("y") || plain.equals("NaN");
    }
}
