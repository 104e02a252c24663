package dev.mullion.engine.function;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.function.WindowOperation.Lookup;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.function.aggregate.Accumulator;
import dev.mullion.engine.function.aggregate.AggregateKernel;
import dev.mullion.engine.function.ordered.DistinctSet;
import dev.mullion.engine.function.ordered.RowOrder;
import dev.mullion.engine.function.ordered.RowSequence;
import dev.mullion.engine.function.ordered.SequenceAggregate;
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
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a window function, as the function's binder sees it: checked access to the arguments, and ways to make
 * the resulting {@link BoundExpr}. A modifier that the binder never asks about is refused as one that the function
 * lacks.
 */
public final class CallSite {
    private enum Modifier {
        FILTER("FILTER"),
        DISTINCT("DISTINCT"),
        IGNORE_NULLS("IGNORE NULLS"),
        MIN_COUNT("a minimum count"),
        ORDER("an ORDER BY of its own, unless its window has no order and no frame");

        private final String words;

        Modifier(String words) {
            this.words = words;
        }
    }

    private final CallSpec spec;
    private final List<BoundExpr> arguments;
    private final Map<String, BoundExpr> options;
    private final Set<String> knownOptions = new TreeSet<>();
    private final UnaryOperator<BoundExpr> decoder;
    private final @Nullable BoundExpr filter;
    private WindowKeys window;
    private final FrameRule frame;
    private final List<BoundExpr> frameOffsets;
    private final Set<Modifier> unused = EnumSet.noneOf(Modifier.class);
    private final List<WindowKeys.Sort> order;
    private boolean distinct;
    private boolean readsFrame;

    /**
     * @param decoder from a value as it is stored to one that can be computed with, if its type has such a form
     * @param order the call's own, unless the window does the sorting
     */
    public CallSite(
            CallSpec spec,
            List<BoundExpr> arguments,
            Map<String, BoundExpr> options,
            UnaryOperator<BoundExpr> decoder,
            @Nullable BoundExpr filter,
            List<WindowKeys.Sort> order,
            WindowKeys window,
            BoundFrame frame) {
        this.spec = spec;
        this.arguments = arguments;
        this.options = options;
        this.decoder = decoder;
        this.filter = filter;
        this.window = window;
        this.frame = frame.rule();
        frameOffsets = frame.offsets();
        this.order = order;
        distinct = spec.isDistinct();
        note(Modifier.ORDER, !order.isEmpty());
        note(Modifier.FILTER, filter != null);
        note(Modifier.DISTINCT, spec.isDistinct());
        note(Modifier.IGNORE_NULLS, spec.ignoresNulls());
        note(Modifier.MIN_COUNT, spec.minCount() > 0);
    }

    private void note(Modifier modifier, boolean given) {
        if (given) {
            unused.add(modifier);
        }
    }

    public int argumentCount() {
        return arguments.size();
    }

