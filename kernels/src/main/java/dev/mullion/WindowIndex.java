package dev.mullion;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.function.Registry;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Planner;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.ArrowSetup;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Call;
import dev.mullion.model.Expr;
import dev.mullion.model.Frame;
import dev.mullion.model.Options;
import dev.mullion.model.Window;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Query;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * A table partitioned and sorted once, for any number of functions afterwards. It holds 1 to 9 bytes a row, and is
 * valid while its root is open and unchanged. Threads may evaluate on one index at the same time, but not while it is
 * closed.
 *
 * <p>It also keeps the first four columns that its calls read in sorted order, so that later calls need not move them.
 * Each takes up to 9 bytes a row, or 17 for decimals. None is kept under {@link Options#withMemoryLimit}, or if it would
 * take over a sixteenth of what the allocator has left.
 */
public final class WindowIndex implements AutoCloseable {
    private final WindowSpec window;
    private final Table table;
    private final DictionaryProvider dictionaries;
    private final Options options;
    private final Context context;
    private final SortIndex sortIndex;
    private volatile boolean closed;

    private WindowIndex(
            WindowSpec window, Table table, DictionaryProvider dictionaries, Options options, Context context) {
        this.dictionaries = dictionaries;
        this.window = window;
        this.table = table;
        this.options = options;
        this.context = context;
        Planner planner = planner();
        WindowOrder windowOrder = planner.arrange(window);
        sortIndex = Execution.order(planner.planFor(windowOrder.slots()), windowOrder, table, context);
        context.memory().trim();
        if (options.memoryLimit().isEmpty()) {
            sortIndex.keepSorted(table.columns(), context.memory());
        }
    }

    /** Partitions and sorts the input, which is borrowed. The index is the caller's to close. */
    public static WindowIndex build(Window window, VectorSchemaRoot input, BufferAllocator allocator) {
        return build(window, input, Table.NO_DICTIONARIES, allocator, Options.defaults());
    }

    /** Builds an index with these options, which also serve every evaluation. */
    public static WindowIndex build(Window window, VectorSchemaRoot input, BufferAllocator allocator, Options options) {
        return build(window, input, Table.NO_DICTIONARIES, allocator, options);
    }

    /** Builds an index of a table with dictionary columns. */
    public static WindowIndex build(
            Window window, VectorSchemaRoot input, DictionaryProvider dictionaries, BufferAllocator allocator) {
        return build(window, input, dictionaries, allocator, Options.defaults());
    }

    /** Builds an index of a table with dictionary columns, with these options. */
    public static WindowIndex build(
            Window window,
            VectorSchemaRoot input,
            DictionaryProvider dictionaries,
            BufferAllocator allocator,
            Options options) {
        ArrowSetup.check();
        Table table = Table.of(input, dictionaries);
        Context context = Context.open(allocator, options);
        try {
            return new WindowIndex((WindowSpec) window, table, dictionaries, options, context);
        } catch (RuntimeException | Error failure) {
            context.close();
            table.close();
            throw failure;
        }
    }

    /** A function's values with the default frame, in input order. The vector is the caller's to close. */
    public FieldVector evaluate(Call call) {
        return evaluate(call, call.over(window));
    }

    /** A function's values on a frame, in input order. The vector is the caller's to close. */
    public FieldVector evaluate(Call call, Frame frame) {
        return evaluate(call, call.over(window, frame));
    }

    private FieldVector evaluate(Call call, Expr value) {
        if (closed) {
            throw new IllegalStateException("the index is closed");
        }
        Planner planner = planner();
        Map<WindowOrder, SortIndex> given = Map.of(planner.arrange(window), sortIndex);
        Item output = new Item.Named(Node.of(value), ((CallSpec) call).function(), false);
        Plan plan = planner.plan(
                new Query(List.of(new Step.Select(List.of(output), null, List.of(), 0, Step.Select.NO_LIMIT))));
        try (Table result = Execution.run(plan, table, given, context.allocator(), options)) {
            return result.columns().get(0).share(0, plan.schema().getFields().get(0), context.allocator());
        }
    }

    private Planner planner() {
        return new Planner(table.schema(), dictionaries, Registry.byName());
    }

    @Override
    public void close() {
        closed = true;
        context.close();
        table.close();
    }
}
