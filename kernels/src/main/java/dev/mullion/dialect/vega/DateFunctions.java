package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.common.Family;
import dev.mullion.model.tree.Node;
import java.util.stream.IntStream;

/** The functions of dates in Vega's expressions. Local time is that of a timestamp's own zone, and otherwise UTC. */
final class DateFunctions {
    private DateFunctions() {}

    static void define(Library.Definer library) {
        for (String name : TimeUnit.PARTS) {
            library.define(
                    name, 1, 1, in -> Operand.ofNumber(part(name, in.get(0).localMillis())));
            library.define(
                    "utc" + name,
                    1,
                    1,
                    in -> Operand.ofNumber(part(name, in.get(0).millis())));
        }
        library.define(
                "time",
                1,
                1,
                in -> Operand.ofNumber(Operand.ecma("timeClip", in.get(0).millis())));
        library.define("utc", 1, 7, in -> Operand.ofNumber(fromParts(in)));
        library.define(
                "datetime",
                1,
                7,
                in -> Operand.ofTime(in.size() == 1 ? in.get(0).millis() : fromParts(in)));
        library.define("toDate", 1, 1, in -> toDate(in.get(0)));
        library.define("timeParse utcParse", 2, 2, in -> parse(in.get(0), in.constantText(1)));
        library.define("timeFormat", 2, 2, in -> format(in, in.get(0).localMillis()));
        library.define("utcFormat", 2, 2, in -> format(in, in.get(0).millis()));
    }

    /** Months and weekdays count from 0, and a week starts on each Sunday. */
    static Node part(String name, Node millis) {
        Node time = Operand.ofTime(millis).node();
        Node part = switch (name) {
            case "month" -> apply("-", apply("month", time), literal(1L));
            case "week" ->
                apply("//", apply("-", apply("+", apply("doy", time), literal(6L)), apply("dow", time)), literal(7L));
            case "date" -> apply("day", time);
            case "day" -> apply("dow", time);
            case "hours" -> apply("hour", time);
            case "minutes" -> apply("minute", time);
            case "seconds" -> apply("second", time);
            case "milliseconds" -> apply("%", apply("millisecond", time), literal(1000L));
            default -> apply(name, time);
        };
        return apply("coalesce", apply("to_number", part), Operand.NAN);
    }

    private static Node fromParts(Arguments in) {
        return Operand.ecma(
                "utc",
                IntStream.range(0, 7)
                        .mapToObj(k -> in.number(k, k == 2 ? 1 : 0))
                        .toArray(Node[]::new));
    }

    static Operand toDate(Operand value) {
        return value.family() == Family.MOMENT
                ? value
                : Library.converted(value, Operand.ofTime(value.millis()).node(), Family.MOMENT);
    }

    /** Text that does not fit the format gives null. A date has been parsed already. */
    private static Operand parse(Operand value, String format) {
        return value.family() == Family.MOMENT
                ? value
                : new Operand(
                        Operand.ofTime(Operand.ecma("timeParse", value.text(), literal(format)))
                                .node(),
                        Family.MOMENT,
                        true);
    }

    private static Operand format(Arguments in, Node millis) {
        Node text = apply("strftime", Operand.ofTime(millis).node(), literal(in.constantText(1)));
        return new Operand(apply("case", in.get(0).isNull(), literal("null"), text), Family.TEXT, true);
    }
}
