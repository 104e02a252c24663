package dev.mullion.engine.plan;

/** The ways in which rows reach the window operator, and the choice among them. */
public enum Driver {
    /** One pass over the rows where they lie, with a state for each partition. No row is moved. */
    ARRIVAL_ORDER,

    /** Partitions one after another and sorted, a tile at a time, from a table in memory. */
    SORTED_TILES,

    /** One partition, sorted on disk, a page at a time. */
    SORTED_PAGES;

    /** What is found out about the rows of a run. The questions are in the order of their cost. */
    public interface Input {

        /** Whether the rows take no work to sort: they are few, or their sort index was built before. */
        boolean isCheapToSort();

        /** Whether the rows are in the order of the sort keys. */
        boolean arrivesInOrder();

        /** Whether each partition can be numbered by its keys, with no more numbers than this. */
        boolean hasAtMost(int partitions);
    }

    /** The states of all partitions should stay in the cache. */
    private static final int MOST_PARTITIONS = 1 << 16;

    /** For rows in memory. Only a partition that cannot be brought there is left to {@link #SORTED_PAGES}. */
    public static Driver choose(Stage.Windowed stage, Input input) {

        boolean onePass = canRunOnArrival(stage)
                && !input.isCheapToSort()
                && input.arrivesInOrder()
                && input.hasAtMost(MOST_PARTITIONS);
        return onePass ? ARRIVAL_ORDER : SORTED_TILES;
    }

    /** Without partition keys, rows that are in order are tiles as they lie. */
    static boolean canRunOnArrival(Stage.Windowed stage) {
        return !stage.window().partition().isEmpty()
                && stage.calls().stream()
                        .allMatch(call -> call.kernel().recurrence().isPresent()
                                || call.kernel().totalizer().isPresent());
    }
}
