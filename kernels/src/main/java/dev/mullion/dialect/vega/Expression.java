package dev.mullion.dialect.vega;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An expression of Vega, with its signals replaced by what they stand for. One may be an operand of several. */
sealed interface Expression extends Serializable {
    /** Null, or a {@code Boolean}, {@code Double} or {@code String}. */
    record Constant(@Nullable Serializable value) implements Expression {}

    record Column(String name) implements Expression {}

    /** A field of a struct, or an element of a list. */
    record Member(Expression owner, String key) implements Expression {}

    record Array(List<Expression> elements) implements Expression {}

    /** An object that is the value of a signal. */
    record Members(JsonNode object) implements Expression {}

    record Regex(String pattern, String flags) implements Expression {}

    /** A function of the {@link Library}, or an operator that stands before its operand. */
    record Call(String function, List<Expression> arguments) implements Expression {}

    /** Operators between operands, applied from the left. It is flat, so that a long sum is not a deep one. */
    record Chain(List<Expression> operands, List<String> operators) implements Expression {}

    /** The start of the time unit in which a value lies, as milliseconds on the value's own clock. */
    record Floor(TimeUnit unit, Expression time) implements Expression {}

    static Expression call(String function, Expression... arguments) {
        return new Call(function, List.of(arguments));
    }

    static Expression binary(Expression left, String operator, Expression right) {
        return new Chain(List.of(left, right), List.of(operator));
    }

    static Expression of(JsonNode value) {
        if (value.isArray()) {
            return new Array(IntStream.range(0, value.size())
                    .mapToObj(i -> of(value.get(i)))
                    .toList());
        } else if (value.isObject()) {
            return new Members(value);
        } else if (value.isNumber()) {
            return new Constant(value.doubleValue());
        }
        return value.isBoolean() ? new Constant(value.booleanValue()) : new Constant(value.textValue());
    }
}
