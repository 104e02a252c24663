package dev.mullion.engine.plan;

import dev.mullion.engine.function.WindowOperation;

/**
 * The ways in which rows in memory reach the window operator, and the choice between them. A partition that cannot be
 * brought into memory leaves no choice: it comes in sorted pages.
 */
public enum Driver {
    /** Arithmetic on shifted columns, from Arrow buffer to Arrow buffer. It needs no state, and so no operator. */
    BUFFERS,
    /** One pass over the rows where they lie, with a state for each partition. No row is moved. */
    ARRIVAL_ORDER,

    /** Partitions one after another and sorted, a tile at a time, from a table in memory. */
    SORTED_TILES;

    /** What is found out about the rows of a run. The questions are in the order of their cost. */
    public interface Input {
        int rows();

        /** Whether the rows take no work to sort: they are few, or their sort index was built before. */
        boolean isCheapToSort();

        /** Whether all that the stage computes has a loop for the buffers of these columns. */
        boolean hasBufferKernels();

        /** Whether the rows are in the order of the sort keys. */
        boolean arrivesInOrder();

        /** Whether, besides, no row is the peer of another. */
        boolean hasNoTies();

        /** Whether the rows are in the order of the partition keys. */
        boolean arrivesByPartition();

        /** Whether each partition can be numbered by its keys, with no more numbers than this. */
        boolean hasAtMost(int partitions);
    }

    /** The states of this many partitions are small beside any table. */
    private static final int FEW_PARTITIONS = 1 << 16;

    public static Driver choose(Stage.Windowed stage, Input input) {
        if (onlyShifts(stage) && input.hasBufferKernels() && input.arrivesInOrder()) {
            return BUFFERS;
        }
        boolean onePass = canRunOnArrival(stage)
                && !input.isCheapToSort()
                && !(takesTurnsAtTotals(stage) && input.arrivesByPartition())
                && (stage.needsPeers() ? input.hasNoTies() : input.arrivesInOrder())
                && input.hasAtMost(Math.max(
                        Math.min(FEW_PARTITIONS, input.rows()), input.rows() / 2 / Math.max(1, stateWidth(stage))));
        return onePass ? ARRIVAL_ORDER : SORTED_TILES;
    }

    /** Whether each call is a whole column, moved by some rows. */
    static boolean onlyShifts(Stage.Windowed stage) {
        return stage.window().partition().isEmpty()
                && !stage.assignments().isEmpty()
                && stage.calls().stream().allMatch(call -> call.kernel().shift().isPresent());
    }

    /**
     * Without partition keys, rows that are in order are tiles as they lie. Only totals gain by one pass then, which
     * needs no running sums and has workers add side by side.
     */
    static boolean canRunOnArrival(Stage.Windowed stage) {
        boolean takesRecurrences = !stage.window().partition().isEmpty();
        return stage.calls().stream()
                .map(WindowOperation.Evaluate::kernel)
                .allMatch(kernel -> kernel.totalizer().isPresent()
                        || (takesRecurrences && kernel.recurrence().isPresent()));
    }

    /** Whether a sample would let all rows, as one partition, run on arrival. */
    public static boolean needsOnlyASample(Stage.Windowed stage) {
        return stage.window().slots().isEmpty()
                && !canRunOnArrival(stage)
                && stage.calls().stream()
                        .map(WindowOperation.Evaluate::kernel)
                        .allMatch(kernel -> kernel.totalizer().isPresent()
                                || kernel.guidedBy(() -> new long[0]).isPresent());
    }

    /** Whether workers would wait for each other in one pass, while each could have partitions of its own. */
    static boolean takesTurnsAtTotals(Stage.Windowed stage) {
        return !stage.window().partition().isEmpty()
                && stage.calls().stream()
                        .flatMap(call -> call.kernel().totalizer().stream())
                        .anyMatch(totalizer -> !totalizer.isExact());
    }

    /** The longs of state that one partition takes. */
    private static int stateWidth(Stage.Windowed stage) {
        return stage.calls().stream()
                .map(WindowOperation.Evaluate::kernel)
                .map(kernel -> kernel.totalizer()
                        .map(totalizer -> totalizer.start(0))
                        .orElseGet(() -> kernel.recurrence().orElseThrow().start(0)))
                .mapToInt(spareOnly -> spareOnly.words().length)
                .sum();
    }
}
