package dev.mullion.io.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.mullion.model.U4;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BigIntVector;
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

/** Loads a type without children. A string may spell a value of any type, as a CSV cell does; text takes any value. */
record ScalarLoader(Column column, FieldVector vector) implements ValueLoader {
    private static final Set<String> MISSING = Set.of("", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "\\N");
    private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "+Infinity", "-Infinity");

    /** Java alone would also take "1d" and "0x1p3" for floats. */
    private static final Pattern DECIMAL = Pattern.compile("[-+.\\deE]+");

    /** Arithmetic on a BigDecimal takes time that grows with its digits and its exponent. */
    private static final int MAX_DIGITS = 1000;

    private static final DateTimeFormatter TIME_24 = time("H", "");
    private static final DateTimeFormatter TIME_12 = time("h", "[ ]a");

    /** Whether a string stands for null in a column that is declared to be something other than text. */
    static boolean isMissing(String text) {
        return MISSING.contains(text);
    }

    @Override
    public void load(RowCursor cursor, int slot) throws IOException {
        JsonToken token = cursor.token();
        if (vector instanceof VarCharVector strings) {
            strings.setSafe(slot, cursor.text().getBytes(UTF_8));
        } else if (vector instanceof BigIntVector longs && cursor.isShortInteger()) {
            longs.setSafe(slot, cursor.longValue());
        } else if (vector instanceof Float8Vector doubles
                && token.isNumeric()
                && Double.isFinite(cursor.doubleValue())) {
            doubles.setSafe(slot, cursor.doubleValue());
        } else if (vector instanceof BitVector bits && token.isBoolean()) {
            bits.setSafe(slot, token == JsonToken.VALUE_TRUE ? 1 : 0);
        } else if (!token.isScalarValue() || !store(cursor.text().strip(), slot)) {
            throw cursor.misfit(column.field());
        }
    }

    /** Returns false if the type cannot hold the value. Only floats may round it. */
    private boolean store(String text, int slot) {
        try {
            return isMissing(text)
                    || switch (column.field().getType().getTypeID()) {
                        case Bool -> storeBoolean(text, slot);
                        case Int -> storeInteger(decimal(text).toBigIntegerExact(), slot);
                        case Decimal -> storeDecimal(decimal(text), slot);
                        case FloatingPoint -> storeFloat(text, slot);
                        case Date, Timestamp -> storeMoment(text, slot);
                        case Time -> storeTime(text, slot);
                        default -> false;
                    };
        } catch (ArithmeticException | NumberFormatException | DateTimeException doesNotFit) {
            return false;
        }
    }

    private boolean storeBoolean(String text, int slot) {
        boolean value = text.equalsIgnoreCase("true") || text.equals("1");
        ((BitVector) vector).setSafe(slot, value ? 1 : 0);
        return value || text.equalsIgnoreCase("false") || text.equals("0");
    }

    private boolean storeInteger(BigInteger value, int slot) {
        ArrowType.Int type = (ArrowType.Int) column.field().getType();
        ((BaseIntVector) vector).setWithPossibleTruncate(slot, value.longValue());
        return type.getIsSigned()
                ? value.bitLength() < type.getBitWidth()
                : value.signum() >= 0 && value.bitLength() <= (U4.isU4(column.field()) ? 4 : type.getBitWidth());
    }

    private boolean storeDecimal(BigDecimal value, int slot) {
        DecimalVector decimals = (DecimalVector) vector;
        BigDecimal scaled = value.setScale(decimals.getScale(), RoundingMode.UNNECESSARY);
        boolean fits = scaled.precision() <= decimals.getPrecision();
        if (fits) {
            decimals.setSafe(slot, scaled);
        }
        return fits;
    }

    private boolean storeFloat(String text, int slot) {
        String number = text.replace("INF", "Infinity");
        boolean nonFinite = NON_FINITE.contains(number);
        if (!nonFinite && !DECIMAL.matcher(number).matches()) {
            return false;
        }
        if (vector instanceof Float4Vector floats) {
            floats.setSafe(slot, Float.parseFloat(number));
            return nonFinite || Float.isFinite(floats.get(slot));
        }
        double value = Double.parseDouble(number);
        ((Float8Vector) vector).setSafe(slot, value);
        return nonFinite || Double.isFinite(value);
    }

    private boolean storeMoment(String text, int slot) {
        Moment moment = column.dates().parse(text);
        if (moment == null) {
            return false;
        } else if (vector instanceof DateDayVector days) {
            days.setSafe(slot, Math.toIntExact(moment.seconds() / Moment.SECONDS_PER_DAY));
            return moment.seconds() % Moment.SECONDS_PER_DAY == 0 && moment.nanos() == 0;
        }
        int nanosPerTick = ((ArrowType.Timestamp) column.field().getType()).getUnit() == TimeUnit.NANOSECOND ? 1 : 1000;
        long ticks = Math.multiplyExact(moment.seconds(), 1_000_000_000 / nanosPerTick);
        ((TimeStampVector) vector).setSafe(slot, Math.addExact(ticks, moment.nanos() / nanosPerTick));
        return true;
    }

    private boolean storeTime(String text, int slot) {
        LocalTime time = LocalTime.parse(text, text.endsWith("M") || text.endsWith("m") ? TIME_12 : TIME_24);
        ((TimeNanoVector) vector).setSafe(slot, time.toNanoOfDay());
        return true;
    }

    private static BigDecimal decimal(String text) {
        BigDecimal value = text.length() > MAX_DIGITS ? null : new BigDecimal(text);
        if (value == null || Math.abs((long) value.scale()) > MAX_DIGITS) {
            throw new ArithmeticException("too many digits");
        }
        return value;
    }

    private static DateTimeFormatter time(String hour, String suffix) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(hour + ":mm[:ss")
                .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                .optionalEnd()
                .appendPattern(suffix)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
