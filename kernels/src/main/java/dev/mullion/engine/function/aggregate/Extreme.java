package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code min} and {@code max} of values that fit a long. A state is a count and the greatest code so far, where codes
 * are unsigned, and reversed for {@code min}, so that 0 serves as the empty state.
 *
 * @param flip turns a value, or a float's {@link SortCode}, into a signed number whose greatest is wanted
 */
public record Extreme(boolean isFloat, long flip) implements SlidingAccumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of("min", "x", "that of x", "The least value.", call -> bind(call, false)),
            WindowFunction.of(
                    "max", "x", "that of x", "The greatest value. NaN is above infinity.", call -> bind(call, true)),
            WindowFunction.of("bool_and", "x", "boolean", "Whether all values are true.", call -> logical(call, false))
                    .alias("every"),
            WindowFunction.of("bool_or", "x", "boolean", "Whether any value is true.", call -> logical(call, true)));

    /** The least or greatest of a partition's signed integers or floats. */
    public static BoundExpr ofPartition(BoundExpr value, boolean greatest, WindowKeys window) {
        Extreme extreme = new Extreme(value.kind() == Kind.FLOAT, greatest ? 0 : -1);
        return new BoundExpr(
                new WindowOperation.Evaluate(
                        greatest ? "max" : "min", new AggregateKernel(extreme, FrameRule.PARTITION, 0), window),
                List.of(value),
                value.type());
    }

    private static BoundExpr logical(CallSite call, boolean any) {
        BoundExpr value = call.argument(0);
        if (value.kind() != Kind.BOOLEAN && value.kind() != Kind.NULL) {
            throw call.wrongType(0, "true or false values");
        }
        if (call.minCount() <= 1) {
            call.ignoreDistinct();
        }
        return call.aggregate(new Extreme(false, any ? 0 : -1), ValueType.BOOLEAN, value);
    }

    private static BoundExpr bind(CallSite call, boolean greatest) {
        BoundExpr value = call.stored(0);
        call.ignoreDistinct();
        if (!Picks.isInline(value) || value.kind() == Kind.DECIMAL) {
            return ArgExtreme.bind(call, 0, greatest);
        }
        long flip = (greatest ? 0 : -1) ^ (value.kind() == Kind.UNSIGNED ? Long.MIN_VALUE : 0);
        return call.aggregate(new Extreme(value.kind() == Kind.FLOAT, flip), value.type(), value);
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public int width() {
        return 2;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long n = states[2 * seed];
        long best = states[2 * seed + 1] ^ Long.MIN_VALUE;
        for (int k = 0, row = first; k < count; k++, row += step) {
            n += valid[row];
            best = Math.max(best, code(values[row], valid[row]));
            states[2 * (base + row)] = n;
            states[2 * (base + row) + 1] = best ^ Long.MIN_VALUE;
        }
    }

    @Override
    public void fold(Lane[] operands, int from, int to, long[] states, int target, Scratch scratch) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long best = states[2 * target + 1] ^ Long.MIN_VALUE;
        int count = 0;
        for (int i = from; i < to; i++) {
            count += valid[i];
            long code = code(values[i], (byte) 1);
            if (code > best && valid[i] != 0) {
                best = code;
            }
        }
        states[2 * target] += count;
        states[2 * target + 1] = best ^ Long.MIN_VALUE;
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int from, int to, int base) {
        for (int i = from; i < to; i++) {
            int a = 2 * earlier[i];
            int b = 2 * later[i];
            states[2 * (base + i)] = states[a] + states[b];
            states[2 * (base + i) + 1] =
                    Math.max(states[a + 1] ^ Long.MIN_VALUE, states[b + 1] ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
        }
    }

    @Override
    public void finish(long[] states, int[] at, int from, int to, Lane out) {
        long[] values = out.values();
        byte[] valid = out.valid();
        for (int i = from; i < to; i++) {
            values[i] = value(states[2 * at[i] + 1] ^ Long.MIN_VALUE);
            valid[i] = (byte) (-states[2 * at[i]] >>> 63);
        }
    }

    @Override
    public void slide(Lane operand, int pivot, int end, boolean alsoRowBefore, long[] tails, int least, Lane out) {
        long[] values = operand.values();
        byte[] given = operand.valid();
        long[] results = out.values();
        byte[] valid = out.valid();
        if (alsoRowBefore) {
            results[pivot - 1] = value(tails[1] ^ Long.MIN_VALUE);
            valid[pivot - 1] = (byte) (tails[0] >= least ? 1 : 0);
        }
        int headCount = 0;
        long head = Long.MIN_VALUE;
        for (int k = 0, count = end - pivot; k < count; k++) {
            headCount += given[pivot + k];
            head = Math.max(head, code(values[pivot + k], given[pivot + k]));
            results[pivot + k] = value(Math.max(tails[2 * k + 3] ^ Long.MIN_VALUE, head));
            valid[pivot + k] = (byte) ((least - 1 - headCount - (int) tails[2 * k + 2]) >>> 31);
        }
    }

    @Override
    public void addEach(Lane[] operands, int[] targets, int rows, long[] states, long @Nullable [] after) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        for (int i = 0; i < rows; i++) {
            int state = 2 * targets[i];
            states[state] += valid[i];
            states[state + 1] =
                    Math.max(states[state + 1] ^ Long.MIN_VALUE, code(values[i], valid[i])) ^ Long.MIN_VALUE;
            if (after != null) {
                after[2 * i + 2] = states[state];
                after[2 * i + 3] = states[state + 1];
            }
        }
    }

    /** A value's code as a signed number, which for a null is the least of all. */
    private long code(long value, byte valid) {
        long ordered = isFloat ? SortCode.flipNegative(Double.doubleToLongBits(Lane.toDouble(value))) : value;
        return ((ordered ^ flip ^ Long.MIN_VALUE) & -valid) ^ Long.MIN_VALUE;
    }

    private long value(long code) {
        return isFloat ? SortCode.flipNegative(code ^ flip) : code ^ flip;
    }
}
