package dev.mullion.engine.spill;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.RowOrigins;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.Progress;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** One run of a plan on the batches of a reader, which starts when the result is first asked for. */
public final class BatchRun implements TableReader.Source {
    private final Plan plan;
    private final ArrowReader input;
    private final @Nullable TableSource source;
    private final BufferAllocator allocator;
    private final Options options;
    private final SpillFile.Disk disk;

    /** What the run holds, the latest first. */
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private @Nullable Delivery delivery;
    private boolean closed;

    BatchRun(
            Plan plan,
            ArrowReader input,
            @Nullable TableSource source,
            BufferAllocator allocator,
            Options options,
            SpillFile.Disk disk) {
        this.plan = plan;
        this.input = input;
        this.source = source;
        this.allocator = allocator;
        this.options = options;
        this.disk = disk;
        if (source != null) {
            resources.push(input);
        }
    }

    /** A run on a reader that stays the caller's. */
    public static BatchRun of(Plan plan, ArrowReader input, BufferAllocator allocator, Options options) {
        return new BatchRun(plan, input, null, allocator, options, SpillFile.Disk.LOCAL);
    }

    /** The same, with each temporary file read and written through a channel of the caller's making. */
    public static BatchRun of(
            Plan plan,
            ArrowReader input,
            BufferAllocator allocator,
            Options options,
            UnaryOperator<SeekableByteChannel> files) {
        return new BatchRun(
                plan,
                input,
                null,
                allocator,
                options,
                directory -> files.apply(SpillFile.Disk.LOCAL.create(directory)));
    }

    /** By estimate, a memory limit under which a plan runs on so many rows and bytes without temporary files. */
    public static long memoryFor(Plan plan, long rows, long bytes, BufferAllocator allocator) {
        long need = new Budget(allocator, Options.defaults().withMemoryLimit(Long.MAX_VALUE)).need(plan, rows, bytes);
        // An allocator rounds buffers up.
        return need + need / 2;
    }

    /** A run that takes over the first reader of a source, and may open another. */
    public static BatchRun of(
            Plan plan, ArrowReader first, TableSource source, BufferAllocator allocator, Options options) {
        return new BatchRun(plan, first, source, allocator, options, SpillFile.Disk.LOCAL);
    }

    @Override
    public @Nullable Table next() throws IOException {
        return next(failure ->
                source instanceof RowOrigins origins ? failure.toDataException(origins) : failure.toDataException());
    }

    /** Like {@link #next()}, for a caller that words the error of a failed row itself. */
    public @Nullable Table next(Function<RowFailure, DataException> wording) throws IOException {
        if (closed) {
            throw new IllegalStateException("the result was closed, or its run has failed");
        }
        try {
            Workers.checkInterrupt();
            if (delivery == null) {
                delivery = start();
            }
            Table batch = delivery.next();
            if (batch == null) {
                close();
            }
            return batch;
        } catch (OutOfMemoryException | OutOfMemoryError e) {
            throw Context.explain(e);
        } catch (RowFailure e) {
            throw wording.apply(e);
        } catch (IOException e) {
            // An interrupt closes the channel that a reader is waiting on.
            Workers.checkInterrupt();
            throw e;
        }
    }

    private Delivery start() throws IOException {
        Schema schema = input.getVectorSchemaRoot().getSchema();
        Passes needed = Passes.of(plan, schema.getFields().size(), source != null);
        Passes planned = source instanceof RowOrigins ? needed.tracingFailures(plan) : needed;
        Spill spill = hold(new Spill(plan, allocator, options, disk));
        try (FirstPass first = new FirstPass(spill, stages(planned, spill), planned.kept(), planned.numbersRows())) {
            read(first, planned.firstReading(schema));
            Passes passes = first.leavesRoom() ? planned.withoutRereading() : planned;
            Plan stages = stages(passes, spill);
            Computed computed = hold(new Computed(spill, stages));
            computed.compute(first, new Meter(options.progress(), Progress.Phase.COMPUTING));
            SecondPass second = source == null || passes.passed().isEmpty()
                    ? null
                    : hold(new SecondPass(
                            spill, reopen(source, schema, passes.passed()), passes.passed(), first.inputSizes()));
            BatchSizes sizes = computed.formerSizes();
            Supplier<@Nullable SlotTable> batches = sizes == null
                    ? computed::next
                    : hold(new BatchSplitter(spill, stages.results(), computed::next, sizes))::next;
            return new Delivery(spill, passes, batches, computed.rows(), second);
        }
    }

