package dev.mullion;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.function.Registry;
import dev.mullion.engine.plan.Explanation;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.PlanAccess;
import dev.mullion.engine.plan.Planner;
import dev.mullion.engine.runtime.ArrowSetup;
import dev.mullion.engine.spill.BatchRun;
import dev.mullion.engine.stream.Checkpoint;
import dev.mullion.engine.stream.StreamRun;
import dev.mullion.model.Aggregate;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.Output;
import dev.mullion.model.TableSource;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Query;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A request, ready to run on any table that has the columns it names. A plan is immutable and thread-safe, and can be
 * serialized for the same version of Mullion.
 *
 * <p>Inputs are borrowed and stay as they were. A result shares their columns without copying, outlives them, and is
 * the caller's to close. A request that does not fit the input throws {@link dev.mullion.model.RequestException} before
 * any data is read; bad data throws {@link DataException}; and an interrupt of the calling thread throws
 * {@link java.util.concurrent.CancellationException}. In each case all that the run allocated is freed.
 */
public final class WindowPlan implements Serializable {
    private static final long serialVersionUID = 2;

    static {
        PlanAccess.install(plan -> ((WindowPlan) plan).query, plan -> ((WindowPlan) plan).request.identity());
    }

    private final Request request;
    private final Map<String, Aggregate<?>> aggregates;
    private final transient Query query;

    /** A pipeline applies one plan to batch after batch of the same schema, and should bind it once. */
    private transient volatile @Nullable Binding latest;

    private record Binding(Schema schema, List<Field> dictionaries, Plan plan) {}

    WindowPlan(Request request) {
        this(request, Map.of(), request.toQuery());
    }

    private WindowPlan(Request request, Map<String, Aggregate<?>> aggregates, Query parsed) {
        ArrowSetup.checkVersion();
        this.request = request;
        this.aggregates = Map.copyOf(aggregates);
        this.query = new Query(parsed.steps(), parsed.warnings(), aggregates);
    }

    private Object readResolve() {
        return new WindowPlan(request, aggregates, request.toQuery());
    }

    /** A plan that adds these columns to its input. Each may read the ones before it. */
    public static WindowPlan of(Output... outputs) {
        Limits.checkOutputs(outputs.length);
        return new WindowPlan(
                new Request.Typed(Stream.of(outputs).map(Item.Named.class::cast).toList(), Request.Typed.UNGROUPED));
    }

    /**
     * A plan that gives one row for each value of the keys, in the order of their first rows, or without keys one row
     * in all. It has the keys and then the outputs, which may read the keys, aggregates
     * {@linkplain dev.mullion.model.Call#perGroup per group}, window calls on those, and the outputs before them.
     */
    public static WindowPlan groupBy(List<Output> keys, Output... outputs) {
        Limits.checkOutputs(keys.size() + outputs.length);
        List<Item.Named> all = Stream.concat(keys.stream(), Stream.of(outputs))
                .map(Item.Named.class::cast)
                .toList();
        return new WindowPlan(new Request.Typed(all, keys.size()));
    }

    /**
     * This plan with an aggregate of your own, which its SQL or {@link dev.mullion.model.Functions#call} can name. It
     * hides a built-in one of that name.
     */
    public WindowPlan withAggregate(String name, Aggregate<?> aggregate) {
        Map<String, Aggregate<?>> all = new HashMap<>(aggregates);
        all.put(name.toLowerCase(Locale.ROOT), aggregate);
        return new WindowPlan(request, all, query);
    }

    /** The schema of the result, after every check that needs no data. */
    public Schema outputSchema(Schema input) {
        return outputSchema(input, Table.NO_DICTIONARIES);
    }

    /** The schema of the result for an input with dictionary columns. */
    public Schema outputSchema(Schema input, DictionaryProvider dictionaries) {
        return bind(input, dictionaries).schema();
    }

