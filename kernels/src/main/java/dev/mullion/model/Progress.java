package dev.mullion.model;

/** Hears how far a run has come. It is called on the thread that runs the plan or loads the result's batches. */
@FunctionalInterface
public interface Progress {
    /** The parts of a run, in their order. A run on a root has only {@link #COMPUTING}. */
    enum Phase {
        /** The input is being read. */
        READING,
        /** Rows are being sorted and functions computed. */
        COMPUTING,
        /** The result's batches are being handed out. */
        WRITING
    }

    /**
     * Takes one report.
     *
     * @param fraction of this phase: it never falls, and ends at 1. It is NaN while an input of unknown size is read.
     */
    void update(Phase phase, double fraction);
}
