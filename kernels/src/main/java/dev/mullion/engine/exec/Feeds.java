package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.LaneReader;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the {@link Feed} of each input of a stage's programs, once. They may be read until this is closed. */
final class Feeds implements AutoCloseable {
    private final Sheet sheet;
    private final KeyEncoder encoder;
    private final Map<Term, Feed> feeds = new HashMap<>();

    Feeds(Sheet sheet, Context context) {
        this.sheet = sheet;
        encoder = new KeyEncoder(context);
    }

    List<Feed> of(List<Term> inputs) {
        return inputs.stream().map(this::of).toList();
    }

    Feed of(Term input) {
        return feeds.computeIfAbsent(input, this::open);
    }

    private Feed open(Term input) {
        Term source = input.operation() instanceof View ? input.operands().get(0) : input;
        Column column = sheet.get(((Operation.Input) source.operation()).slot());
        LaneReader reader = column::read;
        if (input.operation() instanceof View view) {
            reader = view == View.RANKS ? encoder.ranks(column) : column::readRowNumbers;
        }
        return new Feed(reader, input.kind() == Kind.DECIMAL, column.mayHaveNulls());
    }

    /** Has an input read from a copy from now on. */
    void redirect(Term input, LaneReader copy) {
        Feed feed = of(input);
        feeds.put(input, new Feed(copy, feed.wide(), feed.nullable()));
    }

    @Override
    public void close() {
        encoder.close();
    }
}
