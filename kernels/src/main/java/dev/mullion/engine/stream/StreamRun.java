package dev.mullion.engine.stream;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.function.Registry;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Planner;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowOrigins;
import dev.mullion.engine.runtime.Sizes;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Query;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A stream of one plan. Each call is a {@link Transaction}, which changes the state only once its result is whole. */
public final class StreamRun {
    private final String request;
    private final Schema schema;
    private final StreamPlan plan;
    private final StreamInput input;
    private final RowCodec arriving;
    private final int[] arrivingFrom;
    private final RowCodec output;
    private final int[] outputFrom;
    private final BufferAllocator allocator;
    private final Options options;
    private final Workers workers;
    private final Sizes sizes = Sizes.configured();
    private final Map<String, String> notes = new TreeMap<>();
    private Pipeline pipeline;
    private @Nullable CompactState compact;
    private long rows;
    private long lateRows;
    private long bytes;
    private boolean finished;
    private long[] returnedIds = {};

    private StreamRun(Plan bound, String request, Schema schema, BufferAllocator allocator, Options options) {
        this.request = request;
        this.schema = schema;
        this.allocator = allocator;
        this.options = options;
        workers = new Workers(options);
        plan = StreamPlan.of(bound, schema.getFields().size());
        input = new StreamInput(schema);
        List<StreamPlan.Step> steps = plan.steps();
        List<Integer> results = plan.plan().results();
        List<Integer> first = steps.isEmpty() ? results : steps.get(0).arriving();
        List<Integer> last =
                steps.isEmpty() ? results : steps.get(steps.size() - 1).leaving();
        arriving = new RowCodec(first.stream().map(schema.getFields()::get).toList());
        arrivingFrom = first.stream().mapToInt(Integer::intValue).toArray();
        output = new RowCodec(plan.plan().schema().getFields());
        outputFrom = results.stream().mapToInt(last::indexOf).toArray();
        pipeline = newPipeline();
    }

    private StreamRun(Query query, String request, Schema schema, BufferAllocator allocator, Options options) {
        this(
                new Planner(schema, Table.NO_DICTIONARIES, Registry.byName()).plan(query),
                request,
                schema,
                allocator,
                options);
    }

    private Pipeline newPipeline() {
        return new Pipeline(plan, options.lateness().orElse(null), allocator);
    }

    /** Starts a stream, whose checkpoints will know their plan by the words of the request. */
    public static StreamRun open(
            Query query,
            String request,
            Schema schema,
            DictionaryProvider dictionaries,
            BufferAllocator allocator,
            Options options) {
        StreamPlan.checkDictionaries(new Planner(schema, dictionaries, Registry.byName()).plan(query));
        return new StreamRun(query, request, StreamInput.plain(schema, dictionaries), allocator, options);
    }

    public static StreamRun resume(
            Query query, String request, Checkpoint checkpoint, BufferAllocator allocator, Options options)
            throws IOException {
        if (!checkpoint.fact("request").equals(request)) {
            throw new RequestException("the checkpoint is of another request, " + checkpoint.fact("request"));
        }
        StreamRun run = new StreamRun(query, request, checkpoint.schema(), allocator, options);
        checkpoint.checkLayout(run.pipeline.layout());
        run.checkStorable();
        run.bytes = checkpoint.restore(run.pipeline.parts(), allocator);
        run.rows = Long.parseLong(checkpoint.fact("rows"));
        run.lateRows = Long.parseLong(checkpoint.fact("late_rows"));
        run.finished = Boolean.parseBoolean(checkpoint.fact("finished"));
        checkpoint.facts().forEach((name, value) -> {
            if (name.startsWith("note.")) {
                run.notes.put(name.substring("note.".length()), value);
            }
        });
        return run;
    }

