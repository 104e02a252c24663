package dev.mullion.spark.extension;

import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Spark's frames as Mullion's SQL. */
final class Frames {
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

    /** In days. Dates and offsets within it add up without overflow, in months too. */
    private static final double DATE_LIMIT = 1e8;

    private final Inputs inputs;
    private final List<SortOrder> order;
    private final String zone;

    Frames(Inputs inputs, List<SortOrder> order, String zone) {
        this.inputs = inputs;
        this.order = order;
        this.zone = zone;
    }

    String sql(SpecifiedWindowFrame frame) {
        String unit = frame.frameType().sql();
        return unit + " BETWEEN " + bound(frame.lower(), unit) + " AND " + bound(frame.upper(), unit);
    }

    private String bound(Expression bound, String unit) {
        if (bound instanceof UnboundedPreceding$
                || bound instanceof UnboundedFollowing$
                || bound instanceof CurrentRow$) {
            return bound.sql();
        }
        Object offset = bound.foldable() ? bound.eval(InternalRow.empty()) : null;
        if (offset == null) {
            throw new Unsupported(bound, "is not a constant offset");
        }
        if (!unit.equals("RANGE")) {
            return words("%s", number(offset, bound));
        }
        Expression key = order.get(0).child();
        if (key.dataType() instanceof DateType) {
            return onDates(key, bound, offset);
        }
        BigDecimal distance =
                key.dataType() instanceof NumericType ? number(offset, bound) : micros(key, bound, offset);
        guardKey(key, distance);
        return words(Inputs.isFloat(key.dataType()) ? "%se0" : "%s", distance);
    }

    private String onDates(Expression key, Expression bound, Object offset) {
        boolean isMonths = bound.dataType() instanceof YearMonthIntervalType;
        long count = number(offset, bound).longValue();
        count /= bound.dataType() instanceof DayTimeIntervalType ? MICROS_PER_DAY : 1;
        inputs.guard(key, Guard.Rule.EACH, DATE_LIMIT - Math.abs((double) count) * (isMonths ? 31 : 1), key);
        return words(isMonths ? "INTERVAL %s MONTH" : "INTERVAL %s DAY", BigDecimal.valueOf(count));
    }

    /** Months, and days across a clock change, can move a bound backwards, where Spark's frames do not follow it. */
    private BigDecimal micros(Expression key, Expression bound, Object offset) {
        boolean isInterval =
                key.dataType() instanceof DayTimeIntervalType || key.dataType() instanceof YearMonthIntervalType;
        if (isInterval) {
            return number(offset, bound);
        }
        if (!(bound.dataType() instanceof DayTimeIntervalType)) {
            throw new Unsupported(bound, "follows the calendar");
        }
        BigDecimal micros = number(offset, bound);
        if (micros.abs().compareTo(BigDecimal.valueOf(MICROS_PER_DAY)) >= 0
                && key.dataType() instanceof TimestampType
                && !DateTimeUtils.getZoneId(zone).getRules().isFixedOffset()) {
            throw new Unsupported(bound, "follows the clock changes of " + zone);
        }
        return micros;
    }

    /** Spark adds an offset in the key's own type, where it wraps or fails. */
    private void guardKey(Expression key, BigDecimal distance) {
        DataType type = Inputs.storedType(key.dataType());
        if (type instanceof DecimalType decimal) {
            double digits = distance.movePointRight(decimal.scale()).abs().doubleValue();
            inputs.guard(key, Guard.Rule.EACH, lessRounding(Math.pow(10, decimal.precision()), digits), key);
        } else if (!Inputs.isFloat(type)) {
            double range = Math.scalb(1.0, Byte.SIZE * type.defaultSize() - 1);
            inputs.guard(
                    key, Guard.Rule.EACH, lessRounding(range, distance.abs().doubleValue()), key);
        }
    }

    /** A difference, made smaller by more than doubles misround it. */
    private static double lessRounding(double range, double distance) {
        return range - distance - 4 * Math.ulp(range);
    }

    private static BigDecimal number(Object value, Expression bound) {
        if (value instanceof Decimal decimal) {
            return decimal.toJavaBigDecimal();
        }
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return value instanceof Double || value instanceof Float
                    ? BigDecimal.valueOf(number.doubleValue())
                    : BigDecimal.valueOf(number.longValue());
        }
        throw new Unsupported(bound, "is not a finite offset");
    }

    /** Spark's offsets are negative towards the start of the order. */
    private static String words(String format, BigDecimal offset) {
        return offset.signum() == 0
                ? "CURRENT ROW"
                : format.replace("%s", offset.abs().toPlainString())
                        + (offset.signum() < 0 ? " PRECEDING" : " FOLLOWING");
    }
}
