package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.TimePoints;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Lists;
import dev.mullion.engine.scalar.Scalars;
import java.math.BigDecimal;
import java.util.List;

/** Binds {@code median} and the quantiles, at one fraction or at a list of them. */
public final class Quantiles {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "median",
                    "x",
                    "float64, a timestamp or time, or that of x",
                    "The middle value, or the mean of the middle two; of text, bytes or booleans, the lesser.",
                    Quantiles::median),
            WindowFunction.of(
                    "quantile_cont",
                    "x, fraction",
                    "float64, or a timestamp or time",
                    "The quantile, interpolated between its two neighbours. A list of fractions gives a list.",
                    Quantiles::continuous),
            WindowFunction.of(
                            "quantile_disc",
                            "x, fraction",
                            "that of x",
                            "The least value with at least that fraction of all at or below it. A list gives a list.",
                            Quantiles::discrete)
                    .alias("quantile"));

    private static final BigDecimal HALF = new BigDecimal("0.5");

    private Quantiles() {}

    private static BoundExpr median(CallSite call) {
        BoundExpr value = call.argument(0);
        if (value.kind().isBytes() || value.kind() == Kind.BOOLEAN) {
            return picked(call, call.comparable(0), HALF);
        }
        boolean keepsUnit = TimePoints.areGiven(call)
                && value.kind() == Kind.TIMESTAMP
                && !value.type().hasZone();
        return interpolated(call, keepsUnit ? value : interpolable(call), HALF);
    }

    private static BoundExpr continuous(CallSite call) {
        BoundExpr value = interpolable(call);
        boolean descends = call.flag("descending");
        List<BigDecimal> fractions = fractions(call).stream()
                .map(fraction -> descends ? BigDecimal.ONE.subtract(fraction) : fraction)
                .toList();
        return givesList(call)
                ? QuantileList.interpolated(call, value, typeOf(value), fractions)
                : interpolated(call, value, fractions.get(0));
    }

    private static BoundExpr discrete(CallSite call) {
        BoundExpr key = directed(call, call.comparable(0));
        return givesList(call)
                ? QuantileList.picked(call, key, fractions(call))
                : picked(call, key, fractions(call).get(0));
    }

    private static boolean givesList(CallSite call) {
        return Lists.elementsOf(call.stored(1)).isPresent();
    }

    private static List<BigDecimal> fractions(CallSite call) {
        List<BoundExpr> given = Lists.elementsOf(call.stored(1)).orElse(List.of(call.stored(1)));
        if (given.isEmpty()) {
            throw call.refusal("needs at least one fraction in its list");
        }
        return given.stream().map(fraction -> fraction(call, fraction)).toList();
    }

    private static BigDecimal fraction(CallSite call, BoundExpr given) {
        if (!(Constants.valueOf(given) instanceof Number number
                && number.doubleValue() >= 0
                && number.doubleValue() <= 1)) {
            throw call.refusal("needs a constant fraction from 0 to 1, or a list of them");
        }
        return new BigDecimal(number.toString());
    }

    private static BoundExpr interpolable(CallSite call) {
        return TimePoints.areGiven(call) ? TimePoints.finely(call.argument(0)) : call.float64(0);
    }

    private static ValueType typeOf(BoundExpr value) {
        return value.kind() == Kind.FLOAT ? ValueType.FLOAT64 : value.type().decoded();
    }

    private static BoundExpr interpolated(CallSite call, BoundExpr value, BigDecimal fraction) {
        return call.onFrames(
                new Quantile(call.frame(), fraction, false, value.kind(), false, call.minCount()),
                typeOf(value),
                value);
    }

    private static BoundExpr picked(CallSite call, BoundExpr key, BigDecimal fraction) {
        return Picks.bind(
                call.stored(0),
                moved -> call.onFrames(
                        new Quantile(
                                call.frame(),
                                fraction,
                                true,
                                key.kind(),
                                moved.kind() == Kind.DECIMAL,
                                call.minCount()),
                        moved.type(),
                        key,
                        moved));
    }

    /** A comparable key, or one that sorts the other way if the call is {@code descending}. */
    static BoundExpr directed(CallSite call, BoundExpr key) {
        Kind kind = key.kind();
        if (!call.flag("descending")) {
            return key;
        }
        return kind == Kind.DECIMAL
                ? Scalars.apply("negate", key)
                : Kernels.strict(
                        "descending_key",
                        ValueType.INT64,
                        List.of(key),
                        (in, rows, out) -> SortCode.encode(kind, true, in[0].values(), rows, out.values()));
    }
}
