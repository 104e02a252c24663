package dev.mullion.oracle;

import dev.mullion.model.Expr;
import dev.mullion.model.Functions;
import dev.mullion.testing.Values;
import java.time.Duration;
import java.time.Period;

/**
 * A frame's offset, or a function's, that a column holds.
 *
 * @param sign -1 if the offset precedes the row
 * @param unit of the interval that the column counts, or empty
 */
record PerRow(String column, int sign, String unit) {
    /** The signed constant that a value of the column stands for in a {@link FrameCase}. */
    Object offset(Object value) {
        if (value instanceof Duration time) {
            return time.multipliedBy(sign);
        } else if (value instanceof Double number) {
            return sign * number;
        }
        return switch (unit) {
            case "MONTH" -> Period.ofMonths(sign * ((Number) value).intValue());
            case "CALENDAR DAY" -> Period.ofDays(sign * ((Number) value).intValue());
            case "DAY" -> Duration.ofDays(sign * ((Number) value).longValue());
            default -> sign < 0 ? Values.exact(value).negate() : Values.exact(value);
        };
    }

    Expr typed() {
        Expr count = Functions.col(column);
        return switch (unit) {
            case "MONTH" -> count.times(Functions.lit(Period.ofMonths(1)));
            case "CALENDAR DAY" -> count.times(Functions.calendarInterval(Period.ofDays(1)));
            case "DAY" -> count.times(Functions.lit(Duration.ofDays(1)));
            default -> count;
        };
    }

    /** Its SQL. */
    @Override
    public String toString() {
        return unit.isEmpty() ? column : "INTERVAL (" + column + ") " + unit;
    }
}
