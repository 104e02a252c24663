package dev.mullion.model.tree;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes out and compares the outputs of a typed request. The methods of records would not do: they recurse as deep as
 * a sum is long, and visit a node once for every path that leads to it.
 */
public final class Outline {
    private static final int LONGEST_TEXT = 10_000;
    private static final int DIGEST_BYTES = 16;
    private static final Set<String> INFIX =
            Set.of("+", "-", "*", "/", "%", "=", "<>", "<", "<=", ">", ">=", "and", "or");

    /** Text and nodes, in the order in which they are written. */
    private final List<Object> parts = new ArrayList<>();

    private Outline() {}

    /** The outputs much as SQL would write them, cut short if they are very long. */
    public static String text(List<Item.Named> outputs) {
        StringBuilder text = new StringBuilder();
        Deque<Object> pending = new ArrayDeque<>(partsOf(outputs));
        while (!pending.isEmpty() && text.length() < LONGEST_TEXT) {
            Object part = pending.pop();
            if (part instanceof Node node) {
                List<Object> inner = partsOf(node);
                for (int i = inner.size() - 1; i >= 0; i--) {
                    pending.push(inner.get(i));
                }
            } else {
                text.append(part);
            }
        }
        return text + (pending.isEmpty() ? "" : "...");
    }

    /** A flat value that is equal just for equal outputs: each different node once, with numbers for its operands. */
    public static List<List<Object>> fingerprint(List<Item.Named> outputs) {
        List<List<Object>> forms = new ArrayList<>();
        Map<List<Object>, Integer> numberOfForm = new HashMap<>();
        IdentityHashMap<Node, Integer> numbers = new IdentityHashMap<>();
        for (Node node : operandsFirst(outputs)) {
            List<Object> form = node instanceof Node.Literal ? List.of(node) : numbered(partsOf(node), numbers);
            numbers.put(node, numberOfForm.computeIfAbsent(form, unused -> {
                forms.add(form);
                return forms.size();
            }));
        }
        forms.add(numbered(partsOf(outputs), numbers));
        return forms;
    }

