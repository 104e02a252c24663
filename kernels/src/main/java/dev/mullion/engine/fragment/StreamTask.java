package dev.mullion.engine.fragment;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.stream.StreamRun;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Continues the streams of one key after another, whose states the cluster stores. It holds no memory off the heap. */
public final class StreamTask {
    /** A lateness longer than the range of timestamps, so that only the cluster's watermark releases rows. */
    private static final Duration ANY_LATENESS =
            ChronoUnit.MILLENNIA.getDuration().multipliedBy(600);

    private final StreamRun run;
    private final OptionalInt watermarkedInput;

    /**
     * What one key has come to.
     *
     * @param rows those that have become final, which are the caller's to close
     * @param state null if the key can be forgotten
     * @param due the least watermark at which the key may have work without new rows
     */
    public record Outcome(VectorSchemaRoot rows, byte @Nullable [] state, OptionalLong due) {}

    StreamTask(
            Plan plan,
            int inputs,
            IntPredicate watermarked,
            String request,
            BufferAllocator allocator,
            Options options) {
        StreamPlan stream = StreamPlan.of(plan, inputs);
        WindowOrder.Key time = stream.time();
        watermarkedInput = time != null && !time.descending() && time.slot() < inputs && watermarked.test(time.slot())
                ? OptionalInt.of(time.slot())
                : OptionalInt.empty();
        boolean waitsForWatermark = watermarkedInput.isPresent()
                && stream.isAllByTime()
                && options.lateness().isEmpty();
        run = StreamRun.forManyStates(
                plan,
                request,
                new Schema(plan.slots().subList(0, inputs)),
                allocator,
                waitsForWatermark ? options.withLateness(ANY_LATENESS) : options);
    }

    /** As {@link StreamRun#lateRow}. */
    public static Optional<String> lateRow(DataException failure) {
        return StreamRun.lateRow(failure);
    }

    public Schema inputSchema() {
        return run.inputSchema();
    }

    /** The position of the windows' first sort key, if it is ascending and the cluster has a watermark of it. */
    public OptionalInt watermarkedInput() {
        return watermarkedInput;
    }

    /**
     * Goes on with one key.
     *
     * @param state what the key's last outcome had, or null for a new key
     * @param rows in any order, and borrowed
     * @param watermark in the sort key's ticks, if that has one: after these, no row at or before it will come
     */
    public Outcome resume(byte @Nullable [] state, VectorSchemaRoot rows, OptionalLong watermark) {
        run.load(state);
        VectorSchemaRoot done = watermark.isPresent()
                ? run.pushAndAdvance(rows, watermark.getAsLong())
                : run.push(rows, Table.NO_DICTIONARIES, null);
        try {
            return new Outcome(done, run.save(), watermark.isPresent() ? run.nextDue() : OptionalLong.empty());
        } catch (RuntimeException | Error failure) {
            done.close();
            throw failure;
        }
    }
}
