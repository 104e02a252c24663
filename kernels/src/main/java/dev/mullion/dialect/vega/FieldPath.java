package dev.mullion.dialect.vega;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A field: a column, and then the struct fields and list positions that lead into it. */
record FieldPath(Name written, List<String> steps) implements Serializable {
    private static final Pattern STEP = Pattern.compile(
            "\\G(?:\\[(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|'((?:[^'\\\\]++|\\\\.)*+)'|(?![\"'])((?:[^]\\[\\\\]++|\\\\.)*+))]|((?:[^].\\[\\\\]++|\\\\.)++)|\\.)",
            Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
    private static final Pattern POSITION = Pattern.compile("\\d{1,9}");

    /** Reads a string, or Vega's other form, an object with the key {@code field}. */
    static FieldPath read(Json field) {
        Name written = (field.has("field") ? field.get("field") : field).name();
        List<String> steps = new ArrayList<>();
        int end = 0;
        for (Matcher step = STEP.matcher(written.text()); step.find(); end = step.end()) {
            IntStream.rangeClosed(1, step.groupCount())
                    .mapToObj(step::group)
                    .filter(Objects::nonNull)
                    .forEach(text -> steps.add(ESCAPE.matcher(text).replaceAll("$1")));
        }
        if (end < written.text().length() || steps.isEmpty()) {
            throw field.refusal("the field path " + written
                    + " has an unbalanced bracket or quote, or no name; a backslash makes a character literal");
        }
        Limits.checkNesting(steps.size());
        return new FieldPath(written, steps);
    }

    /** What a default output name calls this field. */
    String label() {
        return steps.size() == 1 ? steps.get(0) : written.text();
    }

    Value resolve(Step.Scope input) {
        Node node = written.locate(new Node.ColumnRef(steps.get(0), true));
        for (String step : steps.subList(1, steps.size())) {
            node = written.locate(member(node, step, input));
        }
        return new Value(node, Family.of(input.typeOf(node)));
    }

    Expression expression() {
        Expression field = new Expression.Column(steps.get(0));
        for (String step : steps.subList(1, steps.size())) {
            field = new Expression.Member(field, step);
        }
        return field;
    }

    static Node member(Node owner, String key, Step.Scope input) {
        return Family.of(input.typeOf(owner)) == Family.LIST && isPosition(key)
                ? Nodes.apply("list_extract", owner, Nodes.literal(Long.parseLong(key) + 1))
                : Nodes.apply("struct_extract", owner, Nodes.literal(key));
    }

    static boolean isPosition(String key) {
        return POSITION.matcher(key).matches();
    }
}
