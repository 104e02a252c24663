package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.model.tree.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How the values of an exponential statistic lose their weight. It owns the first words of the statistic's state: the
 * total of the weights, which is 0 before the first value, and the last value's time.
 *
 * @param alpha the weight that each value takes from those before it, unless there is a half-life
 * @param halfLife in ticks of the sort key, which is then the last operand; 0 for none
 * @param adjusts true gives every new value the weight 1; false gives it just what the others have lost
 */
record Decay(double alpha, double halfLife, boolean adjusts) {
    static final int WIDTH = 2;

    private static final int TOTAL = 0;
    private static final int TIME = 1;

    /** Reads the rate, which is the argument at this index or one with a name. */
    static Decay of(CallSite call, int index) {
        Decay decay = unadjusted(call, index);
        return new Decay(decay.alpha, decay.halfLife, call.flag("adjust"));
    }

    static Decay unadjusted(CallSite call, int index) {
        List<Decay> given = new ArrayList<>();
        if (call.argumentCount() > index) {
            given.add(read(call, "alpha", call.argument(index)));
        }
        for (String name : List.of("alpha", "span", "com", "halflife")) {
            BoundExpr rate = call.option(name);
            if (rate != null) {
                given.add(read(call, name, rate));
            }
        }
        if (given.size() != 1) {
            throw call.refusal("needs exactly one of alpha, span, com and halflife, as in span := 10");
        }
        return given.get(0);
    }

    private static Decay read(CallSite call, String name, BoundExpr argument) {
        Object rate = Constants.valueOf(argument);
        if (rate instanceof Interval interval && (name.equals("alpha") || name.equals("halflife"))) {
            return overKey(call, interval);
        }
        double number = rate instanceof Number constant ? constant.doubleValue() : Double.NaN;
        double alpha = switch (name) {
            case "span" -> 2 / (number + 1);
            case "com" -> 1 / (number + 1);
            case "halflife" -> number > 0 ? -StrictMath.expm1(-Math.log(2) / number) : Double.NaN;
            default -> number;
        };
        if (!(alpha > 0 && alpha <= 1)) {
            throw call.refusal("needs a constant " + name
                    + switch (name) {
                        case "span" -> " of at least 1";
                        case "com" -> " of at least 0";
                        case "halflife" -> " above 0, in rows or as an interval";
                        default -> " above 0 and at most 1, or an interval";
                    });
        }
        return new Decay(alpha, 0, false);
    }

    private static Decay overKey(CallSite call, Interval halfLife) {
        if (halfLife.followsCalendar()
                || halfLife.time().isNegative()
                || halfLife.time().isZero()) {
            throw call.refusal("needs a positive half-life in days or shorter units");
        }
        List<WindowKeys.Sort> order = call.window().order();
        if (order.size() != 1 || !order.get(0).key().kind().isTemporal()) {
            throw call.refusal("with a half-life needs exactly one ORDER BY key, a date or a time");
        }
        double nanos = halfLife.time().getSeconds() * 1e9 + halfLife.time().getNano();
        return new Decay(0, nanos / order.get(0).key().type().nanosPerTick(), false);
    }

    /** The result of a kernel on these values, and on the sort key if the weights follow it. */
    BoundExpr evaluate(CallSite call, Kernel kernel, BoundExpr... values) {
        Stream<BoundExpr> key =
                call.window().order().stream().limit(halfLife == 0 ? 0 : 1).map(WindowKeys.Sort::key);
        return call.evaluate(
                kernel, ValueType.FLOAT64, Stream.concat(Stream.of(values), key).toArray(BoundExpr[]::new));
    }

    /** How the weight, 1 in all, is divided between the latest value and those before it. */
    static final class Shares {
        double latest;
        double kept;
    }

    /** Enters a value's time in a state, and finds its share. */
    void step(long time, long[] states, int at, Shares shares) {
        double latest = alpha;
        double kept = 1 - alpha;
        if (states[at + TOTAL] == 0) {
            latest = 1;
            kept = 0;
        } else if (halfLife != 0) {
            long elapsed = Math.max(states[at + TIME], time) - Math.min(states[at + TIME], time);
            double exponent = -Math.log(2) * Int128.unsignedToDouble(elapsed) / halfLife;
            latest = -Math.expm1(exponent);
            kept = latest < 0.5 ? 1 - latest : Math.exp(exponent);
        }
        double total = 1;
        if (adjusts) {
            double earlier = kept * Lane.toDouble(states[at + TOTAL]);
            total += earlier;
            latest = 1 / total;
            kept = earlier / total;
        }
        states[at + TOTAL] = Lane.toBits(total);
        states[at + TIME] = time;
        shares.latest = latest;
        shares.kept = kept;
    }

    /** Whether the next value will be the only one that has ever had any weight. */
    boolean startsAfresh(long[] states, int at) {
        return states[at + TOTAL] == 0 || alpha == 1;
    }
}
