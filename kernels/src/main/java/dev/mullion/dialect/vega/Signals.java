package dev.mullion.dialect.vega;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.dialect.json.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The signals of a Vega specification, or the params of a Vega-Lite one, at their initial values. */
final class Signals {
    private final Map<String, Json> definitions = new LinkedHashMap<>();
    private final Map<String, Expression> values = new HashMap<>();
    private final Set<String> started = new HashSet<>();

    Signals(List<Json> declared) {
        declared.forEach(signal -> definitions.put(signal.get("name").text(), signal));
    }

    Expression parse(Json expression) {
        return ExpressionParser.parse(expression, this, 0);
    }

    Expression named(String name, Json user, int depth) {
        Expression known = values.get(name);
        if (known != null) {
            return known;
        }
        Json signal = definitions.get(name);
        if (signal == null) {
            throw user.refusal("unknown signal or param \"" + name + "\"; a column is written datum." + name);
        }
        if (signal.has("select")) {
            throw user.refusal("the selection \"" + name + "\" is not supported");
        }
        if (!started.add(name)) {
            throw signal.refusal("the signal \"" + name + "\" depends on itself");
        }
        Expression value = Stream.of("update", "init", "expr")
                .filter(signal::has)
                .findFirst()
                .map(key -> ExpressionParser.parse(signal.get(key), this, depth))
                .orElseGet(() -> Expression.of(signal.get("value").node()));
        values.put(name, value);
        return value;
    }

    /** A parameter of a transform, with its value in place of each {@code {"signal": ...}} in it. */
    Json resolve(Json parameter) {
        JsonNode node = parameter.node();
        if (node.size() == 1 && node.has("signal")) {
            node = constant(parse(parameter.get("signal")), parameter, true);
        } else if (node.isArray()) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            parameter.elements().forEach(element -> array.add(resolve(element).node()));
            node = array;
        } else if (node.isObject()) {
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            parameter
                    .keys()
                    .forEach(key -> object.set(key, resolve(parameter.get(key)).node()));
            node = object;
        }
        return new Json(node, parameter.path(), parameter.code());
    }

    private static JsonNode constant(Expression value, Json parameter, boolean mayNest) {
        JsonNodeFactory json = JsonNodeFactory.instance;
        if (value instanceof Expression.Constant constant) {
            Object scalar = constant.value();
            return scalar instanceof Double number
                    ? json.numberNode(number)
                    : scalar instanceof Boolean flag
                            ? json.booleanNode(flag)
                            : scalar instanceof String text ? json.textNode(text) : json.nullNode();
        } else if (mayNest && value instanceof Expression.Members members) {
            return members.object();
        } else if (mayNest && value instanceof Expression.Array array) {
            return json.arrayNode()
                    .addAll(array.elements().stream()
                            .map(element -> constant(element, parameter, false))
                            .toList());
        }
        throw parameter.refusal("a signal here must be a constant, or + - * / on numbers, or an array of those");
    }
}