    /** A run whose states are kept elsewhere, by {@link #load} and {@link #save}. Its schema has no dictionaries. */
    public static StreamRun forManyStates(
            Plan plan, String request, Schema schema, BufferAllocator allocator, Options options) {
        StreamRun run =
                new StreamRun(plan, request, StreamInput.plain(schema, Table.NO_DICTIONARIES), allocator, options);
        run.checkStorable();
        run.compact = new CompactState(List.of(request, run.pipeline.layout()), run.schema, run.pipeline.parts());
        return run;
    }

    /** Replaces the state by one that {@link #save} gave, or by that of no rows. */
    public void load(byte @Nullable [] saved) {
        pipeline.clear();
        CompactState.Loaded loaded = Objects.requireNonNull(compact).read(saved);
        rows = loaded.rows();
        bytes = loaded.heapBytes();
    }

    /** The state, or null if no later row needs any of it. */
    public byte @Nullable [] save() {
        bytes -= pipeline.dropIdle(true);
        return pipeline.partitions() == 0 && pipeline.waitingRows() == 0
                ? null
                : Objects.requireNonNull(compact).write(rows);
    }

    /** The least watermark that may release a row or drop a partition, in the ticks of an ascending time. */
    public OptionalLong nextDue() {
        return pipeline.dueTimes().min();
    }

    private void checkStorable() {
        for (Stage stage : plan.plan().stages()) {
            stage.calls().forEach(call -> call.kernel().checkStorable(call.function()));
        }
    }

    public void checkpoint(OutputStream out) throws IOException {
        checkStorable();
        bytes -= pipeline.dropIdle(true);
        Map<String, String> facts = new TreeMap<>(Map.of(
                "request", request,
                "layout", pipeline.layout(),
                "rows", Long.toString(rows),
                "late_rows", Long.toString(lateRows),
                "waiting_rows", Long.toString(pipeline.waitingRows()),
                "partitions", Long.toString(pipeline.partitions()),
                "finished", Boolean.toString(finished)));
        pipeline.describeWatermark().ifPresent(watermark -> facts.put("watermark", watermark));
        notes.forEach((name, value) -> facts.put("note." + name, value));
        Checkpoint.write(schema, facts, pipeline.parts(), out, allocator);
    }

    /** What a caller wants stored with the state, by name. */
    public Map<String, String> notes() {
        return notes;
    }

    public StreamPlan plan() {
        return plan;
    }

    public Schema inputSchema() {
        return schema;
    }

    public Schema outputSchema() {
        return plan.plan().schema();
    }

    /** If a push failed for a late row, what is wrong with it, without the library's advice on what to do. */
    public static Optional<String> lateRow(DataException failure) {
        return Optional.of(failure.reason())
                .filter(reason -> reason.startsWith(LateRows.REASON))
                .map(reason -> reason.replace(LateRows.ADVICE, ""));
    }

    /** The numbers in the stream of the rows that the last call returned, by which two results can be merged. */
    public long[] returnedIds() {
        return returnedIds;
    }

    public long waitingRows() {
        return pipeline.waitingRows();
    }

    public long lateRows() {
        return lateRows;
    }

    public long stateBytes() {
        bytes -= pipeline.dropIdle(true);
        return bytes;
    }

    /** Adds rows. The origins say where the user finds them, if not by their numbers in the batch. */
    public VectorSchemaRoot push(
            VectorSchemaRoot batch, DictionaryProvider dictionaries, @Nullable RowOrigins origins) {
        return call(batch, dictionaries, origins, null, Transaction.Ending.NONE);
    }

    public VectorSchemaRoot peek(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
        return call(batch, dictionaries, null, null, Transaction.Ending.TOUCHED);
    }

    public VectorSchemaRoot advance(Object watermark) {
        return call(null, Table.NO_DICTIONARIES, null, pipeline.watermarkAt(watermark), Transaction.Ending.NONE);
    }

    /** A push and then an advance, as one call. */
    public VectorSchemaRoot pushAndAdvance(VectorSchemaRoot batch, Object watermark) {
        return call(batch, Table.NO_DICTIONARIES, null, pipeline.watermarkAt(watermark), Transaction.Ending.NONE);
    }

