package dev.mullion.oracle;

import dev.mullion.testing.TestTable;
import dev.mullion.testing.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** One partition in sorted order. It finds a frame by asking of every row whether it belongs. */
final class SlowPartition {
    private final TestTable table;
    private final WindowCase window;
    private final List<Integer> rows;
    private final int[] groups;

    private SlowPartition(TestTable table, WindowCase window, List<Integer> rows) {
        this.table = table;
        this.window = window;
        this.rows = rows;
        this.groups = new int[rows.size()];
        Comparator<Integer> order = KeyCase.rowOrder(window.orderBy(), table);
        for (int i = 1; i < rows.size(); i++) {
            groups[i] = groups[i - 1] + (order.compare(rows.get(i - 1), rows.get(i)) == 0 ? 0 : 1);
        }
    }

    static List<SlowPartition> of(TestTable table, WindowCase window) {
        Map<Integer, List<Integer>> partitions = new TreeMap<>(KeyCase.rowOrder(window.partitionKeys(), table));
        for (int row : KeyCase.sortedRows(window.orderBy(), table)) {
            partitions.computeIfAbsent(row, unused -> new ArrayList<>()).add(row);
        }
        return partitions.values().stream()
                .map(rows -> new SlowPartition(table, window, rows))
                .toList();
    }

    int size() {
        return rows.size();
    }

    /** The input row at a position. */
    int row(int position) {
        return rows.get(position);
    }

    /** How many groups of peers come before a position's. */
    int group(int position) {
        return groups[position];
    }

    List<Object> values(String column) {
        return table.column(column).take(rows).values();
    }

    /** Compares positions by some keys. */
    Comparator<Integer> order(List<KeyCase> keys) {
        return Comparator.comparing(rows::get, KeyCase.rowOrder(keys, table));
    }

    /** Gives the positions in each position's frame. */
    IntFunction<int[]> frames(FrameCase frame) {
        IntFunction<IntUnaryOperator> sideOfStart = sides(frame.unit(), frame.start());
        IntFunction<IntUnaryOperator> sideOfEnd = sides(frame.unit(), frame.end());
        return current -> {
            IntUnaryOperator start = sideOfStart.apply(current);
            IntUnaryOperator end = sideOfEnd.apply(current);
            return IntStream.range(0, size())
                    .filter(i -> start.applyAsInt(i) >= 0 && end.applyAsInt(i) <= 0)
                    .filter(i -> switch (frame.exclusion()) {
                        case NO_OTHERS -> true;
                        case CURRENT_ROW -> i != current;
                        case GROUP -> groups[i] != groups[current];
                        case TIES -> groups[i] != groups[current] || i == current;
                    })
                    .toArray();
        };
    }

    /** Compares a position with the current row's bound: negative before it, zero on it, positive after it. */
    private IntFunction<IntUnaryOperator> sides(FrameCase.Unit unit, Object offset) {
        if (offset == null) {
            return current -> i -> 0;
        } else if (offset instanceof PerRow perRow) {
            List<Object> values = values(perRow.column());
            return current -> sides(unit, perRow.offset(values.get(current))).apply(current);
        } else if (unit == FrameCase.Unit.ROWS) {
            long rows = ((Number) offset).longValue();
            return current -> i -> Long.compare(i - current, rows);
        } else if (unit == FrameCase.Unit.GROUPS) {
            long steps = ((Number) offset).longValue();
            return current -> i -> Long.compare(groups[i] - groups[current], steps);
        } else if (FrameCase.amount(offset).signum() == 0) {
            return sides(FrameCase.Unit.GROUPS, 0L);
        }
        KeyCase key = window.orderBy().get(0);
        Comparator<Object> order = key.valueOrder(table);
        List<Object> keys = values(key.column());
        List<Object> numbers = keys.stream()
                .map(value -> value == null || value instanceof Double ? value : Values.exact(value))
                .toList();
        return current -> {
            if (keys.get(current) instanceof Double own
                    && own.isInfinite()
                    && offset.equals(key.descending() ? own : -own)) {
                // Infinity minus infinity: every number is on this bound.
                return i -> keys.get(i) instanceof Double other && !other.isNaN() ? 0 : order.compare(keys.get(i), own);
            }
            Object bound = keys.get(current) == null ? null : moved(key, keys.get(current), offset);
            return i -> order.compare(numbers.get(i), bound);
        };
    }

    private Object moved(KeyCase key, Object value, Object offset) {
        BigDecimal amount = key.descending() ? FrameCase.amount(offset).negate() : FrameCase.amount(offset);
        if (value instanceof Double number) {
            boolean single = table.type(key.column()).equals("float32") && Float.isFinite(amount.floatValue());
            return single ? number.floatValue() + amount.floatValue() : number + amount.doubleValue();
        } else if (!(offset instanceof Period)) {
            return Values.exact(value).add(amount);
        }
        Period period = key.descending() ? ((Period) offset).negated() : (Period) offset;
        if (value instanceof LocalDate date) {
            return Values.exact(date.plus(period));
        } else if (value instanceof LocalDateTime stamp) {
            return Values.exact(stamp.plus(period));
        }
        ZoneId zone = ZoneId.of(
                ((ArrowType.Timestamp) table.column(key.column()).field().getType()).getTimezone());
        return Values.exact(((Instant) value).atZone(zone).plus(period).toInstant());
    }
}
