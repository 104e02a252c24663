package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The functions of Vega's expressions, by name. Those of text and of dates have files of their own. */
final class Library {
    static final int ANY = Integer.MAX_VALUE;

    // For predicates. No expression can spell these names.
    static final String TEXT_UNLESS_DATE = "#text";
    static final String LOCAL_DATE = "#local";

    private static final Map<String, Definition> BY_NAME = new LinkedHashMap<>();

    private record Definition(int fewest, int most, Function<Arguments, Operand> translator) {}

    /** Takes the definition of the functions whose names it is given, with spaces between them. */
    @FunctionalInterface
    interface Definer {
        void define(String names, int fewest, int most, Function<Arguments, Operand> translator);
    }

    static {
        define("-", 1, 1, in -> Operand.ofNumber(apply("negate", in.number(0))));
        define("+", 1, 1, in -> Operand.ofNumber(in.number(0)));
        define("~", 1, 1, in -> Operand.ofNumber(Operand.ecma("^", in.number(0), literal(-1.0))));
        define("!", 1, 1, in -> Operand.ofTruth(apply("not", in.get(0).truth())));
        define("?:", 3, ANY, Library::conditional);
        define("if", 3, 3, Library::conditional);

        define(
                "abs acos asin atan ceil cos exp floor sin sqrt tan",
                1,
                1,
                in -> Operand.ofNumber(apply(in.function(), in.number(0))));
        define("log", 1, 1, in -> Operand.ofNumber(apply("ln", in.number(0))));
        define("atan2", 2, 2, in -> Operand.ofNumber(apply("atan2", in.number(0), in.number(1))));
        define("pow", 2, 2, in -> Operand.ofNumber(Operand.ecma("pow", in.number(0), in.number(1))));
        define("round", 1, 1, in -> Operand.ofNumber(Operand.ecma("round", in.number(0))));
        define("min max", 1, ANY, in -> Operand.ofNumber(reduce(in.function(), numbers(in))));
        define("hypot", 1, ANY, in -> Operand.ofNumber(apply("abs", reduce("hypot", numbers(in)))));
        define(
                "clamp",
                3,
                3,
                in -> Operand.ofNumber(
                        Operand.ecma("max", in.number(1), Operand.ecma("min", in.number(2), in.number(0)))));
        define("inrange", 2, 4, Library::inRange);

        define(
                "isValid",
                1,
                1,
                in -> Operand.ofTruth(apply("not", apply("or", in.get(0).isNull(), isNan(in.get(0))))));
        define("isNaN", 1, 1, in -> Operand.ofTruth(isNan(in.get(0))));
        define(
                "isFinite",
                1,
                1,
                in -> isNumeric(in.get(0))
                        ? Operand.ofTruth(apply("and", is(in, true).node(), apply("isfinite", in.number(0))))
                        : is(in, false));
        define(
                "isDefined",
                1,
                1,
                in -> Operand.ofTruth(apply("or", literal(true), in.get(0).isNull())));
        define("isNumber", 1, 1, in -> is(in, in.get(0).family().isNumber()));
        define("isString", 1, 1, in -> is(in, in.get(0).family() == Family.TEXT));
        define("isBoolean", 1, 1, in -> is(in, in.get(0).family() == Family.BOOLEAN));
        define("isDate", 1, 1, in -> is(in, in.get(0).family() == Family.MOMENT));

        define("toNumber", 1, 1, in -> converted(in.get(0), in.number(0), Family.FLOAT));
        define("toString", 1, 1, in -> converted(in.get(0), in.text(0), Family.TEXT));
        define("toBoolean", 1, 1, in -> converted(in.get(0), toBoolean(in.get(0)), Family.BOOLEAN));
        define(
                TEXT_UNLESS_DATE,
                1,
                1,
                in -> in.get(0).family() == Family.MOMENT ? in.get(0) : converted(in.get(0), in.text(0), Family.TEXT));
        define(LOCAL_DATE, 1, 1, in -> converted(in.get(0), in.get(0).localMillis(), Family.FLOAT));
        TextFunctions.define(Library::define);
        DateFunctions.define(Library::define);
    }