    /** The plan without the results that the second pass brings. */
    private Plan stages(Passes passes, Spill spill) {
        Set<Integer> results = new LinkedHashSet<>(plan.results());
        passes.passed().forEach(results::remove);
        if (passes.numbersRows()) {
            results.add(spill.positionSlot());
        }
        return spill.plan(plan.stages(), results);
    }

    private void read(FirstPass first, List<Integer> needed) throws IOException {
        Reading reading = Reading.ofAll(input);
        if (source != null && needed.size() < reading.columns().size() && Reading.skipsColumns(source)) {
            reading = reopen(source, input.getVectorSchemaRoot().getSchema(), needed);
            resources.remove(input);
            input.close();
        }
        ArrowReader reader = reading.reader();
        OptionalLong size = source == null ? OptionalLong.empty() : source.size();
        Meter meter = new Meter(options.progress(), Progress.Phase.READING);
        first.read(reading, () -> {
            if (size.isPresent()) {
                meter.set(reader.bytesRead(), size.getAsLong());
            } else {
                options.progress().update(Progress.Phase.READING, Double.NaN);
            }
        });
        meter.set(1);
        if (resources.remove(reader)) {
            reader.close();
        }
    }

    private Reading reopen(TableSource table, Schema schema, List<Integer> columns) throws IOException {
        Reading reading = Reading.skipsColumns(table)
                ? new Reading(hold(table.open(Set.copyOf(columns))), columns)
                : Reading.ofAll(hold(table.open()));
        List<Field> expected = Reading.skipsColumns(table)
                ? columns.stream().map(schema.getFields()::get).toList()
                : schema.getFields();
        if (!reading.reader().getVectorSchemaRoot().getSchema().getFields().equals(expected)) {
            throw SecondPass.changed();
        }
        return reading;
    }

    private <T extends AutoCloseable> T hold(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Joins each computed batch with the columns that pass through. */
    private final class Delivery {
        private final Spill spill;
        private final boolean numbersRows;
        private final Set<Integer> passed;
        private final Supplier<@Nullable SlotTable> batches;
        private final long rows;
        private final @Nullable SecondPass second;
        private final Meter meter = new Meter(options.progress(), Progress.Phase.WRITING);
        private long delivered;

        Delivery(
                Spill spill,
                Passes passes,
                Supplier<@Nullable SlotTable> batches,
                long rows,
                @Nullable SecondPass second) {
            this.spill = spill;
            this.batches = batches;
            this.rows = rows;
            this.second = second;
            numbersRows = passes.numbersRows();
            passed = Set.copyOf(passes.passed());
        }

        @Nullable
        Table next() throws IOException {
            meter.set(delivered, rows);
            SlotTable computed = batches.get();
            if (computed == null) {
                if (second != null) {
                    second.finish();
                }
                return null;
            }
            try (computed;
                    SlotTable through = spill.slotTable(computed.batches())) {
                if (second != null && numbersRows) {
                    second.rows(computed.longs(spill.positionSlot(), 0, computed.rows()), through);
                } else if (second != null) {
                    second.range(delivered, through);
                }
                delivered += through.rows();
                return spill.result(
                        through.rows(),
                        plan.results().stream()
                                .map(slot -> (passed.contains(slot) ? through : computed)
                                        .get(slot)
                                        .chunks()
                                        .get(0))
                                .toList());
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        try {
            AutoCloseables.close(resources);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new DataException("cannot close the input: " + e.getMessage(), e);
        } finally {
            resources.clear();
        }
    }
}
