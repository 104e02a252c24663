package dev.mullion.engine.window;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.RowFailure;

/** A driver's rows, as the {@link WindowOperator} reads and writes them. A position is a row's place in their order. */
public interface Rows {
    /** Fills a lane, from {@code at} on, with one of the program's inputs. */
    void load(int input, int from, int to, Lane into, int at);

    /** Takes the results of some positions, which a lane holds from {@code at} on. */
    void save(int output, int from, int to, Lane result, int at);

    RowFailure failure(int slot, int position, Lane.Fault fault);

    /** Rows that lie partition after partition, each in its order. */
    interface Sorted extends Rows {
        /** The first position in the range at which a partition starts, or the end of the range. */
        int nextPartition(int from, int to);

        void readMarks(int from, int to, byte[] into, int at);

        /** The last position up to this one at which a {@link #save} can end. */
        int savable(int position);
    }
}
