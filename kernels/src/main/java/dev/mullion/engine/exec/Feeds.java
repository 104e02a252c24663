package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the {@link Feed} of each input of a stage's programs, once. They may be read until this is closed. */
final class Feeds implements AutoCloseable {
    private final SlotTable slotTable;
    private final KeyEncoder encoder;
    private final Map<BoundExpr, Feed> feeds = new HashMap<>();

    Feeds(SlotTable slotTable, Context context) {
        this.slotTable = slotTable;
        encoder = new KeyEncoder(context);
    }

    List<Feed> of(List<BoundExpr> inputs) {
        return inputs.stream().map(this::of).toList();
    }

    Feed of(BoundExpr input) {
        return feeds.computeIfAbsent(input, this::open);
    }

    private Column column(BoundExpr input) {
        BoundExpr source = input.operation() instanceof View ? input.operands().get(0) : input;
        return slotTable.get(((Operation.Input) source.operation()).slot());
    }

    private Feed open(BoundExpr input) {
        Column column = column(input);
        LaneReader reader = column::read;
        if (input.operation() instanceof View view) {
            reader = view == View.RANKS ? encoder.ranks(column) : column::readRowNumbers;
        }
        return new Feed(reader, input.kind() == Kind.DECIMAL, column.mayHaveNulls());
    }

    /** Has an input read from a copy from now on. */
    void redirect(BoundExpr input, LaneReader copy) {
        Feed feed = of(input);
        feeds.put(input, new Feed(copy, feed.wide(), feed.nullable()));
    }

    /** Has inputs read from the sorted copies that the sort index keeps, if it does. Returns the other inputs. */
    List<BoundExpr> redirectToSorted(List<BoundExpr> inputs, SortIndex sortIndex, Context context) {
        List<BoundExpr> others = new ArrayList<>();
        for (BoundExpr input : inputs) {
            Column column = column(input);
            boolean wide = input.kind() == Kind.DECIMAL;
            sortIndex
                    .sortedColumns()
                    .flatMap(kept ->
                            kept.of(column, input.operation(), () -> open(input).reader(), wide, context))
                    .ifPresentOrElse(
                            copy -> feeds.put(input, new Feed(copy, wide, column.mayHaveNulls(), true)),
                            () -> others.add(input));
        }
        return others;
    }

    @Override
    public void close() {
        encoder.close();
    }
}
