package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * The loops of a window function. Workers share it, so it keeps no state; as a record, equal calls are computed once.
 */
public interface Kernel {
    /** Sets the validity, and the value where valid, of the tile's rows to be computed, in a freshly reset lane. */
    void evaluate(Tile tile, Lane[] operands, Lane out);

    Requirement requirement();

    /** A few words for {@code explain}. */
    String algorithm();

    /** About the heap that it takes for each row of a tile, in bytes. */
    default int scratchPerRow() {
        return 48;
    }

    /** False spares the result its validity bytes. */
    default boolean mayGiveNull() {
        return true;
    }

    /** The same loop for rows that are not brought together, if each result follows from a few longs and its row. It is
     * used only where no row has a peer, if the call needs peers. */
    default Optional<Recurrence> recurrence() {
        return Optional.empty();
    }

    /** The same for rows that come a few at a time, if that need not look at the whole frame again. */
    default Optional<Increment> increment(List<ValueType> operands) {
        return recurrence().flatMap(recurrence -> Increment.of(recurrence, requirement()));
    }

    /** Refuses a call whose summary cannot be written out. */
    default void checkStorable(String function) {}

    /** The same for a call that is a {@linkplain Requirement#isTotal total}. */
    default Optional<Totalizer> totalizer() {
        return Optional.empty();
    }

    /** How many rows on, if a call with one operand is only that operand's value there. */
    default OptionalInt shift() {
        return OptionalInt.empty();
    }

    /**
     * A total with the same results, if there is one, that takes a partition's rows in input order and the window's only
     * sort key as one more operand.
     */
    default Optional<Kernel> unordered(WindowKeys.Sort sort) {
        return Optional.empty();
    }

    /**
     * A total with the same results, if there is one, for rows that are all one partition. It serves only as its {@link
     * #totalizer}, which may throw {@link UnhelpfulSample}.
     *
     * @param sample draws some values of the first operand, or none
     */
    default Optional<Kernel> guidedBy(Supplier<long[]> sample) {
        return Optional.empty();
    }
}
