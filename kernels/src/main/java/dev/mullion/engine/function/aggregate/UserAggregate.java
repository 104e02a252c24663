package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.ordered.RowSequence;
import dev.mullion.engine.function.ordered.SequenceAggregate;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.model.Aggregate;
import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import dev.mullion.model.StorableAggregate;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs an {@link Aggregate} as an {@link Accumulator} whose states are objects. */
public record UserAggregate<S>(
        Aggregate<S> aggregate,
        FrameRule frame,
        long minCount,
        @Nullable RowSequence sequence) implements Kernel {
    public static WindowFunction function(String name, Aggregate<?> aggregate) {
        String parameters = IntStream.rangeClosed(1, aggregate.arity())
                .mapToObj(index -> "x" + index)
                .collect(Collectors.joining(", "));
        return WindowFunction.of(name, parameters, "float64", "", call -> bind(call, aggregate));
    }

    private static BoundExpr bind(CallSite call, Aggregate<?> aggregate) {
        return call.combining(
                sequence -> new UserAggregate<>(aggregate, call.frame(), call.minCount(), sequence),
                call.order(),
                ValueType.FLOAT64,
                IntStream.range(0, aggregate.arity()).mapToObj(call::float64).toArray(BoundExpr[]::new));
    }

    /** A kernel with states of its own, for one tile. */
    private Kernel kernel() {
        return SequenceAggregate.of(new AggregateKernel(new States(), frame, minCount), sequence);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        kernel().evaluate(tile, operands, out);
    }

    @Override
    public Requirement requirement() {
        return sequence == null ? Requirement.of(frame, Requirement.History.SUMMARY) : sequence.requirement(frame);
    }

    @Override
    public String algorithm() {
        return kernel().algorithm();
    }

    @Override
    public int scratchPerRow() {
        return kernel().scratchPerRow();
    }

    /** A state between two tiles. Whatever its class, nothing but the aggregate may look inside. */
    private record Held<S>(Aggregate<S> aggregate, S state) implements Summary.Storable {
        @Override
        public byte[] toBytes() throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            storable(aggregate, "an aggregate of your own").write(state, new DataOutputStream(bytes));
            return bytes.toByteArray();
        }
    }

    /** Only a frame that starts with the partition is remembered as a state. */
    @Override
    public void checkStorable(String function) {
        if (requirement().history().equals(Requirement.History.SUMMARY)) {
            storable(aggregate, function);
        }
    }

    private static <S> StorableAggregate<S> storable(Aggregate<S> aggregate, String name) {
        if (aggregate instanceof StorableAggregate<S> storable) {
            return storable;
        }
        throw new RequestException(
                "the running state of " + name + " cannot be written out; make it a StorableAggregate");
    }

    private S read(byte[] bytes) {
        try {
            return storable(aggregate, "an aggregate of your own")
                    .read(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new DataException("an aggregate of your own cannot read its stored state: " + e, e);
        }
    }

    /** The longs hold the counts alone, and a state with a count has its object at the same index. */
    private final class States implements Accumulator {
        private final List<S> objects = new ArrayList<>();
        private final S empty = aggregate.empty();

        @Override
        public int width() {
            return 1;
        }

        private S get(long[] counts, int index) {
            return counts[index] == 0 ? empty : objects.get(index);
        }

        private void set(long[] counts, int index, long count, S state) {
            put(index, state);
            counts[index] = count;
        }

        private void put(int index, S state) {
            while (objects.size() <= index) {
                objects.add(empty);
            }
            objects.set(index, state);
        }

        @Override
        public Object object(long[] states, int index) {
            return new Held<>(aggregate, get(states, index));
        }

        @Override
        @SuppressWarnings("unchecked")
        public void setObject(int index, Object object) {
            put(index, object instanceof byte[] bytes ? read(bytes) : ((Held<S>) object).state());
        }

        @Override
        public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
            double[] arguments = new double[aggregate.arity()];
            S state = get(states, seed);
            long values = states[seed];
            for (int k = 0, row = first; k < count; k++, row += step) {
                int valid = 1;
                for (int a = 0; a < arguments.length; a++) {
                    arguments[a] = Lane.toDouble(operands[a].values()[row]);
                    valid &= operands[a].valid()[row];
                }
                if (valid != 0) {
                    state = step > 0 || values == 0
                            ? aggregate.add(state, arguments)
                            : aggregate.combine(aggregate.add(empty, arguments), state);
                    values++;
                }
                set(states, base + row, values, state);
            }
        }

        @Override
        public void combine(long[] states, int[] earlier, int[] later, int from, int to, int base) {
            for (int i = from; i < to; i++) {
                S a = get(states, earlier[i]);
                S b = get(states, later[i]);
                set(
                        states,
                        base + i,
                        states[earlier[i]] + states[later[i]],
                        states[earlier[i]] == 0 ? b : states[later[i]] == 0 ? a : aggregate.combine(a, b));
            }
        }

        @Override
        public void finish(long[] states, int[] at, int from, int to, Lane out) {
            Double result = null;
            for (int i = from; i < to; i++) {
                result = i > from && at[i] == at[i - 1] ? result : aggregate.finish(get(states, at[i]));
                out.setDouble(i, result != null, result == null ? 0 : result);
            }
        }
    }
}
