package dev.mullion.engine.function;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.cast.Casts;
import org.apache.arrow.vector.types.TimeUnit;

/** Dates, timestamps and times of day, as the argument of a statistic that falls between its values. */
public final class TimePoints {
    private static final long NANOS_PER_MICROSECOND = 1_000;

    private TimePoints() {}

    /** Whether the first argument is one, and is not to be read as a number. */
    public static boolean areGiven(CallSite call) {
        Kind kind = call.argument(0).kind();
        return kind.isTemporal() && kind != Kind.DURATION && !call.wantsFloat64();
    }

    /** The points in microseconds, unless they are finer. */
    public static BoundExpr finely(BoundExpr points) {
        return points.type().nanosPerTick() < NANOS_PER_MICROSECOND ? points : inMicroseconds(points);
    }

    /** A date becomes a timestamp. */
    public static BoundExpr inMicroseconds(BoundExpr points) {
        return Casts.to(
                points,
                points.kind() == Kind.DATE
                        ? ValueType.timestamp(TimeUnit.MICROSECOND, null)
                        : points.type().withUnit(TimeUnit.MICROSECOND));
    }
}
