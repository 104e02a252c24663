package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.time.WallClock;
import org.jspecify.annotations.Nullable;

/** The fast paths of casts among dates, times, timestamps and durations. Coarser ticks are rounded down. */
final class TemporalCasts {
    private TemporalCasts() {}

    static @Nullable ScalarKernel fastPath(ValueType from, ValueType to) {
        long tick = from.nanosPerTick();
        boolean sameClock =
                from.kind() == to.kind() ? from.hasZone() == to.hasZone() : from.kind() == Kind.DATE && !to.hasZone();
        if (sameClock && (tick >= to.nanosPerTick() || from.kind() == Kind.DURATION || from.hasZone())) {
            Rescaling rescaling = new Rescaling(tick, to.nanosPerTick());
            return (in, rows, out) -> rescaling.apply(in[0].values(), rows, out);
        }
        if (from.kind() == Kind.TIME) {
            return null;
        }
        WallClock source = new WallClock(from);
        if (to.kind() == Kind.TIME) {
            Rescaling rescaling = new Rescaling(tick, to.nanosPerTick());
            return (in, rows, out) -> {
                long[] values = out.values();
                source.toLocal(in[0].values(), rows, values, out);
                for (int i = 0; i < rows; i++) {
                    values[i] = source.day().floorMod(values[i]);
                }
                rescaling.apply(values, rows, out);
            };
        }
        if (to.nanosPerTick() == ValueType.NANOS_PER_DAY) {
            return (in, rows, out) -> source.toDays(in[0].values(), rows, out.values(), out);
        }
        WallClock target = new WallClock(to);
        if (from.kind() == Kind.DATE || to.kind() == Kind.DATE) {
            return (in, rows, out) -> {
                source.toDays(in[0].values(), rows, out.values(), out);
                target.fromDays(rows, out);
            };
        }
        Rescaling rescaling = new Rescaling(tick, to.nanosPerTick());
        return (in, rows, out) -> {
            source.toLocal(in[0].values(), rows, out.values(), out);
            rescaling.apply(out.values(), rows, out);
            target.fromLocal(out.values(), rows, out);
        };
    }

    private record Rescaling(long factor, Divisor divisor) {
        Rescaling(long fromNanos, long toNanos) {
            this(Math.max(1, fromNanos / toNanos), new Divisor(Math.max(1, toNanos / fromNanos)));
        }

        void apply(long[] ticks, int rows, Lane out) {
            long[] results = out.values();
            if (factor == 1) {
                for (int i = 0; i < rows; i++) {
                    results[i] = divisor.floorDiv(ticks[i]);
                }
            } else {
                NumberCasts.scaleInto(ValueType.INT64, factor, ticks, rows, out);
            }
        }
    }
}
