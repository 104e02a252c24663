package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Comparisons that involve an ordered dictionary, whose entries are its <em>levels</em>. Two values that are levels
 * compare by position, as they sort, and any other two by value. Two dictionaries give positions only if one has all
 * the levels of the other, in the same order. Levels are data, so all this is settled when the plan runs.
 */
public final class Levels {
    private Levels() {}

    /** The first ordered dictionary behind any of the expressions. */
    public static @Nullable BoundExpr among(List<BoundExpr> exprs) {
        return exprs.stream()
                .map(BoundExpr::levels)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** An expression that takes each row from one of the choices, made to compare as they do. */
    public static BoundExpr keep(BoundExpr chosen, List<BoundExpr> choices) {
        return chosen.withLevels(among(choices));
    }

    /** As {@link Comparisons#bind}, but by position where there is one. */
    public static BoundExpr compare(int outcomes, List<BoundExpr> given) {
        List<BoundExpr> operands = Comparisons.align(given);
        BoundExpr byValue = Comparisons.ofAligned(outcomes, operands);
        List<BoundExpr> dictionaries = given.stream()
                .map(BoundExpr::levels)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        boolean asksOrder = ((outcomes & Comparisons.LESS) == 0) != ((outcomes & Comparisons.GREATER) == 0);
        if (!asksOrder
                || dictionaries.isEmpty()
                || !dictionaries.stream().allMatch(levels -> sharesLanes(levels, operands.get(0)))) {
            return byValue;
        }
        List<BoundExpr> positions = operands.stream()
                .map(operand -> position(operand, dictionaries))
                .toList();
        return Choices.coalesce(List.of(Comparisons.ofAligned(outcomes, positions), byValue));
    }

    private static boolean sharesLanes(BoundExpr levels, BoundExpr operand) {
        return levels.kind() != Kind.NULL
                && (Casts.widens(levels.type(), operand.type()) || Casts.widens(operand.type(), levels.type()));
    }

    /** Whether an expression is the position of a value among levels. */
    public static boolean isPosition(BoundExpr expr) {
        return expr.operation() instanceof Operation.Columnwise function
                && function.name().matches("(?s)level(\\[.*)?");
    }

    /** The position of each value among the levels; null if it has none. */
    private static BoundExpr position(BoundExpr value, List<BoundExpr> dictionaries) {
        Object constant = Membership.literal(value);
        List<BoundExpr> operands = new ArrayList<>(dictionaries);
        if (constant == null) {
            operands.add(value);
        }
        String name = constant == null ? "level" : "level[" + value.type() + " " + constant + "]";
        return Nesting.columnwise(name, ValueType.INT64, operands, (in, batches, context) -> {
            ValueIndex levels = index(in.get(0), in.get(dictionaries.size() - 1));
            if (constant == null) {
                Column values = in.get(in.size() - 1);
                return write(batches, context, (from, count, into, at) -> {
                    values.read(from, count, into, 0);
                    locate(levels, into, count);
                });
            }
            Lane one = Lane.withRoomFor(1);
            Values.set(constant, value.type(), one, 0);
            int position = levels.find(one, 0);
            return write(batches, context, (from, count, into, at) -> {
                Arrays.fill(into.values(), 0, count, position);
                Arrays.fill(into.valid(), 0, count, (byte) (position == ValueIndex.ABSENT ? 0 : 1));
            });
        });
    }

    /** The levels of the column that has more, or none if the other's contradict them. */
    private static ValueIndex index(Column first, Column second) {
        List<Column> bySize = Stream.of(first, second)
                .map(column -> Objects.requireNonNull(column.dictionary()))
                .sorted(Comparator.comparingInt(Column::rows))
                .toList();
        Kind kind = first.type().kind();
        Column fewer = bySize.get(0);
        Column more = bySize.get(1);
        Lane entries = entries(more);
        ValueIndex levels = new ValueIndex(kind, entries, more.rows());
        return first.type().equals(second.type()) || followsOrder(fewer, levels)
                ? levels
                : new ValueIndex(kind, entries, 0);
    }

    private static boolean followsOrder(Column dictionary, ValueIndex levels) {
        Lane entries = entries(dictionary);
        int previous = 0;
        for (int i = 0; i < dictionary.rows(); i++) {
            int position = entries.valid()[i] == 0 ? previous : levels.find(entries, i);
            if (position < previous) {
                return false;
            }
            previous = position;
        }
        return true;
    }

    private static Lane entries(Column dictionary) {
        Lane lane = Lane.withRoomFor(dictionary.rows());
        dictionary.read(0, dictionary.rows(), lane, 0);
        return lane;
    }

    /** Replaces values by their positions. */
    private static void locate(ValueIndex levels, Lane lane, int rows) {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        for (int i = 0; i < rows; i++) {
            values[i] = valid[i] == 0 ? ValueIndex.ABSENT : levels.find(lane, i);
            valid[i] = (byte) (values[i] == ValueIndex.ABSENT ? 0 : 1);
        }
    }

    private static Column write(Batches batches, Context context, LaneReader positions) {
        try (ColumnWriter writer = new ColumnWriter(ValueType.INT64, batches, context)) {
            context.workers().forRanges(batches.rows(), context.sizes().tile(), (from, to, scratch) -> {
                Lane lane = Lane.withRoomFor(to - from);
                positions.read(from, to - from, lane, 0);
                writer.write(from, to - from, lane, 0);
            });
            return writer.finish();
        }
    }
}
