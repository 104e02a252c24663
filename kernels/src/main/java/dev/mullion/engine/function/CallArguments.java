package dev.mullion.engine.function;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.IntervalKeys;
import dev.mullion.engine.scalar.cast.NestedKeys;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checked access to the arguments of a {@link CallSite}, in the forms that kernels compute with. */
public abstract sealed class CallArguments permits CallSite {
    private final CallSpec spec;
    private final List<BoundExpr> arguments;
    private final Map<String, BoundExpr> options;
    private final Set<String> knownOptions = new TreeSet<>();
    private final UnaryOperator<BoundExpr> decoder;

    CallArguments(
            CallSpec spec,
            List<BoundExpr> arguments,
            Map<String, BoundExpr> options,
            UnaryOperator<BoundExpr> decoder) {
        this.spec = spec;
        this.arguments = arguments;
        this.options = options;
        this.decoder = decoder;
    }

    public int argumentCount() {
        return arguments.size();
    }

    /** An argument to compute with: runs are expanded, and a decimal256 is narrowed. */
    public BoundExpr argument(int index) {
        return decoded(stored(index));
    }

    /** An argument with its own type, to be picked or counted. */
    public BoundExpr stored(int index) {
        return arguments.get(index);
    }

    /** An argument that is given by name, if it was. One that the binder never asks for is refused. */
    public @Nullable BoundExpr option(String name) {
        knownOptions.add(name);
        return options.get(name);
    }

    /** A constant true or false that is given by name; false if it was not. */
    public boolean flag(String name) {
        BoundExpr given = option(name);
        if (given != null && !(Constants.valueOf(given) instanceof Boolean)) {
            throw refusal("needs true or false as its " + name);
        }
        return given != null && Boolean.TRUE.equals(Constants.valueOf(given));
    }

    /** The name by which the function was called. */
    public String name() {
        return spec.function();
    }

    /** Whether the result will be turned into a float64, which a binder may do itself to avoid an overflow. */
    public boolean wantsFloat64() {
        return spec.toFloat64();
    }

    /**
     * An argument that arithmetic can be done on. Durations become seconds; so do dates, days, if a float64 is wanted.
     */
    public BoundExpr number(int index) {
        BoundExpr argument = argument(index);
        Kind kind = argument.kind();
        if (kind == Kind.NULL || kind == Kind.DURATION || (kind.isTemporal() && wantsFloat64())) {
            return Scalars.apply("as_float64", List.of(argument));
        }
        if (!kind.isNumber()) {
            throw wrongType(index, "a number");
        }
        return argument;
    }

    /**
     * As {@link #number}, but a duration stays in ticks. With {@link #scaleOf}, that is the number as it was stored.
     */
    public BoundExpr unrounded(int index) {
        return argument(index).kind() == Kind.DURATION ? argument(index) : number(index);
    }

    /** The decimal places by which a lane's integers must be shifted to give the number, or a duration's seconds. */
    public static int scaleOf(BoundExpr value) {
        return value.kind() == Kind.DURATION
                ? 9 - (int) Math.round(Math.log10((double) value.type().nanosPerTick()))
                : value.type().scale();
    }

    public BoundExpr float64(int index) {
        return Casts.toFloat64(number(index));
    }

    /** An argument as values of a fixed kind that compare as it does. */
    public BoundExpr comparable(int index) {
        return ranked(checkComparable(argument(index), index));
    }

    /** As {@link #comparable}, but a nested value is admitted too, in a form whose order has no meaning. */
    public BoundExpr identity(int index) {
        return ranked(checkComparable(NestedKeys.of(argument(index)), index));
    }

    private BoundExpr checkComparable(BoundExpr given, int index) {
        BoundExpr argument = IntervalKeys.of(given);
        if (argument.kind() == Kind.OPAQUE && !KeyEncoder.isRanked(argument.type())) {
            throw wrongType(index, "a value that can be compared");
        }
        return argument;
    }

    static BoundExpr ranked(BoundExpr value) {
        return KeyEncoder.isRanked(value.type()) ? new BoundExpr(View.RANKS, List.of(value), ValueType.INT64) : value;
    }

    /** A constant integer argument, or the default if it was left out. */
    public long integer(int index, String name, long orElse, long least) {
        if (index >= arguments.size()) {
            return orElse;
        }
        BoundExpr argument = argument(index);
        if (!Constants.isConstant(argument) || !(Constants.valueOf(argument) instanceof Long value)) {
            throw refusal("needs a constant integer as its " + name);
        }
        if (value < least) {
            throw refusal("needs " + name + " of at least " + least + ", not " + value);
        }
        return value;
    }

    /** Whether an argument is given, and is null or may differ from row to row. */
    public boolean isPerRow(int index) {
        return index < arguments.size() && Constants.valueOf(argument(index)) == null;
    }

    /** Such an argument as integers. */
    public BoundExpr integers(int index, String name) {
        BoundExpr argument = argument(index);
        if (!argument.kind().isNumber() && argument.kind() != Kind.NULL) {
            throw refusal("needs an integer as its " + name + ", not " + argument.type());
        }
        return Offsets.whole(argument, "the " + name + " of " + spec.function());
    }

    /** A constant number. */
    public double real(int index, String name) {
        if (!(Constants.valueOf(argument(index)) instanceof Number value)) {
            throw refusal("needs a constant number as its " + name);
        }
        return value.doubleValue();
    }

    /** Keys that are equal on the rows whose arguments all are. */
    List<WindowKeys.Sort> identities() {
        return IntStream.range(0, arguments.size())
                .filter(index -> !Constants.isConstant(arguments.get(index)))
                .mapToObj(index -> new WindowKeys.Sort(identity(index), false, false))
                .toList();
    }

    public RequestException wrongType(int index, String wanted) {
        String which = arguments.size() == 1 ? "" : " as argument " + (index + 1);
        return refusal("needs " + wanted + which + ", not " + argument(index).type());
    }

    public RequestException refusal(String complaint) {
        return new RequestException(spec.function() + " " + complaint);
    }

    BoundExpr decoded(BoundExpr stored) {
        return decoder.apply(stored);
    }

    void refuseUnknownOptions() {
        for (String name : options.keySet()) {
            if (!knownOptions.contains(name)) {
                throw refusal("has no argument named \"" + name + "\"" + Spelling.hint(name, knownOptions));
            }
        }
    }
}