    /**
     * The positions, ascending, of the input columns that stand in an expression or a key. The others are only copied
     * to the result or left out. A schema that does not fit is refused, as by {@link #outputSchema(Schema)}.
     */
    public Set<Integer> inputColumns(Schema input) {
        return inputColumns(input, Table.NO_DICTIONARIES);
    }

    /** As {@link #inputColumns(Schema)}, for a table with dictionary columns. */
    public Set<Integer> inputColumns(Schema input, DictionaryProvider dictionaries) {
        bind(input, dictionaries);
        return new Planner(input, dictionaries, Registry.byName())
                .columnUse(query)
                .read();
    }

    /**
     * What in the request is valid but almost surely a mistake, such as a frame that its function ignores. Each warning
     * names its place and its fix, in words for people. The request is checked as by {@link #outputSchema}.
     */
    public List<String> warnings(Schema input) {
        return warnings(input, Table.NO_DICTIONARIES);
    }

    /** The {@linkplain #warnings(Schema) warnings} for a table with dictionary columns. */
    public List<String> warnings(Schema input, DictionaryProvider dictionaries) {
        return bind(input, dictionaries).warnings();
    }

    /** The output, the stages, the orderings that they share and each function's algorithm, as text for people. */
    public String explain(Schema input) {
        return explain(input, Table.NO_DICTIONARIES);
    }

    /** As {@link #explain(Schema)}, for an input with dictionary columns. */
    public String explain(Schema input, DictionaryProvider dictionaries) {
        return Explanation.of(bind(input, dictionaries), dictionaries);
    }

    /** Runs the plan on a root that holds the whole table. */
    public VectorSchemaRoot apply(VectorSchemaRoot input, BufferAllocator allocator) {
        return apply(input, Table.NO_DICTIONARIES, allocator, Options.defaults());
    }

    /** As {@link #apply(VectorSchemaRoot, BufferAllocator)}, with these options. */
    public VectorSchemaRoot apply(VectorSchemaRoot input, BufferAllocator allocator, Options options) {
        return apply(input, Table.NO_DICTIONARIES, allocator, options);
    }

    /** Runs the plan on a table with dictionary columns. Those of the result use the same dictionaries. */
    public VectorSchemaRoot apply(VectorSchemaRoot input, DictionaryProvider dictionaries, BufferAllocator allocator) {
        return apply(input, dictionaries, allocator, Options.defaults());
    }

    /** As {@link #apply(VectorSchemaRoot, DictionaryProvider, BufferAllocator)}, with these options. */
    public VectorSchemaRoot apply(
            VectorSchemaRoot input, DictionaryProvider dictionaries, BufferAllocator allocator, Options options) {
        Plan plan = bind(input.getSchema(), dictionaries);
        try (Table table = Table.of(input, dictionaries);
                Table result = Execution.run(plan, table, Map.of(), allocator, options)) {
            return result.toRoot(allocator);
        }
    }

    /**
     * Runs the plan on a table in many batches. The result reads all of the input when its first batch is loaded, keeps
     * the batches' boundaries, and does not close the input. Past the {@linkplain Options#withMemoryLimit memory limit}
     * it works through temporary files.
     */
    public ArrowReader apply(ArrowReader input, BufferAllocator allocator) {
        return apply(input, allocator, Options.defaults());
    }

    /** As {@link #apply(ArrowReader, BufferAllocator)}, with these options. */
    public ArrowReader apply(ArrowReader input, BufferAllocator allocator, Options options) {
        Plan plan = bind(schemaOf(input), input);
        return new TableReader(allocator, plan.schema(), input, BatchRun.of(plan, input, allocator, options));
    }

    /**
     * Runs the plan on a table that can be read twice. The first pass keeps only the columns that the plan reads, and
     * the second adds the results to the batches as they pass, so other columns cost no memory.
     */
    public ArrowReader apply(TableSource input, BufferAllocator allocator) throws IOException {
        return apply(input, allocator, Options.defaults());
    }