    /** An argument to compute with: runs are expanded, and a decimal256 is narrowed. */
    public BoundExpr argument(int index) {
        return decoder.apply(stored(index));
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

    public WindowKeys window() {
        return window;
    }

    public FrameRule frame() {
        readsFrame = true;
        return frame;
    }

    /** Whether the binder has asked for the frame; if not, the function ignores it. */
    public boolean readsFrame() {
        return readsFrame;
    }

    @Nullable
    BoundExpr filter() {
        unused.remove(Modifier.FILTER);
        return filter;
    }

    public boolean isDistinct() {
        unused.remove(Modifier.DISTINCT);
        return distinct;
    }

    /** Accepts {@code DISTINCT} for a function whose result it cannot change. */
    public void ignoreDistinct() {
        unused.remove(Modifier.DISTINCT);
        distinct = false;
    }

    /** The name by which the function was called. */
    public String name() {
        return spec.function();
    }

    public boolean hasFilter() {
        return filter != null;
    }

    public boolean hasOrder() {
        return !order.isEmpty();
    }

    /** The call's own order, with keys of a fixed kind. An aggregate that does not ask for it ignores it. */
    public List<WindowKeys.Sort> order() {
        unused.remove(Modifier.ORDER);
        return order.stream()
                .map(sort -> new WindowKeys.Sort(ranked(sort.key()), sort.descending(), sort.nullsFirst()))
                .toList();
    }

    /**
     * For a function that ignores the frame: lets the call's own order, if it has one, go before the window's. Returns
     * the keys that now come first.
     */
    public List<WindowKeys.Sort> sortByOwnOrder() {
        if (!unused.remove(Modifier.ORDER)) {
            return window.order();
        }
        window = new WindowKeys(
                window.partition(),
                Stream.concat(order.stream(), window.order().stream()).toList());
        return order;
    }

    public boolean ignoresNulls() {
        unused.remove(Modifier.IGNORE_NULLS);
        return spec.ignoresNulls();
    }

    public long minCount() {
        unused.remove(Modifier.MIN_COUNT);
        return spec.minCount();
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

    private static BoundExpr ranked(BoundExpr value) {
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

    /** An aggregate's operand, with null on the rows that the call's {@code FILTER} rejects. */
    public BoundExpr filtered(BoundExpr operand) {
        unused.remove(Modifier.ORDER);
        BoundExpr condition = filter();
        return condition == null ? operand : Scalars.apply("case", List.of(condition, operand, Constants.of(null)));
    }

    /** As {@link #filtered}, for an aggregate that skips nulls, with or without {@code IGNORE NULLS}. */
    public BoundExpr aggregated(BoundExpr operand) {
        unused.remove(Modifier.IGNORE_NULLS);
        return filtered(operand);
    }

    /** The value itself if a lane can hold it, or else its row number. */
    public static BoundExpr movable(BoundExpr value) {
        return isInline(value) ? value : new BoundExpr(View.ROW_NUMBERS, List.of(value), ValueType.INT64);
    }

    public static boolean isInline(BoundExpr value) {
        return value.kind().isFixed() && value.type().dictionary() == null;
    }

    /** Values of any type, moved by a kernel that is given them as {@link #movable} and returns them so. */
    public static BoundExpr pick(BoundExpr value, UnaryOperator<BoundExpr> move) {
        BoundExpr moved = move.apply(movable(value));
        return isInline(value) ? moved : new BoundExpr(Lookup.VALUES, List.of(value, moved), value.type());
    }

    /** The result of a kernel that ignores the frame. */
    public BoundExpr evaluate(Kernel kernel, ValueType type, BoundExpr... operands) {
        return new BoundExpr(new WindowOperation.Evaluate(spec.function(), kernel, window), List.of(operands), type);
    }

    /** The result of a kernel that asks its tile for {@link #frame}. */
    public BoundExpr evaluateOnFrames(Kernel kernel, ValueType type, BoundExpr... operands) {
        Stream<BoundExpr> key =
                frame().readsKey() ? Stream.of(window.order().get(0).key()) : Stream.empty();
        return evaluate(
                kernel,
                type,
                Stream.of(Stream.of(operands), frameOffsets.stream(), key)
                        .flatMap(each -> each)
                        .toArray(BoundExpr[]::new));
    }

    /** The result of an aggregate that order cannot change, with the call's filter, DISTINCT and minimum count. */
    public BoundExpr aggregate(Accumulator accumulator, ValueType type, BoundExpr... operands) {
        return aggregate(List.of(), accumulator, type, operands);
    }

    /** The same for one that sees each frame in some order. */
    public BoundExpr aggregate(
            List<WindowKeys.Sort> keys, Accumulator accumulator, ValueType type, BoundExpr... operands) {
        AggregateKernel kernel = new AggregateKernel(accumulator, frame, minCount());
        return combining(sequence -> SequenceAggregate.of(kernel, sequence), keys, type, operands);
    }

    /** The result of a kernel that is given a sequence only if there are keys or {@code DISTINCT}. */
    public BoundExpr combining(
            Function<@Nullable RowSequence, Kernel> kernel,
            List<WindowKeys.Sort> keys,
            ValueType type,
            BoundExpr... operands) {
        return isDistinct() || !keys.isEmpty()
                ? onSequence(kernel::apply, type, aggregated(Constants.of(true)), keys, distinct, operands)
                : onFrames(kernel.apply(null), type, operands);
    }

    /** The result of an aggregate's own kernel, which skips nulls and so applies the call's filter. */
    public BoundExpr onFrames(Kernel kernel, ValueType type, BoundExpr... operands) {
        if (kernel instanceof SetKernel set && isDistinct()) {
            return onSequence(
                    sequence -> new DistinctSet(set, sequence, type.kind().isBytes()),
                    type,
                    aggregated(Constants.of(true)),
                    List.of(),
                    true,
                    Stream.of(operands).map(DistinctSet::canonical).toArray(BoundExpr[]::new));
        }
        return evaluateOnFrames(
                kernel, type, Stream.of(operands).map(this::aggregated).toArray(BoundExpr[]::new));
    }

    /**
     * The result of a kernel that sees a {@link RowSequence} of each frame.
     *
     * @param mask null on the rows to leave out
     * @param once whether to leave out the rows whose arguments all equal those of one before
     */
    public BoundExpr onSequence(
            Function<RowSequence, Kernel> kernel,
            ValueType type,
            BoundExpr mask,
            List<WindowKeys.Sort> keys,
            boolean once,
            BoundExpr... operands) {
        List<BoundExpr> all = new ArrayList<>(List.of(operands));
        all.add(mask);
        RowOrder sorted = RowOrder.of(keys, all);
        RowSequence sequence = new RowSequence(operands.length, sorted, once ? RowOrder.of(identities(), all) : null);
        return evaluateOnFrames(kernel.apply(sequence), type, all.toArray(BoundExpr[]::new));
    }

    private List<WindowKeys.Sort> identities() {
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

    BoundExpr complete(BoundExpr result) {
        for (String name : options.keySet()) {
            if (!knownOptions.contains(name)) {
                throw refusal("has no argument named \"" + name + "\"" + Spelling.hint(name, knownOptions));
            }
        }
        if (!unused.isEmpty()) {
            throw refusal("does not take " + unused.iterator().next().words);
        }
        return wantsFloat64() ? Scalars.apply("as_float64", List.of(decoder.apply(result))) : result;
    }
}
