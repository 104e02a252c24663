package dev.mullion.dialect.ggaction;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.tree.Node;
import java.util.List;

/** The sort key of a call that has duration frames: a date or timestamp as it is, and anything else as milliseconds. */
final class TimeKey {
    static final List<String> UNITS = List.of("auto", "year", "timestamp");

    /** The range of a JavaScript date, to each side of 1970. */
    private static final double MOST_MILLISECONDS = 8.64e15;

    private TimeKey() {}

    static Node of(Name field, Family family, String unit, List<Span> durations) {
        boolean isMoment = family == Family.MOMENT;
        if (!isMoment && !family.isNumber() && (family != Family.TEXT || unit.equals("timestamp"))) {
            throw field.refusal(
                    "a duration frame with temporalUnit \"" + unit + "\" cannot read times from " + field
                            + ", which is " + family,
                    Errors.TYPE);
        }
        Node written = field.column();
        Node time = isMoment || unit.equals("timestamp")
                ? written
                : Nodes.apply(unit.equals("year") ? "read_year" : "read_time", written);
        Node milliseconds = Nodes.apply("to_number", time);
        String rule =
                "a duration frame needs a time in " + field + (isMoment ? "" : " (temporalUnit \"" + unit + "\")");
        Node checked = Errors.require(time, isWithin(milliseconds, 0, 0), written, rule, Errors.TYPE);
        double before = durations.stream()
                .mapToDouble(span -> span.preceding().doubleValue())
                .max()
                .orElse(0);
        double after = durations.stream()
                .mapToDouble(span -> span.following().doubleValue())
                .max()
                .orElse(0);
        String edgeRule =
                "a duration frame needs a time in " + field + " that keeps its edges within 8.64e15 ms of 1970";
        return Errors.require(checked, isWithin(milliseconds, before, after), written, edgeRule, Errors.RANGE);
    }

    private static Node isWithin(Node milliseconds, double before, double after) {
        return Nodes.apply(
                "is_within",
                milliseconds,
                Nodes.literal(before - MOST_MILLISECONDS),
                Nodes.literal(MOST_MILLISECONDS - after));
    }
}
