package dev.mullion.dialect.vega;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mullion.dialect.json.Json;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the predicates of Vega-Lite's filters as expressions. */
record Predicates(Signals signals) {
    private static final List<String> TESTS =
            List.of("equal", "lt", "gt", "lte", "gte", "oneOf", "in", "valid", "range");
    private static final Map<String, String> OPERATORS =
            Map.of("equal", "===", "lt", "<", "gt", ">", "lte", "<=", "gte", ">=");
    private static final List<String> DATE_KEYS =
            List.of("year", "quarter", "month", "date", "day", "hours", "minutes", "seconds", "milliseconds", "utc");
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final List<String> DAYS = List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat");

    Expression read(Json predicate) {
        if (predicate.node().isTextual()) {
            return signals.parse(predicate);
        } else if (predicate.has("not")) {
            return Expression.call("!", read(predicate.get("not")));
        } else if (predicate.has("and") || predicate.has("or")) {
            boolean isAnd = predicate.has("and");
            return join(
                    isAnd,
                    predicate.get(isAnd ? "and" : "or").elements().stream()
                            .map(each -> Expression.call("!", Expression.call("!", read(each))))
                            .toList());
        } else if (predicate.has("param")) {
            return signals.named(predicate.get("param").name().text(), predicate, 0);
        } else if (predicate.has("selection")) {
            throw predicate.refusal("a \"selection\" is not supported");
        } else if (!predicate.has("field")) {
            throw predicate.unexpected("an expression, or a predicate with \"field\", \"and\", \"or\" or \"not\",");
        }
        return ofField(predicate);
    }

    private static Expression join(boolean isAnd, List<Expression> conditions) {
        return conditions.isEmpty()
                ? new Expression.Constant(isAnd)
                : new Expression.Chain(conditions, Collections.nCopies(conditions.size() - 1, isAnd ? "&&" : "||"));
    }

    private Expression ofField(Json predicate) {
        String test = TESTS.stream()
                .filter(predicate::has)
                .findFirst()
                .orElseThrow(() -> predicate.refusal(
                        "a predicate on a field needs one of equal, lt, lte, gt, gte, range, oneOf and valid"));
        Json given = predicate.get(test);
        TimeUnit unit = predicate.has("timeUnit") ? TimeUnit.readLite(predicate.get("timeUnit")) : null;
        Expression stored = FieldPath.read(predicate.get("field")).expression();
        Json sample = given.node().isArray() ? given.at(0) : given;
        Expression field = unit == null ? readLike(sample, stored) : new Expression.Floor(unit, stored);
        return switch (test) {
            case "valid" -> {
                Expression isValid = Expression.binary(
                        Expression.call("isValid", field),
                        "&&",
                        Expression.call("isFinite", Expression.call("+", field)));
                yield given.flag() ? isValid : Expression.call("!", isValid);
            }
            case "oneOf", "in" ->
                join(
                        false,
                        given.elements().stream()
                                .map(each -> Expression.binary(field, "===", value(each, unit)))
                                .toList());
            case "range" -> range(field, given, unit);
            default -> Expression.binary(field, Objects.requireNonNull(OPERATORS.get(test)), value(given, unit));
        };
    }

    /** Vega-Lite parses a field as the type of the first value that it is tested against, unless that is 0 or empty. */
    private static Expression readLike(Json sample, Expression field) {
        JsonNode value = sample.node();
        if (isDate(sample)) {
            return Expression.call(sample.get("utc").flag() ? "toDate" : Library.LOCAL_DATE, field);
        } else if (value.isNumber() && value.doubleValue() != 0) {
            return Expression.call("toNumber", field);
        }
        return value.isTextual() && !value.textValue().isEmpty()
                ? Expression.call(Library.TEXT_UNLESS_DATE, field)
                : field;
    }

    private Expression range(Expression field, Json range, @Nullable TimeUnit unit) {
        if (range.node().isObject()) {
            return Expression.call("inrange", field, value(range, null));
        }
        if (range.elements().size() != 2) {
            throw range.unexpected("an array with two ends");
        }
        if (!range.at(0).isAbsent() && !range.at(1).isAbsent()) {
            return Expression.call(
                    "inrange",
                    field,
                    new Expression.Array(List.of(value(range.at(0), unit), value(range.at(1), unit))));
        }
        return join(
                true,
                IntStream.range(0, 2)
                        .filter(end -> !range.at(end).isAbsent())
                        .mapToObj(end -> Expression.binary(field, end == 0 ? ">=" : "<=", value(range.at(end), unit)))
                        .toList());
    }

    private static boolean isDate(Json value) {
        return DATE_KEYS.stream().anyMatch(value::has);
    }

    private Expression value(Json value, @Nullable TimeUnit unit) {
        if (value.has("expr") || value.has("signal")) {
            Expression computed = signals.parse(value.get(value.has("expr") ? "expr" : "signal"));
            return unit == null ? computed : Expression.call("time", computed);
        } else if (isDate(value)) {
            value.allowOnly(DATE_KEYS);
            return date(value::get);
        } else if (value.node().isContainerNode()) {
            throw value.unexpected("a number, a string, a boolean, a date or an \"expr\"");
        } else if (unit == null || value.isAbsent()) {
            return Expression.of(value.node());
        }
        boolean isPart = value.node().isNumber()
                ? value.number() < 10_000
                : value.node().asText().matches("\\p{Alpha}+");
        return isPart && unit.parts().size() == 1
                ? date(key -> key.equals(unit.parts().get(0)) ? value : value.absent(), unit, value)
                : Expression.call("time", Expression.of(value.node()));
    }

    private static Expression date(Function<String, Json> parts, TimeUnit unit, Json value) {
        if (!DATE_KEYS.contains(unit.parts().get(0))) {
            throw value.refusal("a number is not supported with the time unit \""
                    + unit.parts().get(0) + "\"; give a date");
        }
        return date(parts);
    }

    /** Here months and quarters count from 1, and a weekday counts only if it stands alone. */
    private static Expression date(Function<String, Json> parts) {
        BiFunction<String, Double, Double> number =
                (key, absent) -> parts.apply(key).isAbsent() ? absent : number(parts.apply(key), key);
        boolean isWeekday = DATE_KEYS.stream()
                .allMatch(key -> key.equals("day") || parts.apply(key).isAbsent());
        return new Expression.Call(
                "utc",
                Stream.of(
                                number.apply("year", TimeUnit.DEFAULT_YEAR),
                                number.apply("month", 3 * number.apply("quarter", 1.0) - 2) - 1,
                                isWeekday ? number.apply("day", 0.0) % 7 + 1 : number.apply("date", 1.0),
                                number.apply("hours", 0.0),
                                number.apply("minutes", 0.0),
                                number.apply("seconds", 0.0),
                                number.apply("milliseconds", 0.0))
                        .<Expression>map(Expression.Constant::new)
                        .toList());
    }

    private static double number(Json part, String key) {
        if (!part.node().isTextual()) {
            return part.number();
        }
        String word = part.text().toLowerCase(Locale.ROOT);
        if (word.matches("\\d+")) {
            return Double.parseDouble(word);
        }
        int index = (key.equals("month") ? MONTHS : key.equals("day") ? DAYS : List.<String>of())
                .indexOf(word.substring(0, Math.min(3, word.length())));
        if (index < 0) {
            throw part.unexpected("a " + key);
        }
        return key.equals("month") ? index + 1 : index;
    }
}
