package dev.mullion.dialect.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mullion.dialect.common.Name;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value of a request, perhaps one that was left out. Its accessors refuse a value of another type.
 *
 * @param path where it lies, such as {@code $.windows[0].field}
 * @param code that of the refusals of this value and of those inside it
 */
public record Json(JsonNode node, String path, @Nullable String code) {
    private static final int LONGEST_SHOWN = 40;

    private static final ObjectMapper READER = new ObjectMapper(JsonFactory.builder()
                    .enable(
                            JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
                            JsonReadFeature.ALLOW_SINGLE_QUOTES,
                            JsonReadFeature.ALLOW_TRAILING_COMMA,
                            JsonReadFeature.ALLOW_JAVA_COMMENTS,
                            JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                            JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Limits.NESTING)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    public static Json parse(String text) {
        Limits.checkRequestSize(text);
        try {
            return new Json(READER.readTree(text), "$", null);
        } catch (JsonProcessingException e) {
            if (e instanceof StreamConstraintsException
                    && e.getOriginalMessage().contains("nesting")) {
                Limits.checkNesting(Limits.NESTING + 1);
            }
            JsonLocation at = e.getLocation();
            String cause = e.getOriginalMessage()
                    .replaceFirst("(?s) \\((?:start marker|for \\w+ starting|of type|bound as).*", "");
            throw new RequestException(
                    "the request is not JSON: " + cause,
                    at == null ? null : "line " + at.getLineNr() + ", column " + at.getColumnNr(),
                    null);
        }
    }

    public Json coded(String newCode) {
        return new Json(node, path, newCode);
    }

    /** No value, at this place. */
    public Json absent() {
        return new Json(MissingNode.getInstance(), path, code);
    }

    /** Whether the value is null or was left out. */
    public boolean isAbsent() {
        return node.isMissingNode() || node.isNull();
    }

    /** Whether this is an object with the key, even if its value is null. */
    public boolean has(String key) {
        return node.has(key);
    }

    public Json get(String key) {
        return new Json(object().node.path(key), path + "." + key, code);
    }

    /** An element of an array, which is absent if the array is absent or shorter. */
    public Json at(int index) {
        return new Json(arrayOrAbsent().path(index), path + "[" + index + "]", code);
    }

    /** The elements of an array; none if it is absent. */
    public List<Json> elements() {
        return IntStream.range(0, arrayOrAbsent().size()).mapToObj(this::at).toList();
    }

    /** As {@link #elements}, but a value that is no array stands for an array of itself. */
    public List<Json> oneOrMany() {
        return node.isArray() || isAbsent() ? elements() : List.of(this);
    }

    private JsonNode arrayOrAbsent() {
        return expect(node.isArray() || isAbsent(), "an array");
    }

    public Json object() {
        expect(node.isObject(), "an object");
        return this;
    }

    public List<String> keys() {
        return object().node.properties().stream().map(Map.Entry::getKey).toList();
    }

    /** Refuses an object that has any other key. */
    public void allowOnly(List<String> known) {
        for (String key : keys()) {
            if (!known.contains(key)) {
                throw get(key).refusal("unknown key \"" + key + "\"" + Spelling.hint(key, known));
            }
        }
    }

    /** A string, which is empty if the value is absent. */
    public String text() {
        return isAbsent() ? "" : expect(node.isTextual(), "a string").textValue();
    }

    /** A string that is not empty, with its place. */
    public Name name() {
        return new Name(
                expect(node.isTextual() && !node.textValue().isEmpty(), "a name")
                        .textValue(),
                path);
    }

    /** One of these strings. */
    public String choice(String what, Collection<String> known) {
        if (!node.isTextual()) {
            throw unexpected(
                    known.size() == 1 ? "\"" + known.iterator().next() + "\"" : "a string that names the " + what);
        }
        if (!known.contains(node.textValue())) {
            throw refusal("unknown " + what + " " + shown() + Spelling.hint(node.textValue(), known));
        }
        return node.textValue();
    }

    /** A boolean, which is false if the value is absent. */
    public boolean flag() {
        return !isAbsent() && expect(node.isBoolean(), "true or false").booleanValue();
    }

    public double number() {
        return expect(node.isNumber(), "a number").doubleValue();
    }

    /** A whole number. One past the range of an int, which no partition can exceed, counts as the nearest in it. */
    public int integer() {
        double value = expect(isWhole(), "a whole number").doubleValue();
        return (int) Math.max(-Integer.MAX_VALUE, value);
    }

    public int integerFrom(int least) {
        expect(isWhole() && node.doubleValue() >= least, "a whole number of at least " + least);
        return integer();
    }

    private boolean isWhole() {
        return node.isNumber()
                && Double.isFinite(node.doubleValue())
                && node.doubleValue() == Math.rint(node.doubleValue());
    }

    /** A value that is neither an array nor an object, as a constant. */
    public Node literal() {
        expect(!node.isContainerNode(), "a number, a string, a boolean or null");
        if (node.isNumber()) {
            return node.isIntegralNumber() && node.canConvertToLong()
                    ? new Node.Literal(node.longValue())
                    : new Node.Literal(node.doubleValue());
        }
        return node.isBoolean() ? new Node.Literal(node.booleanValue()) : new Node.Literal(node.textValue());
    }

    private JsonNode expect(boolean holds, String wanted) {
        if (!holds) {
            throw unexpected(wanted);
        }
        return node;
    }

    public RequestException unexpected(String wanted) {
        return refusal("expected " + wanted + " but found " + shown());
    }

    public RequestException refusal(String reason) {
        return new RequestException(reason, path, code);
    }

    private String shown() {
        String text = node.isMissingNode() ? "nothing" : node.isNumber() ? node.asText() : node.toString();
        return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    }
}
