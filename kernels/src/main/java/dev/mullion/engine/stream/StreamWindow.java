package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.window.Evaluator;
import dev.mullion.engine.window.IncrementProgram;
import dev.mullion.engine.window.WindowOperator;
import dev.mullion.engine.window.WindowProgram;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * One window of a stream. The calls that have an {@link Increment} see each row once, when it becomes final. The others
 * run on the window operator, over the rows that their requirements keep.
 */
final class StreamWindow {
    /** Idle partitions are looked for once a row has come for every so many partitions. */
    private static final int PARTITIONS_PER_ROW = 8;

    final List<Field> fields;
    final Stage.Windowed incremental;
    final Stage.Windowed general;
    final IncrementProgram incrementProgram;
    final WindowProgram generalProgram;
    final PartitionStates states;
    final Waiting waiting;

    /** The slots that a stored row has, and their places among those that arrive. */
    final List<Integer> reads;

    final RowCodec codec;
    final KeyOrder[] sortKeys;
    final int[] sortColumns;

    /** Absent unless watermarks speak of this window's first sort key. */
    final @Nullable TimeScale scale;

    private final int[] readsFrom;
    private final int[] partitionFrom;
    private final RowCodec resultCodec;
    private final @Nullable BigDecimal memory;
    private final BufferAllocator allocator;
    private @Nullable Tools tools;
    private @Nullable Watermark reached;
    private long rowsSinceSweep;

    /**
     * The rows that have become final, in no order.
     *
     * @param arrivingRows the place of each among the rows that arrived in this call, or a negative number
     */
    record Results(int count, long[] ids, int[] arrivingRows, Cells cells) {}

    /** Heap that one small call leaves for the next. */
    record Tools(WindowOperator operator, Evaluator evaluator, Scratch scratch) {}

    StreamWindow(
            Stage.Windowed stage,
            List<Field> fields,
            List<Integer> arriving,
            @Nullable TimeScale scale,
            BufferAllocator allocator) {
        this.fields = fields;
        this.scale = scale;
        this.allocator = allocator;
        WindowOrder window = stage.window();
        Map<Boolean, List<Stage.Assignment>> bySuitability = stage.assignments().stream()
                .collect(Collectors.partitioningBy(
                        each -> IncrementProgram.suits(new Stage.Windowed(window, List.of(each)))));
        incremental = new Stage.Windowed(window, Objects.requireNonNull(bySuitability.get(true)));
        general = new Stage.Windowed(window, Objects.requireNonNull(bySuitability.get(false)));
        incrementProgram = IncrementProgram.of(incremental);
        generalProgram = WindowProgram.sorted(general);
        reads = List.copyOf(new TreeSet<>(
                new Stage.Windowed(new WindowOrder(List.of(), window.order()), stage.assignments()).reads()));
        codec = new RowCodec(reads.stream().map(fields::get).toList());
        readsFrom = reads.stream().mapToInt(arriving::indexOf).toArray();
        partitionFrom = window.partition().stream().mapToInt(arriving::indexOf).toArray();
        sortKeys = window.order().stream()
                .map(key -> new KeyOrder(kindOf(key.slot()), key.descending(), key.nullsFirst()))
                .toArray(KeyOrder[]::new);
        sortColumns = window.order().stream()
                .mapToInt(key -> reads.indexOf(key.slot()))
                .toArray();
        KeyOrder[] partitionKeys = window.partition().stream()
                .map(slot -> new KeyOrder(kindOf(slot), false, false))
                .toArray(KeyOrder[]::new);
        states = new PartitionStates(partitionKeys, sortKeys, incrementProgram.increments());
        resultCodec = new RowCodec(writes().stream().map(fields::get).toList());
        waiting = Waiting.of(stage, incremental);
        memory = scale == null ? null : StreamPlan.memoryOf(stage).orElse(null);
    }

    private Kind kindOf(int slot) {
        return ValueType.of(fields.get(slot), null).kind();
    }

    /** The slots of the columns of its results. */
    List<Integer> writes() {
        return Stream.concat(incremental.writes().stream(), general.writes().stream())
                .toList();
    }

    RowCodec resultCodec() {
        return resultCodec;
    }

    Results run(NumberedRows rows, @Nullable Watermark given, Transaction.Ending ending, Transaction transaction) {
        Watermark watermark = scale == null ? null : given;
        Lane[] partitionLanes = rows.cells().lanes(partitionFrom);
        KeyTable.Groups groups = states.keys.group(partitionLanes, rows.count());
        int[] ids = new int[groups.count()];
        Arrays.setAll(ids, group -> states.keys.find(partitionLanes, groups.firstRows()[group]));
        NumberedRows read = new NumberedRows(rows.cells().only(codec, readsFrom), rows.ids());
        Arrangement arranged = new Arrangement(
                states,
                withOthers(ids, watermark, ending),
                groups.groupOfRow(),
                read,
                codec,
                sortKeys,
                sortColumns,
                transaction);
        Tools used = tools == null
                ? new Tools(
                        new WindowOperator(generalProgram, allocator::getHeadroom),
                        incrementProgram.newEvaluator(),
                        new Scratch())
                : tools;
        tools = arranged.order.length > transaction.context().sizes().largestWhole() ? null : used;
        WindowPass pass =
                new WindowPass(this, arranged, watermark, ending != Transaction.Ending.NONE, used, transaction);
        Results results = pass.compute();
        if (ending == Transaction.Ending.NONE) {
            pass.noteChanges(partitionLanes, groups.firstRows());
            transaction.onCommit(0, () -> {
                reached = watermark == null ? reached : watermark;
                rowsSinceSweep += rows.count();
            });
        }
        return results;
    }

    /** The partitions of the arriving rows, and then those whose waiting rows may become final without one. */
    private int[] withOthers(int[] ids, @Nullable Watermark watermark, Transaction.Ending ending) {
        int[] others = {};
        if (ending == Transaction.Ending.ALL) {
            others = states.keys
                    .ids()
                    .filter(id -> states.kept(id).hasWaitingRows())
                    .toArray();
        } else if (ending == Transaction.Ending.NONE && watermark != null && scale != null) {
            others = states.due(scale.atMostBack(watermark, waiting.distance())).toArray();
        }
        if (others.length == 0) {
            return ids;
        }
        Set<Integer> touched = IntStream.of(ids).boxed().collect(Collectors.toSet());
        return IntStream.concat(IntStream.of(ids), IntStream.of(others).filter(id -> !touched.contains(id)))
                .toArray();
    }

    void clear() {
        states.clear();
        reached = null;
    }

    /** See {@link Pipeline#dueTimes}. */
    LongStream dueTimes() {
        TimeScale times = scale;
        BigDecimal behind = memory;
        if (times == null) {
            return LongStream.empty();
        }
        return LongStream.concat(
                states.firstDue().stream().mapToLong(due -> times.after(due, waiting.distance())),
                behind == null
                        ? LongStream.empty()
                        : states.idleSince(times.order()).mapToLong(last -> times.after(last, behind)));
    }

    /** Forgets the partitions that no frame can reach any more, now and then. Returns the heap that this frees. */
    long dropIdle(boolean now) {
        if (memory == null
                || scale == null
                || reached == null
                || (!now && rowsSinceSweep * PARTITIONS_PER_ROW < states.keys.size())) {
            return 0;
        }
        rowsSinceSweep = 0;
        return states.dropIdle(scale.safelyBack(reached, memory), scale.order());
    }
}