    /** As {@link #apply(TableSource, BufferAllocator)}, with these options. */
    public ArrowReader apply(TableSource input, BufferAllocator allocator, Options options) throws IOException {
        ArrowReader first = input.open();
        try {
            Plan plan = bind(schemaOf(first), first);
            return new TableReader(
                    allocator, plan.schema(), first, BatchRun.of(plan, first, input, allocator, options));
        } catch (RuntimeException | Error failure) {
            first.close();
            throw failure;
        }
    }

    /**
     * Starts a stream of rows of this schema, with the default options.
     *
     * @throws dev.mullion.model.RequestException if some result needs all later rows
     */
    public WindowStream stream(Schema input, BufferAllocator allocator) {
        return stream(input, allocator, Options.defaults());
    }

    /** As {@link #stream(Schema, BufferAllocator)}, with these options. The memory limit bounds the state. */
    public WindowStream stream(Schema input, BufferAllocator allocator, Options options) {
        return stream(input, Table.NO_DICTIONARIES, allocator, options);
    }

    /** Starts a stream of rows with dictionary columns. The provider is asked again at each push. */
    public WindowStream stream(
            Schema input, DictionaryProvider dictionaries, BufferAllocator allocator, Options options) {
        return new WindowStream(
                StreamRun.open(query, request.identity(), input, dictionaries, allocator, options), dictionaries);
    }

    /** As {@link #resume(InputStream, BufferAllocator, Options)}, with the default options. */
    public WindowStream resume(InputStream checkpoint, BufferAllocator allocator) throws IOException {
        return resume(checkpoint, allocator, Options.defaults());
    }

    /**
     * Goes on with a stream of this plan from its {@linkplain WindowStream#checkpoint checkpoint}, which is read to its
     * end and not closed. One that is damaged or newer is a {@link DataException}, and one of another request a
     * {@link dev.mullion.model.RequestException}.
     */
    public WindowStream resume(InputStream checkpoint, BufferAllocator allocator, Options options) throws IOException {
        Checkpoint read = Checkpoint.read(checkpoint, allocator);
        return new WindowStream(
                StreamRun.resume(query, request.identity(), read, allocator, options), Table.NO_DICTIONARIES);
    }

    /**
     * Plans are equal if they were made from the same text in the same dialect, or from outputs built alike, and have
     * equal aggregates of your own. Two ways to write one computation are not equal.
     */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WindowPlan that && request.equals(that.request) && aggregates.equals(that.aggregates);
    }

    @Override
    public int hashCode() {
        return 31 * request.hashCode() + aggregates.hashCode();
    }

    /** The request, for people: its dialect and text, or typed outputs much as SQL would write them. */
    @Override
    public String toString() {
        return "WindowPlan[" + request
                + (aggregates.isEmpty() ? "" : "; aggregates " + new TreeSet<>(aggregates.keySet())) + "]";
    }

    private static Schema schemaOf(ArrowReader reader) {
        try {
            return reader.getVectorSchemaRoot().getSchema();
        } catch (IOException e) {
            throw new DataException("cannot read the input's schema: " + e.getMessage(), e);
        }
    }

    private Plan bind(Schema schema, DictionaryProvider dictionaries) {
        List<Field> dictionaryFields = schema.getFields().stream()
                .map(field -> field.getDictionary() == null
                        ? null
                        : dictionaries.lookup(field.getDictionary().getId()))
                .map(dictionary ->
                        dictionary == null ? null : dictionary.getVector().getField())
                .toList();
        Binding binding = latest;
        if (binding == null || !binding.schema.equals(schema) || !binding.dictionaries.equals(dictionaryFields)) {
            binding = new Binding(
                    schema, dictionaryFields, new Planner(schema, dictionaries, Registry.byName()).plan(query));
            latest = binding;
        }
        return binding.plan;
    }
}
