package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Node;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The parts of a time that are kept. The others are those of the start of 2012, a leap year that begins on a Sunday.
 *
 * @param parts from the longest to the shortest
 * @param step how many of the shortest part go together
 */
record TimeUnit(List<String> parts, int step, boolean isUtc) implements Serializable {
    static final List<String> PARTS = List.of(
            "year",
            "quarter",
            "month",
            "week",
            "day",
            "dayofyear",
            "date",
            "hours",
            "minutes",
            "seconds",
            "milliseconds");
    static final double DEFAULT_YEAR = 2012;

    private static final Pattern PART = Pattern.compile("dayofyear|" + String.join("|", PARTS));

    /** Reads Vega-Lite's form: the parts as one word, alone or under {@code unit}. */
    static TimeUnit readLite(Json timeUnit) {
        boolean isObject = timeUnit.node().isObject();
        if (isObject) {
            timeUnit.allowOnly(List.of("unit", "step", "utc"));
        }
        Json unit = isObject ? timeUnit.get("unit") : timeUnit;
        String word = unit.name().text().replaceFirst("^utc", "");
        List<String> parts =
                PART.matcher(word).results().map(part -> part.group()).toList();
        if (!String.join("", parts).equals(word)) {
            throw unit.refusal("the time unit " + unit.name() + " is not supported");
        }
        return of(
                parts,
                isObject ? timeUnit.get("step") : unit.absent(),
                unit.text().startsWith("utc")
                        || (isObject && timeUnit.get("utc").flag()),
                unit);
    }

    static TimeUnit of(List<String> parts, Json step, boolean isUtc, Json place) {
        long calendars = Stream.of(List.of("quarter", "month", "date"), List.of("week", "day"), List.of("dayofyear"))
                .filter(calendar -> !Collections.disjoint(calendar, parts))
                .count();
        if (parts.isEmpty() || calendars > 1) {
            throw place.refusal(
                    parts.isEmpty()
                            ? "the time units must be named; they are not chosen from the data"
                            : "the time units " + String.join(", ", parts) + " do not go together");
        }
        return new TimeUnit(
                PARTS.stream().filter(parts::contains).toList(), step.isAbsent() ? 1 : step.integerFrom(1), isUtc);
    }

    /** The start of a time's unit, or of one so many later, as milliseconds on the clock that the unit follows. */
    Node start(Operand time, int later) {
        Node millis = isUtc ? time.millis() : time.localMillis();
        BiFunction<String, Double, Node> part =
                (name, absent) -> parts.contains(name) ? part(name, millis, later) : literal(absent);
        Node year = part.apply("year", DEFAULT_YEAR);
        Node month = parts.contains("month")
                ? part.apply("month", 0.0)
                : apply("*", part.apply("quarter", 0.0), literal(3.0));
        Node date = part.apply(parts.contains("dayofyear") ? "dayofyear" : "date", 1.0);
        if (parts.contains("week") || parts.contains("day")) {
            // Week 1 starts on the year's first Sunday.
            Node newYear = Operand.ecma(
                    "utc", year, Operand.ZERO, literal(1.0), Operand.ZERO, Operand.ZERO, Operand.ZERO, Operand.ZERO);
            Node sinceMonday = apply("%", apply("+", DateFunctions.part("day", newYear), literal(6.0)), literal(7.0));
            Node weekday = parts.contains("day") ? DateFunctions.part("day", millis) : Operand.ZERO;
            Node sunday = apply("-", apply("*", part.apply("week", 1.0), literal(7.0)), sinceMonday);
            date = stepped("day", apply("+", sunday, weekday), later);
        }
        return Operand.ecma(
                "utc",
                year,
                month,
                date,
                part.apply("hours", 0.0),
                part.apply("minutes", 0.0),
                part.apply("seconds", 0.0),
                part.apply("milliseconds", 0.0));
    }

    private Node part(String name, Node millis, int later) {
        Node value = DateFunctions.part(name, millis);
        return stepped(name, name.equals("quarter") ? apply("-", value, literal(1.0)) : value, later);
    }

    /** Rounds the shortest part down to its step. Weekdays go in steps as days of the year. */
    private Node stepped(String name, Node value, int later) {
        if (!name.equals(parts.get(parts.size() - 1)) || (step == 1 && later == 0)) {
            return value;
        }
        double first = List.of("week", "day", "date", "dayofyear").contains(name) ? 1 : 0;
        Node size = literal((double) step);
        Node steps = apply("floor", apply("/", apply("-", value, literal(first)), size));
        return apply("+", apply("*", steps, size), literal(first + (double) later * step));
    }
}
