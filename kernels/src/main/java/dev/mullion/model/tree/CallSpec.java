package dev.mullion.model.tree;

import dev.mullion.model.Call;
import dev.mullion.model.Expr;
import dev.mullion.model.Frame;
import dev.mullion.model.RequestException;
import dev.mullion.model.Window;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A window function by its lower-case name, which the binder looks up. {@code count(*)} has no arguments.
 *
 * @param minCount the fewest values for which an aggregate gives a result; 0 leaves that to the function
 */
public record CallSpec(
        String function,
        List<Node> arguments,
        @Nullable Node filter,
        boolean isDistinct,
        boolean ignoresNulls,
        long minCount,
        boolean toFloat64)
        implements Call {
    public CallSpec {
        arguments = List.copyOf(arguments);
    }

    public static CallSpec of(String function, Expr... arguments) {
        return new CallSpec(function, Stream.of(arguments).map(Node::of).toList(), null, false, false, 0, false);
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
    public CallSpec filter(Expr condition) {
        Node both = Node.of(filter == null ? condition : filter.and(condition));
        return new CallSpec(function, arguments, both, isDistinct, ignoresNulls, minCount, toFloat64);
    }

    @Override
    public CallSpec distinct() {
        return new CallSpec(function, arguments, filter, true, ignoresNulls, minCount, toFloat64);
    }

    @Override
    public CallSpec ignoreNulls() {
        return new CallSpec(function, arguments, filter, isDistinct, true, minCount, toFloat64);
    }

    @Override
    public CallSpec minCount(long count) {
        if (count < 0) {
            throw new RequestException("the minimum count of " + function + " cannot be negative: " + count);
        }
        return new CallSpec(function, arguments, filter, isDistinct, ignoresNulls, count, toFloat64);
    }

    @Override
    public CallSpec asFloat64() {
        return new CallSpec(function, arguments, filter, isDistinct, ignoresNulls, minCount, true);
    }
}