    public VectorSchemaRoot advanceToLatest() {
        return call(null, Table.NO_DICTIONARIES, null, pipeline.watermarkAtLatest(), Transaction.Ending.NONE);
    }

    public VectorSchemaRoot finish() {
        VectorSchemaRoot rest = call(null, Table.NO_DICTIONARIES, null, null, Transaction.Ending.ALL);
        release();
        return rest;
    }

    /** Ends the stream, and lets go of its state. */
    public void release() {
        finished = true;
        bytes = 0;
        pipeline = newPipeline();
    }

    private VectorSchemaRoot call(
            @Nullable VectorSchemaRoot batch,
            DictionaryProvider dictionaries,
            @Nullable RowOrigins origins,
            @Nullable Watermark watermark,
            Transaction.Ending ending) {
        if (finished) {
            throw new RequestException("the stream has finished, and takes no more rows");
        }
        Workers.checkInterrupt();
        try (Context context = Context.open(allocator, options, workers, sizes)) {
            return context.explainingExhaustion(() -> {
                BitSet late = new BitSet();
                while (true) {
                    try (Transaction transaction = new Transaction(context, rows, origins)) {
                        Cells cells =
                                batch == null ? input.none(transaction) : input.take(batch, dictionaries, transaction);
                        try {
                            return attempt(cells, late, watermark, ending, transaction);
                        } catch (LateRows found) {
                            if (options.lateRows().isEmpty() || ending != Transaction.Ending.NONE) {
                                throw transaction.explain(found.first(), found.ids());
                            }
                            LongStream.of(found.ids()).forEach(id -> late.set(Math.toIntExact(id - rows)));
                        }
                    }
                }
            });
        }
    }

    private VectorSchemaRoot attempt(
            Cells cells,
            BitSet late,
            @Nullable Watermark watermark,
            Transaction.Ending ending,
            Transaction transaction) {
        long[] ids = new long[cells.rows()];
        Arrays.setAll(ids, row -> rows + row);
        NumberedRows given = new NumberedRows(cells.only(arriving, arrivingFrom), ids);
        NumberedRows done = pipeline.run(
                late.isEmpty() ? given : given.where(row -> !late.get(row)), watermark, ending, transaction);
        if (ending == Transaction.Ending.TOUCHED) {
            long[] doneIds = done.ids();
            done = done.where(row -> transaction.isNew(doneIds[row]));
        }
        done = done.inOrderOfArrival();
        returnedIds = done.ids();
        VectorSchemaRoot result = rootOf(done.cells().only(output, outputFrom), outputSchema());
        try {
            if (ending == Transaction.Ending.NONE) {
                checkRoom(transaction.growth());
                setAside(new NumberedRows(cells, ids), late);
                transaction.commit();
                rows += cells.rows();
                lateRows += late.cardinality();
                bytes += transaction.growth() - pipeline.dropIdle(false);
            }
            return result;
        } catch (RuntimeException | Error failure) {
            result.close();
            throw failure;
        }
    }

    private void checkRoom(long growth) {
        long limit = options.memoryLimit().orElse(allocator.getLimit());
        if (growth > 0 && bytes + growth > limit) {
            throw new DataException("out of memory: the stream's state would grow to " + (bytes + growth)
                    + " bytes, past the limit of " + limit + "; raise it, narrow the frames, or advance the watermark");
        }
    }

    private void setAside(NumberedRows all, BitSet late) {
        if (!late.isEmpty()) {
            try (VectorSchemaRoot aside = rootOf(all.where(late::get).cells(), schema)) {
                options.lateRows().orElseThrow().accept(aside);
            }
        }
    }

    private VectorSchemaRoot rootOf(Cells cells, Schema of) {
        cells.makeColumns();
        List<Column> columns = new ArrayList<>();
        for (int column = 0; column < of.getFields().size(); column++) {
            columns.add(cells.column(column));
        }
        return new Table(of, Batches.of(cells.rows()), columns, Map.of()).toRoot(allocator);
    }
}
