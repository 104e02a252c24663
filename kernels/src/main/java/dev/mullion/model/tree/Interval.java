package dev.mullion.model.tree;

import java.io.Serializable;
import java.time.Duration;
import java.time.Period;

/** A length of time: calendar months, and then a fixed duration in which a day is 24 hours. */
public record Interval(long months, Duration time) implements Serializable {
    public static Interval of(Duration time) {
        return new Interval(0, time);
    }

    public static Interval of(Period period) {
        return new Interval(period.toTotalMonths(), Duration.ofDays(period.getDays()));
    }

    public Interval negated() {
        return new Interval(-months, time.negated());
    }

    public boolean hasNegativePart() {
        return months < 0 || time.isNegative();
    }
}
