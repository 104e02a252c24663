package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.WindowPlan;
import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.exec.SortedPages;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.PlanAccess;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.window.WindowState;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Runs a plan on one sorted partition that is cut into pages. After each page it does what a process that stops would:
 * writes the state and the kept rows out as bytes, and goes on from what it reads back.
 *
 * @param pageRows gives the size of one page after another
 * @param writes false copies the state instead, as a user's aggregate needs
 */
record CutRun(Run run, IntSupplier pageRows, boolean writes) {
    TestTable apply(WindowPlan request, TestTable sorted) {
        return run.withTiles(() -> sorted.asRoot((root, dictionaries, allocator) -> {
            Plan plan = PlanAccess.bind(request, root.getSchema(), dictionaries);
            try (Context context = Context.open(allocator, run.options());
                    Table input = Table.of(root, dictionaries);
                    SlotTable slotTable = new SlotTable(plan.slots(), input.batches())) {
                for (int slot = 0; slot < input.columns().size(); slot++) {
                    slotTable.lend(slot, input.columns().get(slot));
                }
                List<Integer> all =
                        IntStream.range(0, plan.slots().size()).boxed().toList();
                for (Stage stage : plan.stages()) {
                    if (stage instanceof Stage.Windowed windowed) {
                        runInPages(windowed, plan, slotTable, context);
                    } else {
                        Execution.run(
                                new Plan(plan.slots(), List.of(stage), all, plan.schema(), List.of()),
                                slotTable,
                                context,
                                done -> {});
                    }
                }
                List<Column> columns =
                        plan.results().stream().map(slotTable::get).toList();
                try (Table result = input.with(plan.schema(), columns, slotTable.batches());
                        VectorSchemaRoot results = result.toRoot(allocator)) {
                    return Tables.read(results, dictionaries);
                }
            }
        }));
    }

    private void runInPages(Stage.Windowed stage, Plan plan, SlotTable slotTable, Context context) {
        List<Integer> results =
                stage.assignments().stream().map(Stage.Assignment::slot).toList();
        List<SlotTable> given = new ArrayList<>();
        try (SortedPages pages = new SortedPages(stage, plan.slots(), slotTable.rows())) {
            for (int passes = pages.isSummarizing() ? 2 : 1; passes > 0; passes--) {
                for (int from = 0, count; from < slotTable.rows(); from += count) {
                    count = Math.min(pageRows.getAsInt(), slotTable.rows() - from);
                    try (SlotTable page = new SlotTable(plan.slots(), Batches.of(count))) {
                        slotTable.copyRange(SortedPages.reads(stage), from, page, context);
                        given.add(pages.push(page, context));
                    }
                    stopAndGoOn(pages, SortedPages.reads(stage), plan, context);
                }
                given.add(pages.finish(context));
            }
            try (SlotTable all = SlotTable.join(
                    given.stream().filter(part -> part.rows() > 0).toList(), results)) {
                assertThat(all.rows()).isEqualTo(slotTable.rows());
                all.copyRange(results, 0, slotTable, context);
            }
        } finally {
            given.forEach(SlotTable::close);
        }
    }

    private void stopAndGoOn(SortedPages pages, List<Integer> slots, Plan plan, Context context) {
        SlotTable kept = new SlotTable(plan.slots(), pages.kept().batches());
        try {
            for (int slot : slots) {
                kept.put(slot, throughBytes(pages.kept().get(slot), context.allocator()));
            }
            WindowState state = pages.state().copy();
            if (writes) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                state.write(new DataOutputStream(bytes));
                state = WindowState.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
            }
            pages.restore(state, kept);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A column on other memory, made from nothing but its type and the bytes of its buffers. */
    private static Column throughBytes(Column column, BufferAllocator allocator) {
        Chunk copy = throughBytes(column.chunks().get(0), allocator);
        Column read = Column.of(column.field(), copy, column.dictionary());
        copy.release();
        return read;
    }

    private static Chunk throughBytes(Chunk chunk, BufferAllocator allocator) {
        List<ArrowBuf> buffers = new ArrayList<>();
        for (ArrowBuf buffer : chunk.buffers()) {
            byte[] bytes = new byte[(int) buffer.writerIndex()];
            buffer.getBytes(0, bytes);
            ArrowBuf read = allocator.buffer(bytes.length);
            read.writeBytes(bytes);
            buffers.add(read);
        }
        List<Chunk> children = chunk.children().stream()
                .map(child -> throughBytes(child, allocator))
                .toList();
        return new Chunk(chunk.rows(), chunk.nulls(), buffers, children);
    }
}
