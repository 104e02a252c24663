package dev.mullion;

import dev.mullion.dialect.sql.Parameters;
import dev.mullion.engine.function.Registry;
import dev.mullion.engine.runtime.ArrowSetup;
import dev.mullion.model.FunctionInfo;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;

/** Turns the text of a request into a {@link WindowPlan}. */
public final class Mullion {
    private Mullion() {}

    /** A select list, whose columns are added to the input, or a {@code SELECT} statement on one table. */
    public static WindowPlan sql(String text) {
        return new WindowPlan(new Request.Text(Request.Dialect.SQL, text));
    }

    /**
     * SQL in which each {@code $name} stands for a value: null, a boolean, number, string, {@code java.time} date, time,
     * instant, duration or period, or a collection of those. A value is never read as SQL.
     */
    public static WindowPlan sql(String text, Map<String, ?> parameters) {
        return new WindowPlan(new Request.Text(Request.Dialect.SQL, text, Parameters.constantsOf(parameters)));
    }

    /** A Pulse request, as JSON: its {@code windows}, and perhaps a {@code sort}. */
    public static WindowPlan pulse(String json) {
        return new WindowPlan(new Request.Text(Request.Dialect.PULSE, json));
    }

    /** The options of ggaction's {@code createWindowData}, or an array of them, as JSON or a JavaScript literal. */
    public static WindowPlan ggaction(String json) {
        return new WindowPlan(new Request.Text(Request.Dialect.GGACTION, json));
    }

    /** One or more of Tamr's {@code WINDOW} statements. */
    public static WindowPlan tamr(String script) {
        return new WindowPlan(new Request.Text(Request.Dialect.TAMR, script));
    }

    /**
     * Transforms of Vega or Vega-Lite, as JSON or a JavaScript literal: one, an array of them, or a chart's whole
     * specification, whose data is the plan's input. Beside {@code window} they may be {@code joinaggregate}, {@code
     * aggregate}, {@code filter}, {@code formula} or {@code calculate}, {@code collect}, {@code bin} and {@code timeunit}.
     */
    public static WindowPlan vega(String json) {
        return new WindowPlan(new Request.Text(Request.Dialect.VEGA, json));
    }

    /** An allocator with no limit. See {@link #newAllocator(long)}. */
    public static BufferAllocator newAllocator() {
        return newAllocator(Long.MAX_VALUE);
    }

    /**
     * A root allocator of at most this many bytes, which the caller closes. Plans run on any allocator, but fastest on
     * this one and its children: the large blocks of one run serve the next. Blocks that are idle stay within the limit,
     * give way to any allocation, and are freed after ten seconds. It also does not round buffers up to a power of two,
     * which can double the memory that a table takes.
     *
     * @throws IllegalStateException with the fix, if Arrow is older than 18, or lacks its {@code --add-opens} flag or
     *     an allocator's jar
     */
    public static BufferAllocator newAllocator(long limit) {
        return ArrowSetup.newAllocator(limit);
    }

    /** The catalogue of window functions. */
    public static List<FunctionInfo> functions() {
        return List.copyOf(Registry.functions());
    }
}
