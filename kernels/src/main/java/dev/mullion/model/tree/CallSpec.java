package dev.mullion.model.tree;

import dev.mullion.model.Call;
import dev.mullion.model.Expr;
import dev.mullion.model.Frame;
import dev.mullion.model.RequestException;
import dev.mullion.model.SortKey;
import dev.mullion.model.Window;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A window function by its lower-case name, which the binder looks up. {@code count(*)} has no arguments.
 *
 * @param options the arguments that are given by name, in lower case
 * @param order the call's own {@code ORDER BY}, in which it sees the rows of each frame
 * @param minCount the fewest values for which an aggregate gives a result; 0 leaves that to the function
 */
public record CallSpec(
        String function,
        List<Node> arguments,
        Map<String, Node> options,
        List<SortSpec> order,
        @Nullable Node filter,
        boolean isDistinct,
        boolean ignoresNulls,
        long minCount,
        boolean toFloat64)
        implements Call {
    public CallSpec {
        arguments = List.copyOf(arguments);
        options = Collections.unmodifiableMap(new TreeMap<>(options));
        order = List.copyOf(order);
    }

    public static CallSpec of(String function, Expr... arguments) {
        return of(function, Stream.of(arguments).map(Node::of).toList());
    }

    public static CallSpec of(String function, List<Node> arguments) {
        return new CallSpec(function, arguments, Map.of(), List.of(), null, false, false, 0, false);
    }

    /** Whether it has nothing but a name and arguments, as the call of an element-wise function has. */
    public boolean isPlain() {
        return options.isEmpty()
                && order.isEmpty()
                && filter == null
                && !isDistinct
                && !ignoresNulls
                && minCount == 0
                && !toFloat64;
    }

    @Override
    public Node over(Window window) {
        return new Node.Over(this, (WindowSpec) window, null);
    }

    @Override
    public Node over(Window window, Frame frame) {
        return new Node.Over(this, (WindowSpec) window, (FrameSpec) frame);
    }

    @Override
    public Node perGroup() {
        return new Node.Aggregated(this);
    }

    @Override
    public CallSpec filter(Expr condition) {
        Node both = Node.of(filter == null ? condition : filter.and(condition));
        return new CallSpec(function, arguments, options, order, both, isDistinct, ignoresNulls, minCount, toFloat64);
    }

    @Override
    public CallSpec distinct() {
        return new CallSpec(function, arguments, options, order, filter, true, ignoresNulls, minCount, toFloat64);
    }

    @Override
    public CallSpec ignoreNulls() {
        return new CallSpec(function, arguments, options, order, filter, isDistinct, true, minCount, toFloat64);
    }

    @Override
    public CallSpec minCount(long count) {
        if (count < 0) {
            throw new RequestException("the minimum count of " + function + " cannot be negative: " + count);
        }
        return new CallSpec(function, arguments, options, order, filter, isDistinct, ignoresNulls, count, toFloat64);
    }

    @Override
    public CallSpec asFloat64() {
        return new CallSpec(function, arguments, options, order, filter, isDistinct, ignoresNulls, minCount, true);
    }

    @Override
    public CallSpec orderBy(SortKey... keys) {
        List<SortSpec> all = Stream.concat(order.stream(), Stream.of(keys).map(SortSpec.class::cast))
                .toList();
        return new CallSpec(function, arguments, options, all, filter, isDistinct, ignoresNulls, minCount, toFloat64);
    }

    @Override
    public CallSpec option(String name, Expr value) {
        Map<String, Node> all = new TreeMap<>(options);
        if (all.put(name.toLowerCase(Locale.ROOT), Node.of(value)) != null) {
            throw new RequestException(function + " was given " + name + " twice");
        }
        return new CallSpec(function, arguments, all, order, filter, isDistinct, ignoresNulls, minCount, toFloat64);
    }
}
