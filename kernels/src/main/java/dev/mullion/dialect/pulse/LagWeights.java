package dev.mullion.dialect.pulse;

import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Node;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The weights that the {@code params} of a {@code WIN_DISTRIBUTED_LAG} describe. */
final class LagWeights {
    private static final int LONGEST_LAG = 10_000;
    private static final List<String> SHAPES = List.of("geometric", "delayed", "weibull_cdf", "weibull_pdf");

    private LagWeights() {}

    /** The weight of the row itself, then that of the row before, and so on. */
    static List<Node> read(Function<String, Json> params) {
        String kernel = params.apply("kernel").choice("kernel", SHAPES);
        Json maxLag = params.apply("max_lag");
        int lags = maxLag.integerFrom(1);
        if (lags > LONGEST_LAG) {
            throw maxLag.unexpected("a max_lag of at most " + LONGEST_LAG);
        }
        List<String> unread = switch (kernel) {
            case "geometric" -> List.of("peak", "shape", "scale");
            case "delayed" -> List.of("shape", "scale");
            default -> List.of("decay", "peak");
        };
        for (String name : unread) {
            if (!params.apply(name).isAbsent()) {
                throw params.apply(name).refusal("the " + kernel + " kernel has no " + name);
            }
        }
        double[] weights = IntStream.rangeClosed(0, lags)
                .mapToDouble(curve(kernel, lags, params))
                .toArray();
        double total = DoubleStream.of(weights).sum();
        if (!(total > 0 && Double.isFinite(total))) {
            throw params.apply("kernel")
                    .refusal("these params give the lags 0 to " + lags + " no finite weight above 0");
        }
        Json normalize = params.apply("normalize");
        double divisor = normalize.isAbsent() || normalize.flag() ? total : 1;
        return DoubleStream.of(weights)
                .mapToObj(weight -> Nodes.literal(weight / divisor))
                .toList();
    }

    private static IntToDoubleFunction curve(String kernel, int lags, Function<String, Json> params) {
        if (kernel.equals("geometric")) {
            double decay = decay(params.apply("decay"));
            return lag -> StrictMath.pow(decay, lag);
        }
        if (kernel.equals("delayed")) {
            double decay = decay(params.apply("decay"));
            double peak =
                    number(params.apply("peak"), value -> value >= 0 && value <= lags, "a peak from 0 to max_lag");
            return lag -> StrictMath.pow(decay, (lag - peak) * (lag - peak));
        }
        double shape = number(params.apply("shape"), value -> value > 0, "a shape above 0");
        double scale = number(params.apply("scale"), value -> value > 0, "a scale above 0");
        if (kernel.equals("weibull_cdf")) {
            return lag -> StrictMath.exp(-StrictMath.pow(lag / scale, shape));
        }
        // One exponential, since the density's factors can be infinity and 0.
        return lag -> {
            double x = (lag + 1) / scale;
            return shape / scale * StrictMath.exp((shape - 1) * StrictMath.log(x) - StrictMath.pow(x, shape));
        };
    }

    static double decay(Json decay) {
        return number(decay, value -> value >= 0 && value < 1, "a decay of at least 0 and below 1");
    }

    private static double number(Json given, DoublePredicate isValid, String wanted) {
        if (!given.node().isNumber() || !Double.isFinite(given.number()) || !isValid.test(given.number())) {
            throw given.unexpected(wanted);
        }
        return given.number();
    }
}
