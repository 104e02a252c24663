package dev.mullion.engine.function;

import dev.mullion.engine.function.aggregate.ArgExtreme;
import dev.mullion.engine.function.aggregate.Bitwise;
import dev.mullion.engine.function.aggregate.Count;
import dev.mullion.engine.function.aggregate.DecayedSum;
import dev.mullion.engine.function.aggregate.Extreme;
import dev.mullion.engine.function.aggregate.Product;
import dev.mullion.engine.function.holistic.Bootstrap;
import dev.mullion.engine.function.holistic.Entropy;
import dev.mullion.engine.function.holistic.ListOfValues;
import dev.mullion.engine.function.holistic.MedianDeviation;
import dev.mullion.engine.function.holistic.Mode;
import dev.mullion.engine.function.holistic.Quantiles;
import dev.mullion.engine.function.moment.Covariance;
import dev.mullion.engine.function.moment.Exponential;
import dev.mullion.engine.function.moment.ExponentialCovariance;
import dev.mullion.engine.function.moment.HigherMoments;
import dev.mullion.engine.function.moment.Variance;
import dev.mullion.engine.function.position.Delta;
import dev.mullion.engine.function.position.DistributedLag;
import dev.mullion.engine.function.position.Events;
import dev.mullion.engine.function.position.Fill;
import dev.mullion.engine.function.position.NthValue;
import dev.mullion.engine.function.position.Ranking;
import dev.mullion.engine.function.position.Shift;
import dev.mullion.engine.function.sum.Pairs;
import dev.mullion.engine.function.sum.RatioToReport;
import dev.mullion.engine.function.sum.Sum;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every window function, in the order of the manual. */
public final class Registry {
    private static final List<WindowFunction> FUNCTIONS = Stream.of(
                    Ranking.FUNCTIONS,
                    Shift.FUNCTIONS,
                    NthValue.FUNCTIONS,
                    Fill.FUNCTIONS,
                    Delta.FUNCTIONS,
                    Events.FUNCTIONS,
                    Count.FUNCTIONS,
                    Sum.FUNCTIONS,
                    RatioToReport.FUNCTIONS,
                    Extreme.FUNCTIONS,
                    Bitwise.FUNCTIONS,
                    ArgExtreme.FUNCTIONS,
                    Mode.FUNCTIONS,
                    Entropy.FUNCTIONS,
                    Product.FUNCTIONS,
                    Variance.FUNCTIONS,
                    HigherMoments.FUNCTIONS,
                    Quantiles.FUNCTIONS,
                    MedianDeviation.FUNCTIONS,
                    Covariance.FUNCTIONS,
                    Pairs.FUNCTIONS,
                    Exponential.FUNCTIONS,
                    ExponentialCovariance.FUNCTIONS,
                    ListOfValues.FUNCTIONS)
            .flatMap(List::stream)
            .toList();

    /** What the other dialects are made of. These are no promise, and so are not in the manual. */
    private static final List<WindowFunction> FOR_DIALECTS = Stream.of(
                    Sum.UNLISTED, DecayedSum.FUNCTIONS, Bootstrap.FUNCTIONS, DistributedLag.FUNCTIONS)
            .flatMap(List::stream)
            .toList();

    private static final Map<String, WindowFunction> BY_NAME = new LinkedHashMap<>();

    static {
        for (WindowFunction function : FUNCTIONS) {
            BY_NAME.put(function.name(), function);
            function.aliases().forEach(alias -> BY_NAME.put(alias, function));
        }
        FOR_DIALECTS.forEach(function -> BY_NAME.put(function.name(), function));
    }

    private Registry() {}

    public static List<WindowFunction> functions() {
        return FUNCTIONS;
    }

    /** The functions by their names and aliases. */
    public static Map<String, WindowFunction> byName() {
        return Collections.unmodifiableMap(BY_NAME);
    }
}
