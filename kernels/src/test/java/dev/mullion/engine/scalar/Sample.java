package dev.mullion.engine.scalar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.number.Int128;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Seeded columns in lanes, with nulls that hold arbitrary values, and the expressions on them. */
final class Sample {
    final SplittableRandom random;
    final int rows;
    private final List<Lane> columns = new ArrayList<>();

    Sample(long seed, int rows) {
        random = new SplittableRandom(seed);
        this.rows = rows;
    }

    /** A call whose arguments are expressions, or values that stand for constants. */
    static BoundExpr call(String name, Object... arguments) {
        return Scalars.apply(
                name,
                Stream.of(arguments)
                        .map(it -> it instanceof BoundExpr expr ? expr : Constants.of(it))
                        .toList());
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** A long of any size, often beside a power of two or ten. */
    long anyLong() {
        return switch (random.nextInt(4)) {
            case 0 -> (oneOf(1L, -1L) << random.nextInt(64)) + random.nextInt(-1, 2);
            case 1 -> Int128.powerOfTen(random.nextInt(18)) * random.nextInt(-10, 11) + random.nextInt(-1, 2);
            default -> random.nextLong() >> random.nextInt(64);
        };
    }

    /** A double of any size, often with few digits or beside one that has. */
    double anyDouble() {
        double brief = (double) (random.nextLong() >> random.nextInt(10, 64)) / Math.pow(10, random.nextInt(9));
        return switch (random.nextInt(8)) {
            case 0 ->
                oneOf(
                        0.0,
                        -0.0,
                        0.5,
                        -2.5,
                        Double.NaN,
                        1 / 0.0,
                        -1 / 0.0,
                        Double.MIN_VALUE,
                        Double.MAX_VALUE,
                        0x1p-1023);
            case 1 -> Lane.toDouble(random.nextLong());
            case 2 -> Math.scalb((double) anyLong(), -random.nextInt(60));
            case 3 -> oneOf(Math.nextUp(brief), Math.nextDown(brief));
            case 4 -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-6, 64));
            default -> brief;
        };
    }

    /** A column of what lanes hold as one long. */
    BoundExpr longs(ValueType type, LongSupplier values) {
        return column(type, (none, row, lane) -> lane.values()[row] = values.getAsLong());
    }

    BoundExpr doubles() {
        return longs(ValueType.FLOAT64, () -> Lane.toBits(anyDouble()));
    }

    /** Mostly decimals that a long holds. */
    BoundExpr decimals(int scale) {
        return column(ValueType.decimal(Int128.PRECISION, scale), (none, row, lane) -> {
            lane.values()[row] = anyLong();
            lane.high()[row] = random.nextInt(8) > 0 ? lane.values()[row] >> 63 : anyLong() >> 1;
        });
    }

    BoundExpr texts(Supplier<String> values) {
        return bytes(() -> values.get().getBytes(StandardCharsets.UTF_8));
    }

    /** Text that may be malformed. */
    BoundExpr bytes(Supplier<byte[]> values) {
        return column(ValueType.TEXT, (none, row, lane) -> {
            byte[] value = values.get();
            lane.values()[row] = lane.append(value, 0, value.length);
        });
    }

    private BoundExpr column(ValueType type, Kernels.RowKernel value) {
        Lane lane = Lane.withRoomFor(rows);
        for (int row = 0; row < rows; row++) {
            if (random.nextInt(16) == 0) {
                lane.values()[row] = random.nextLong();
                lane.high()[row] = random.nextLong();
            } else {
                lane.valid()[row] = 1;
                value.apply(new Lane[0], row, lane);
            }
        }
        columns.add(lane);
        return new BoundExpr(new Operation.Input(columns.size() - 1), List.of(), type);
    }

    /** Checks that no value, null or fault changes when every fast path is left out. */
    void checkFastPaths(BoundExpr expr) {
        checkSame(expr, expr);
    }

    /** Checks an expression against another one of its type, whose fast paths are left out. */
    void checkSame(BoundExpr definition, BoundExpr expr) {
        Lane general = evaluate(definition, false);
        Lane fast = evaluate(expr, true);
        for (int row = 0; row < rows; row++) {
            int at = row;
            assertEquals(stored(expr, general, row), stored(expr, fast, row), () -> describe(expr, at));
        }
    }

    /** Checks a function that is null where any operand is against its definition on the operands' values. */
    void check(String name, Function<List<Object>, @Nullable Object> definition, Object... arguments) {
        checkWithNulls(name, values -> values.contains(null) ? null : definition.apply(values), arguments);
    }

    /** Checks a function against a definition that is given the nulls too. */
    void checkWithNulls(String name, Function<List<Object>, @Nullable Object> definition, Object... arguments) {
        BoundExpr expr = call(name, arguments);
        Lane result = evaluate(expr, true);
        List<BoundExpr> operands = Stream.of(arguments)
                .map(it -> it instanceof BoundExpr given ? given : Constants.of(it))
                .toList();
        List<Lane> lanes =
                operands.stream().map(operand -> evaluate(operand, true)).toList();
        for (int row = 0; row < rows; row++) {
            List<Object> values = new ArrayList<>();
            for (int k = 0; k < operands.size(); k++) {
                Lane lane = lanes.get(k);
                values.add(
                        lane.valid()[row] == 0
                                ? null
                                : Values.get(operands.get(k).type(), lane, row));
            }
            assertEquals(
                    definition.apply(values),
                    result.valid()[row] == 0 ? null : Values.get(expr.type(), result, row),
                    () -> name + values);
        }
    }

    Lane evaluate(BoundExpr expr, boolean withFastPaths) {
        if (expr.operation() instanceof Operation.Input input) {
            return columns.get(input.slot());
        }
        Lane out = Lane.withRoomFor(rows);
        if (expr.operation() instanceof Operation.Elementwise operation) {
            ScalarKernel kernel = !withFastPaths && operation.kernel() instanceof Rowwise rowwise
                    ? new Rowwise(rowwise.general(), null)
                    : operation.kernel();
            Lane[] in = expr.operands().stream()
                    .map(operand -> evaluate(operand, withFastPaths))
                    .toArray(Lane[]::new);
            new Operation.Elementwise(operation.name(), kernel, operation.conditional()).run(in, rows, out);
        } else {
            Constants.fill(expr, rows, out);
        }
        return out;
    }

    private static @Nullable Object stored(BoundExpr expr, Lane lane, int row) {
        if (lane.valid()[row] == 0) {
            return lane.fault(row);
        }
        return switch (expr.kind()) {
            case TEXT, FLOAT, DECIMAL -> Values.get(expr.type(), lane, row);
            default -> lane.values()[row];
        };
    }

    private String describe(BoundExpr expr, int row) {
        return expr.operation() instanceof Operation.Elementwise operation
                ? operation.name()
                        + expr.operands().stream()
                                .map(operand -> describe(operand, row))
                                .toList() + " as " + expr.type()
                : expr.type() + " " + stored(expr, evaluate(expr, true), row);
    }
}