    /** A hash of the {@link #fingerprint} that is the same on any JVM. Checkpoints hold it, so it must not change. */
    public static String digest(List<Item.Named> outputs) {
        StringBuilder text = new StringBuilder();
        for (List<Object> form : fingerprint(outputs)) {
            for (Object part : form) {
                String words = part instanceof Node.Literal literal
                        ? exactly(literal.value())
                        : part instanceof Integer number ? "#" + number : "=" + part;
                text.append(words.length()).append(':').append(words);
            }
            text.append('\n');
        }
        try {
            byte[] hash =
                    MessageDigest.getInstance("SHA-256").digest(text.toString().getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A constant with its type. The shortest digits of a double depend on the version of Java. */
    private static String exactly(@Nullable Object value) {
        if (value instanceof Interval span) {
            return "interval " + span.months() + " " + span.calendarDays() + " " + span.time();
        }
        return value == null
                ? "null"
                : value.getClass().getSimpleName() + " "
                        + (value instanceof Double number ? Double.toHexString(number) : value);
    }

    private static List<Object> numbered(List<Object> parts, IdentityHashMap<Node, Integer> numbers) {
        return parts.stream()
                .map(part -> part instanceof Node node ? Objects.requireNonNull(numbers.get(node)) : part)
                .toList();
    }

    /** Every node once, after all its operands. */
    public static List<Node> operandsFirst(List<Item.Named> outputs) {
        List<Node> nodes = new ArrayList<>();
        IdentityHashMap<Node, Boolean> isListed = new IdentityHashMap<>();
        Deque<Node> pending =
                new ArrayDeque<>(outputs.stream().map(Item.Named::value).toList());
        while (!pending.isEmpty()) {
            Node node = pending.element();
            if (isListed.putIfAbsent(node, false) == null) {
                for (Object part : partsOf(node)) {
                    if (part instanceof Node operand) {
                        pending.push(operand);
                    }
                }
            } else if (Boolean.FALSE.equals(isListed.put(pending.pop(), true))) {
                nodes.add(node);
            }
        }
        return nodes;
    }

    private static List<Object> partsOf(List<Item.Named> outputs) {
        Outline outline = new Outline();
        outline.list("", outputs, ", ", output -> outline.add(output.value(), " AS " + quoted(output.name(), '"')));
        return outline.parts;
    }

    private static List<Object> partsOf(Node node) {
        Outline outline = new Outline();
        outline.node(Node.unlocated(node));
        return outline.parts;
    }

    private void node(Node node) {
        if (node instanceof Node.ColumnRef column) {
            add(quoted(column.name(), '"'));
        } else if (node instanceof Node.Literal literal) {
            add(literal(literal.value()));
        } else if (node instanceof Node.Cast cast) {
            add(cast.orNull() ? "TRY_CAST(" : "CAST(", cast.operand(), " AS " + cast.type() + ")");
        } else if (node instanceof Node.Apply apply) {
            boolean isInfix =
                    INFIX.contains(apply.function()) && apply.operands().size() > 1;
            add(isInfix ? "(" : apply.function() + "(");
            list("", apply.operands(), isInfix ? " " + apply.function() + " " : ", ", parts::add);
            add(")");
        } else if (node instanceof Node.Over over) {
            call(over.call());
            window(over.window(), over.frame());
        } else if (node instanceof Node.Aggregated aggregated) {
            call(aggregated.call());
        } else {
            add(node.toString());
        }
    }

    private static String literal(@Nullable Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return String.valueOf(value);
        }
        return (value instanceof Interval ? "INTERVAL " : "") + quoted(value.toString(), '\'');
    }

    private static String quoted(String text, char quote) {
        return quote + text.replace("" + quote, "" + quote + quote) + quote;
    }

    private void call(CallSpec call) {
        add(call.function() + (call.isDistinct() ? "(DISTINCT " : "("));
        list("", call.arguments(), ", ", parts::add);
        call.options().forEach((name, value) -> add(", " + name + " := ", value));
        list(" ORDER BY ", call.order(), ", ", this::sortKey);
        add(call.ignoresNulls() ? " IGNORE NULLS)" : ")");
        if (call.filter() != null) {
            add(" FILTER (WHERE ", call.filter(), ")");
        }
        add((call.minCount() > 0 ? " MIN COUNT " + call.minCount() : "") + (call.toFloat64() ? " AS FLOAT64" : ""));
    }

    private void window(WindowSpec window, @Nullable FrameSpec frame) {
        add(" OVER (");
        int start = parts.size();
        list("PARTITION BY ", window.partitionKeys(), ", ", parts::add);
        list(parts.size() > start ? " ORDER BY " : "ORDER BY ", window.sortKeys(), ", ", this::sortKey);
        if (frame != null) {
            add((parts.size() > start ? " " : "") + frame.unit() + " BETWEEN ");
            bound(frame.start());
            add(" AND ");
            bound(frame.end());
            add(frame.exclusion() == FrameSpec.Exclusion.NO_OTHERS ? "" : " EXCLUDE " + words(frame.exclusion()));
        }
        add(")");
    }

    private void sortKey(SortSpec sort) {
        add(sort.key(), (sort.descending() ? " DESC" : "") + (sort.nullsAreFirst() ? " NULLS FIRST" : ""));
    }

    private void bound(Bound bound) {
        if (bound.offset() != null) {
            add(bound.offset(), " ");
        }
        add(words(bound.kind()));
    }

    private static String words(Enum<?> constant) {
        return constant.name().replace('_', ' ');
    }

    private <T> void list(String opening, List<T> elements, String separator, Consumer<T> writer) {
        for (int i = 0; i < elements.size(); i++) {
            add(i == 0 ? opening : separator);
            writer.accept(elements.get(i));
        }
    }

    private void add(Object... more) {
        parts.addAll(List.of(more));
    }
}