    private Library() {}

    private static void define(String names, int fewest, int most, Function<Arguments, Operand> translator) {
        Stream.of(names.split(" ", -1)).forEach(name -> BY_NAME.put(name, new Definition(fewest, most, translator)));
    }

    /** Refuses an unknown function, and a wrong number of arguments. */
    static void check(String name, int count, Json source) {
        Definition known = BY_NAME.get(name);
        if (known == null) {
            throw source.refusal(
                    "the function \"" + name + "\" is not supported" + Spelling.hint(name, BY_NAME.keySet()));
        }
        if (count < known.fewest || count > known.most) {
            String wanted = known.most == ANY
                    ? "at least " + known.fewest
                    : known.most > known.fewest ? known.fewest + " to " + known.most : "" + known.most;
            throw source.refusal(
                    name + " takes " + wanted + (wanted.endsWith("1") ? " argument" : " arguments") + ", not " + count);
        }
    }

    static Operand translate(Arguments call) {
        return Objects.requireNonNull(BY_NAME.get(call.function())).translator.apply(call);
    }

    /** Conditions and results in turn, and then the last result. */
    private static Operand conditional(Arguments in) {
        List<Node> conditions = new ArrayList<>();
        List<Operand> results = new ArrayList<>();
        for (int k = 0; k + 1 < in.size(); k += 2) {
            conditions.add(in.get(k).truth());
            results.add(in.get(k + 1));
        }
        results.add(in.get(in.size() - 1));
        return Operators.choose(conditions, results);
    }

    private static List<Node> numbers(Arguments in) {
        return in.all().stream().map(Operand::number).toList();
    }

    private static Node reduce(String function, List<Node> numbers) {
        int half = numbers.size() / 2;
        return half == 0
                ? numbers.get(0)
                : Operand.ecma(
                        function,
                        reduce(function, numbers.subList(0, half)),
                        reduce(function, numbers.subList(half, numbers.size())));
    }

    /** The ends may come in either order. Two more arguments say whether each is included. */
    private static Operand inRange(Arguments in) {
        List<Operand> range = in.array(1);
        if (range.isEmpty()) {
            throw in.refusal(1, "an array with two ends");
        }
        Operand first = range.get(0);
        Operand last = range.get(range.size() - 1);
        return Operand.ofTruth(
                apply("case", Operators.less(last, "<", first), between(in, last, first), between(in, first, last)));
    }

    private static Node between(Arguments in, Operand low, Operand high) {
        return apply("and", ordered(in, 2, low, in.get(0)), ordered(in, 3, in.get(0), high));
    }

    private static Node ordered(Arguments in, int inclusion, Operand a, Operand b) {
        Node orEqual = Operators.less(a, "<=", b);
        return inclusion < in.size()
                ? apply("case", in.get(inclusion).truth(), orEqual, Operators.less(a, "<", b))
                : orEqual;
    }

    private static boolean isNumeric(Operand value) {
        return value.family().isNumber() || value.family() == Family.MOMENT || value.family() == Family.CLOCK;
    }

    private static Node isNan(Operand value) {
        return value.family() == Family.FLOAT ? apply("isnan", value.number()) : literal(false);
    }

    private static Operand is(Arguments in, boolean hasType) {
        return Operand.ofTruth(hasType ? apply("not", in.get(0).isNull()) : literal(false));
    }

    private static Node toBoolean(Operand value) {
        return value.family() == Family.TEXT
                ? apply("not", apply("in", value.node(), literal("false"), literal("0")))
                : value.truth();
    }

    /** Vega's conversions give null for null and for empty text. */
    static Operand converted(Operand value, Node result, Family family) {
        Node isMissing = value.family() == Family.TEXT ? apply("=", value.text(), literal("")) : literal(false);
        return new Operand(apply("case", apply("or", value.isNull(), isMissing), Nodes.NULL, result), family, true);
    }
}
