package dev.mullion.dialect.pulse;

import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.WindowSpec;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The {@code params} of {@code WIN_SHARE} and {@code WIN_LIFT}.
 *
 * @param base the column by whose share a lift divides
 */
record Share(boolean cumulative, @Nullable Name base) implements Serializable {
    private static final FrameSpec SO_FAR = FrameSpec.of(FrameSpec.Unit.ROWS, Long.MIN_VALUE, 0);

    static Share read(Operator operator, Function<String, Json> params) {
        return new Share(
                params.apply("cumulative").flag(),
                operator == Operator.WIN_LIFT ? params.apply("base").name() : null);
    }

    Node translate(Name field, WindowSpec window) {
        return base == null ? of(field, window) : Nodes.apply("/", of(field, window), of(base, window));
    }

    private Node of(Name column, WindowSpec window) {
        Node value = Nodes.apply("nan_to_null", column.column());
        CallSpec sum = CallSpec.of("sum", value).asFloat64();
        Node part = cumulative ? new Node.Over(sum, window, SO_FAR) : Nodes.apply("as_float64", value);
        return Nodes.apply("/", part, new Node.Over(sum, new WindowSpec(window.partitionKeys(), List.of()), null));
    }
}
