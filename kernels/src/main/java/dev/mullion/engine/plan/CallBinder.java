package dev.mullion.engine.plan;

import dev.mullion.engine.function.BoundFrame;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.WindowSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds the parts of a window call, and hands them to its function. */
final class CallBinder {
    private final ExprBinder binder;
    private final Map<String, WindowFunction> functions;
    private final Consumer<BoundExpr> noteKey;
    private final Decoding decoding;
    private final Traps traps;

    CallBinder(
            ExprBinder binder,
            Map<String, WindowFunction> functions,
            Consumer<BoundExpr> noteKey,
            Decoding decoding,
            Traps traps) {
        this.binder = binder;
        this.functions = functions;
        this.noteKey = noteKey;
        this.decoding = decoding;
        this.traps = traps;
    }

    WindowFunction function(String name) {
        WindowFunction function = functions.get(name);
        if (function == null) {
            throw Scalars.has(name)
                    ? new RequestException(name + " is not a window function; leave out its OVER")
                    : ExprBinder.unknownFunction(name, functions.keySet());
        }
        return function;
    }

    /** @param keys binds the window, once the call's own errors have had their turn */
    BoundExpr bind(CallSpec spec, Supplier<WindowKeys> keys, @Nullable FrameSpec frameSpec, @Nullable String place) {
        WindowFunction function = function(spec.function());
        List<BoundExpr> arguments = ExprBinder.bindAll(spec.arguments(), binder::bind);
        if (spec.isDistinct()) {
            arguments.forEach(noteKey);
        }
        Map<String, BoundExpr> options = new TreeMap<>();
        spec.options().forEach((name, value) -> options.put(name, binder.bind(value)));
        BoundExpr filter = spec.filter() == null ? null : binder.condition(spec.filter(), "FILTER");
        WindowKeys window = keys.get();
        BoundFrame frame = FrameBinder.bind(frameSpec, window, binder, decoding);
        List<WindowKeys.Sort> order = spec.order().isEmpty()
                ? List.of()
                : binder.window(new WindowSpec(List.of(), spec.order())).order();
        if (!order.isEmpty() && frameSpec == null && window.order().isEmpty()) {
            // Every frame is the whole partition, so the window can do the sorting.
            window = new WindowKeys(window.partition(), order);
            order = List.of();
        }
        CallSite site = new CallSite(spec, arguments, options, decoding::values, filter, order, window, frame);
        List<BoundExpr> values = arguments.stream().map(decoding::values).toList();
        BoundExpr result = ExprBinder.naming(spec.arguments(), values, () -> function.bind(site));
        traps.noteCall(function.name(), values, result);
        if (frameSpec != null) {
            traps.checkFrame(function.name(), frameSpec, site.readsFrame(), window, binder::bind, place);
        }
        return result;
    }
}
