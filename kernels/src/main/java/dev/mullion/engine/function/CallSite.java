package dev.mullion.engine.function;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.function.aggregate.Accumulator;
import dev.mullion.engine.function.aggregate.AggregateKernel;
import dev.mullion.engine.function.ordered.DistinctSet;
import dev.mullion.engine.function.ordered.RowOrder;
import dev.mullion.engine.function.ordered.RowSequence;
import dev.mullion.engine.function.ordered.SequenceAggregate;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.model.tree.CallSpec;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a window function, as the function's binder sees it: its arguments, window and modifiers, and ways to make
 * the resulting {@link BoundExpr}. A modifier that the binder never asks about is refused as one that the function
 * lacks.
 */
public final class CallSite extends CallArguments {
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
        super(spec, arguments, options, decoder);
        this.spec = spec;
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
                ? onSequence(kernel, type, aggregated(Constants.of(true)), keys, distinct, operands)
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
            Function<? super RowSequence, Kernel> kernel,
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

    BoundExpr complete(BoundExpr result) {
        refuseUnknownOptions();
        if (!unused.isEmpty()) {
            throw refusal("does not take " + unused.iterator().next().words);
        }
        return wantsFloat64() ? Scalars.apply("as_float64", List.of(decoded(result))) : result;
    }
}
