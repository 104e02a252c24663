package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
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

    private Feed open(BoundExpr input) {
        BoundExpr source = input.operation() instanceof View ? input.operands().get(0) : input;
        Column column = slotTable.get(((Operation.Input) source.operation()).slot());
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

    @Override
    public void close() {
        encoder.close();
    }
}
