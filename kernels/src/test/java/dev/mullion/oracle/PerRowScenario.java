package dev.mullion.oracle;

import dev.mullion.oracle.FrameCase.Exclusion;
import dev.mullion.oracle.FrameCase.Unit;
import dev.mullion.testing.TestTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Makes calls whose offsets come from columns, and adds those columns to a table of {@link Scenarios}. */
final class PerRowScenario {
    static final List<String> FUNCTIONS = Stream.of(
                    List.of("lag", "lead", "ntile"), Scenarios.POSITIONS, Scenarios.AGGREGATES)
            .flatMap(List::stream)
            .toList();

    private final Scenarios random;
    private final WindowCase window;
    private final boolean extremes;
    private TestTable table;

    /** @param extremes whether to use all types of offsets, and the largest values */
    PerRowScenario(Scenarios random, TestTable table, WindowCase window, boolean extremes) {
        this.random = random;
        this.table = table;
        this.window = window;
        this.extremes = extremes;
    }

    TestTable table() {
        return table;
    }

    CallCase call(String function, boolean typed) {
        CallCase call = random.call(function, table, window, typed);
        List<Object> arguments = new ArrayList<>(call.arguments());
        boolean isShift = function.matches("lag|lead");
        if (isShift || function.equals("ntile") || (function.equals("nth_value") && !random.oneIn(3))) {
            int index = function.equals("ntile") ? 0 : 1;
            int least = index == 0 ? 1 : random.pick(1, 0, -3, isShift ? -40 : 0);
            LongSupplier sizes = sizes();
            PerRow count = column(
                    1,
                    "",
                    "int64",
                    () -> least + Math.min(Long.MAX_VALUE - 1, sizes.getAsLong()),
                    n -> random.oneIn(9) ? null : n);
            arguments.subList(index, Math.min(index + 1, arguments.size())).clear();
            arguments.add(index, count);
        }
        boolean keepsFrame = isShift || function.equals("ntile") || (function.equals("nth_value") && random.oneIn(2));
        boolean isOrdered = extremes && !keepsFrame && arguments.equals(call.arguments()) && random.oneIn(6);
        return new CallCase(
                function,
                arguments,
                call.modifiers(),
                call.minCount(),
                window,
                keepsFrame ? call.frame() : frame(),
                isOrdered ? List.of(random.key("k1")) : List.of());
    }

    FrameCase frame() {
        FrameCase constant = random.frame(table, window);
        Unit unit = constant.unit() == Unit.RANGE && !hasDistances() ? Unit.ROWS : constant.unit();
        int perRowEnds = random.pick(1, 1, 2, 3);
        return new FrameCase(
                unit,
                (perRowEnds & 1) == 0 ? constant.start() : offset(unit, random.pick(-1, -1, -1, 1)),
                (perRowEnds & 2) == 0 ? constant.end() : offset(unit, random.pick(-1, 1, 1)),
                random.oneIn(4) ? random.pick(Exclusion.values()) : Exclusion.NO_OTHERS);
    }

    private ArrowType key() {
        return table.column(window.orderBy().get(0).column()).field().getType();
    }

    private boolean hasDistances() {
        return window.orderBy().size() == 1
                && switch (key().getTypeID()) {
                    case Int, FloatingPoint, Decimal, Date, Timestamp, Time, Duration -> true;
                    default -> false;
                };
    }

    private PerRow offset(Unit unit, int sign) {
        LongSupplier sizes = sizes();
        if (unit != Unit.RANGE) {
            return number(sign, sizes, 1);
        }
        LongSupplier few = () -> sizes.getAsLong() % 100;
        return switch (key().getTypeID()) {
            case Int, FloatingPoint, Decimal -> number(sign, sizes, 4);
            case Date, Timestamp ->
                random.oneIn(2)
                        ? duration(sign, few)
                        : column(
                                sign,
                                extremes ? random.pick("DAY", "MONTH", "CALENDAR DAY") : random.pick("DAY", "MONTH"),
                                "int32",
                                few,
                                n -> n);
            default -> duration(sign, few);
        };
    }

    private PerRow duration(int sign, LongSupplier steps) {
        Duration step =
                random.pick(Duration.ofSeconds(1), Duration.ofMinutes(30), Duration.ofHours(7), Duration.ofDays(1));
        return column(sign, "", random.pick("duration[s]", "duration[us]", "duration[ns]"), steps, step::multipliedBy);
    }

    /** @param parts into how many a whole number may be divided */
    private PerRow number(int sign, LongSupplier sizes, int parts) {
        return switch (extremes ? random.below(6) : 0) {
            case 1 -> column(sign, "", "uint8", sizes, n -> n % 256);
            case 2 -> column(sign, "", "uint64", sizes, BigInteger::valueOf);
            case 3 ->
                column(
                        sign,
                        "",
                        "float64",
                        sizes,
                        n -> n == Long.MAX_VALUE ? Double.POSITIVE_INFINITY : (n % 10_000) / (double) parts);
            case 4 ->
                column(
                        sign,
                        "",
                        "decimal128(25, 2)",
                        sizes,
                        n -> BigDecimal.valueOf(n).multiply(BigDecimal.valueOf(100 / parts, 2)));
            default -> column(sign, "", "int64", sizes, n -> n);
        };
    }

    /** Mostly small, so that a part of a partition forgets rows. */
    private LongSupplier sizes() {
        int limit = random.pick(1, 2, 4, 4, 12, 80, table.rowCount() + 2);
        int rarity = extremes && random.oneIn(5) ? 20 : Integer.MAX_VALUE;
        return () -> random.oneIn(rarity) ? Long.MAX_VALUE >> random.pick(0, 0, 1, 20, 31, 32) : random.below(limit);
    }

    private PerRow column(int sign, String unit, String type, LongSupplier sizes, LongFunction<Object> value) {
        String name = "n" + table.columns().size();
        table = table.withColumn(
                name,
                type,
                Stream.generate(() -> value.apply(sizes.getAsLong()))
                        .limit(table.rowCount())
                        .toList());
        return new PerRow(name, sign, unit);
    }
}
