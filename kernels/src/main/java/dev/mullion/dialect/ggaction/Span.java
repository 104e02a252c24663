package dev.mullion.dialect.ggaction;

import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Interval;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** How far a moving frame reaches to each side of its row: in rows, or in milliseconds if it is a duration. */
record Span(BigDecimal preceding, BigDecimal following, boolean isDuration) implements Serializable {
    private static final List<String> UNITS = List.of("millisecond", "second", "minute", "hour", "day");
    private static final long[] MILLISECONDS = {1, 1_000, 60_000, 3_600_000, 86_400_000};

    /** More than lies between any two times, and little enough for an interval. */
    private static final BigDecimal LONGEST = new BigDecimal("1e17");

    static Span read(Json frame) {
        Errors.allowOnly(frame, "preceding", "following", "duration");
        if (!frame.has("duration")) {
            return read(frame, false, bound -> BigDecimal.valueOf(bound.integerFrom(0)));
        }
        if (frame.keys().size() > 1) {
            throw frame.coded(Errors.PLAIN).refusal("a frame has either row bounds or a duration, not both");
        }
        Json duration = frame.get("duration");
        Errors.allowOnly(duration, "preceding", "following", "unit");
        long unit = MILLISECONDS[
                UNITS.indexOf(duration.get("unit").coded(Errors.PLAIN).choice("unit", UNITS))];
        return read(duration, true, bound -> milliseconds(bound, unit));
    }

    private static Span read(Json bounds, boolean isDuration, Function<Json, BigDecimal> size) {
        Json following = bounds.get("following").coded(Errors.RANGE);
        return new Span(
                size.apply(bounds.get("preceding").coded(Errors.RANGE)),
                following.isAbsent() ? BigDecimal.ZERO : size.apply(following),
                isDuration);
    }

    private static BigDecimal milliseconds(Json bound, long unit) {
        double amount = bound.number();
        if (!(amount >= 0 && Double.isFinite(amount * unit))) {
            throw bound.unexpected("a duration of at least 0 that is finite in milliseconds");
        }
        return BigDecimal.valueOf(amount)
                .multiply(BigDecimal.valueOf(unit))
                .min(LONGEST)
                .setScale(6, RoundingMode.DOWN);
    }

    /** @param onMoments whether the sort key is a date or a timestamp, and not a number of milliseconds */
    FrameSpec frame(boolean onMoments) {
        if (!isDuration) {
            return FrameSpec.of(FrameSpec.Unit.ROWS, -preceding.longValue(), following.longValue());
        }
        return new FrameSpec(
                FrameSpec.Unit.RANGE,
                bound(Bound.Kind.PRECEDING, preceding, onMoments),
                bound(Bound.Kind.FOLLOWING, following, onMoments));
    }

    private static Bound bound(Bound.Kind side, BigDecimal milliseconds, boolean onMoments) {
        if (milliseconds.signum() == 0) {
            return Bound.CURRENT_ROW;
        }
        Duration time = Duration.ofMillis(milliseconds.longValue())
                .plusNanos(
                        milliseconds.remainder(BigDecimal.ONE).movePointRight(6).longValue());
        return new Bound(side, Nodes.literal(onMoments ? Interval.of(time) : milliseconds));
    }
}
