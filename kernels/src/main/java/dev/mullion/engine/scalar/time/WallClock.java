package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.number.Int128;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Turns the ticks of a date or timestamp into local ticks, which count what its zone's clocks show from 1970, and back.
 * It serves fast paths, and so {@linkplain Rowwise#defer defers} what is unusual: years outside 2 to 9998 (1901 to 2198
 * in a region), ticks near the end of a long, and local times that the clocks skip or repeat.
 */
public final class WallClock {
    private static final long SECONDS_PER_DAY = 86_400;

    /** Keeps the start and the end of a covered value's year in range too. */
    private static final int MARGIN_DAYS = 400;

    private final Divisor day;
    private final Divisor second;
    private final long least;
    private final long greatest;
    private final long fixedOffset;
    private final @Nullable ZoneOffsets region;

    public WallClock(ValueType type) {
        ZoneId zone = type.zone();
        day = new Divisor(ValueType.NANOS_PER_DAY / type.nanosPerTick());
        second = new Divisor(Math.max(1, ValueType.NANOS_PER_SECOND / type.nanosPerTick()));
        fixedOffset = zone instanceof ZoneOffset offset ? offset.getTotalSeconds() * second.value() : 0;
        region = zone instanceof ZoneOffset ? null : ZoneOffsets.of(zone);
        long first = region == null ? LocalDate.of(1, 1, 1).toEpochDay() : ZoneOffsets.FIRST / SECONDS_PER_DAY;
        long end = region == null ? LocalDate.of(10_000, 1, 1).toEpochDay() : ZoneOffsets.END / SECONDS_PER_DAY;
        long mostDays = Long.MAX_VALUE / day.value();
        least = (Math.max(first, -mostDays) + MARGIN_DAYS) * day.value();
        greatest = (Math.min(end, mostDays) - MARGIN_DAYS) * day.value();
    }

    /** The ticks in a day. */
    public Divisor day() {
        return day;
    }

    /** The ticks in a second; 1 for date32. */
    public Divisor second() {
        return second;
    }

    /** Writes local ticks, which for a deferred row are those of 1970. */
    public void toLocal(long[] ticks, int rows, long[] local, Lane out) {
        for (int i = 0; i < rows; i++) {
            local[i] = covered(ticks[i], i, out) + fixedOffset;
        }
        for (int i = 0; region != null && i < rows; i++) {
            local[i] += region.at(second.floorDiv(local[i])) * second.value();
        }
    }

    /** Writes the local days from 1970. */
    public void toDays(long[] ticks, int rows, long[] days, Lane out) {
        if (region == null && day.value() > 1) {
            for (int i = 0; i < rows; i++) {
                days[i] = day.floorDiv(covered(ticks[i], i, out) + fixedOffset);
            }
            return;
        }
        toLocal(ticks, rows, days, out);
        for (int i = 0; day.value() > 1 && i < rows; i++) {
            days[i] = day.floorDiv(days[i]);
        }
    }

    /** Writes the ticks at which the clocks last showed a multiple of a step of at most a day. */
    void floor(Divisor step, long[] ticks, int rows, long[] starts, Lane out) {
        if (region == null) {
            for (int i = 0; i < rows; i++) {
                starts[i] = ticks[i] - step.floorMod(covered(ticks[i], i, out) + fixedOffset);
            }
            return;
        }
        toLocal(ticks, rows, starts, out);
        for (int i = 0; i < rows; i++) {
            starts[i] -= step.floorMod(starts[i]);
        }
        fromLocal(starts, rows, out);
    }

    /** Replaces the local ticks by the type's own. */
    public void fromLocal(long[] values, int rows, Lane out) {
        for (int i = 0; i < rows; i++) {
            long local = covered(values[i], i, out);
            if (region == null) {
                values[i] = local - fixedOffset;
            } else {
                long seconds = second.floorDiv(local);
                int offset = region.at(seconds - region.at(seconds));
                values[i] = local - offset * second.value();
                if (!region.isOnlyOffset(seconds, offset)) {
                    Rowwise.defer(out, i);
                }
            }
        }
    }

    /** Replaces the local days in a result by the ticks at which they start. */
    public void fromDays(int rows, Lane out) {
        long[] values = out.values();
        for (int i = 0; i < rows; i++) {
            values[i] = localTicks(values[i], 0);
        }
        fromLocal(values, rows, out);
    }

    /** A time on a day; one that {@link #fromLocal} defers if a long cannot hold the day's start. */
    public long localTicks(long days, long timeOfDay) {
        long start = days * day.value();
        return Int128.fitsLong(Math.multiplyHigh(days, day.value()), start) ? start + timeOfDay : Long.MAX_VALUE;
    }

    private long covered(long ticks, int row, Lane out) {
        if (ticks >= least && ticks <= greatest) {
            return ticks;
        }
        Rowwise.defer(out, row);
        return 0;
    }
}
