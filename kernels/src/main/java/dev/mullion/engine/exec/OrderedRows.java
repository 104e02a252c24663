package dev.mullion.engine.exec;

import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.window.Rows;
import java.util.List;

/** One worker's view of a sheet's rows in the order of a window, and of the columns that take their results. */
final class OrderedRows implements Rows.Sorted {
    private final Ordering ordering;
    private final List<Feed> inputs;
    private final Sheet sheet;
    private final Results results;
    private final Scratch scratch = new Scratch();

    /** @param inputs distributed, if the ordering is */
    OrderedRows(Ordering ordering, List<Feed> inputs, Sheet sheet, Results results) {
        this.ordering = ordering;
        this.inputs = inputs;
        this.sheet = sheet;
        this.results = results;
    }

    @Override
    public void load(int input, int from, int to, Lane into) {
        Feed feed = inputs.get(input);
        ordering.load(feed.reader(), feed.wide(), from, to, into, scratch);
    }

    @Override
    public void save(int output, int from, int to, Lane result, int at) {
        ColumnWriter writer = results.writers().get(output);
        Ordering.Sink sink = ordering.isDistributed() ? writer::stage : writer::write;
        ordering.save(result, results.isWide(output), at, from, to, sink, scratch);
    }

    @Override
    public RowFailure failure(int slot, int position, Lane.Fault fault) {
        return sheet.failure(slot, ordering.inputRow(position), fault);
    }

    @Override
    public int nextPartition(int from, int to) {
        return ordering.nextPartition(from, to);
    }

    @Override
    public void readMarks(int from, int to, byte[] into, int at) {
        ordering.readMarks(from, to - from, into, at);
    }

    @Override
    public int savable(int position) {
        return ordering.savable(position);
    }
}
