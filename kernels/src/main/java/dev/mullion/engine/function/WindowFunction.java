package dev.mullion.engine.function;

import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.model.FunctionInfo;
import dev.mullion.model.RequestException;
import java.util.List;
import java.util.function.Function;

/**
 * An entry of the {@link Registry}.
 *
 * @param parameters separated by commas; one with a default, written {@code name = default}, may be left out, and {@code ...} stands for any more
 * @param binder checks a call and says how to compute it
 */
public record WindowFunction(
        String name,
        List<String> aliases,
        String parameters,
        String result,
        String summary,
        Function<CallSite, BoundExpr> binder)
        implements FunctionInfo {
    public static WindowFunction of(
            String name, String parameters, String result, String summary, Function<CallSite, BoundExpr> binder) {
        return new WindowFunction(name, List.of(), parameters, result, summary, binder);
    }

    public WindowFunction alias(String... names) {
        return new WindowFunction(name, List.of(names), parameters, result, summary, binder);
    }

    public BoundExpr bind(CallSite call) {
        List<String> each = parameters.isEmpty() ? List.of() : List.of(parameters.split(",", -1));
        long required = each.stream()
                .filter(parameter -> !parameter.contains("=") && !parameter.endsWith("..."))
                .count();
        int given = call.argumentCount();
        if (given < required || (given > each.size() && !parameters.endsWith("..."))) {
            throw new RequestException(name + " was given " + given + (given == 1 ? " argument" : " arguments")
                    + "; write " + name + "(" + parameters + ")");
        }
        return call.complete(binder.apply(call));
    }
}
