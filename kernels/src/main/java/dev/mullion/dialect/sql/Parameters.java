package dev.mullion.dialect.sql;

import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Spelling;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The values of a request's {@code $name}s. Each becomes a constant in the tree, and is never read as SQL. */
public final class Parameters {
    private static final Set<Class<?>> LITERALS = Set.of(
            Boolean.class,
            Long.class,
            Double.class,
            BigDecimal.class,
            String.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            Instant.class);

    private final Map<String, Node> values;
    private final Set<String> used = ConcurrentHashMap.newKeySet();

    Parameters(Map<String, Node> values) {
        this.values = values;
    }

    /** Java's values as constants, in the order of their names. */
    public static SortedMap<String, Node> constantsOf(Map<String, ?> values) {
        SortedMap<String, Node> constants = new TreeMap<>();
        values.forEach((name, value) -> constants.put(
                name,
                value instanceof Collection<?> elements
                        ? new Node.Apply(
                                "list_value",
                                elements.stream()
                                        .map(each -> constant(name, each))
                                        .toList())
                        : constant(name, value)));
        return Collections.unmodifiableSortedMap(constants);
    }

    private static Node constant(String name, @Nullable Object value) {
        if (value == null || LITERALS.contains(value.getClass())) {
            return new Node.Literal((Serializable) value);
        } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return new Node.Literal(((Number) value).longValue());
        } else if (value instanceof Float number) {
            return new Node.Literal(number.doubleValue());
        } else if (value instanceof BigInteger number) {
            return new Node.Literal(
                    number.bitLength() < Long.SIZE ? (Serializable) number.longValue() : new BigDecimal(number));
        } else if (value instanceof OffsetDateTime time) {
            return new Node.Literal(time.toInstant());
        } else if (value instanceof ZonedDateTime time) {
            return new Node.Literal(time.toInstant());
        } else if (value instanceof Duration time) {
            return new Node.Literal(Interval.of(time));
        } else if (value instanceof Period period) {
            return new Node.Literal(Interval.of(period));
        }
        throw new RequestException(
                "the parameter $" + name + " is a " + value.getClass().getName()
                        + "; give a boolean, number, string, java.time value or null, or a collection of those");
    }

    Node valueOf(Token parameter) {
        Node value = values.get(parameter.text());
        if (value == null) {
            throw parameter.refusal("the parameter $" + parameter.text() + " has no value"
                    + Spelling.hint(parameter.text(), values.keySet()));
        }
        used.add(parameter.text());
        return value;
    }

    List<String> warnings() {
        return values.keySet().stream()
                .filter(name -> !used.contains(name))
                .map(name -> "nothing reads the parameter \"" + name + "\"; write $" + name
                        + " in the request, or remove it")
                .toList();
    }
}
