package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;

/** An aggregate that keeps a set of rows as they enter and leave its frame, which is all that DISTINCT needs of it. */
public interface SetKernel extends Kernel {
    FrameRule frame();

    /** As {@link Kernel#evaluate}, on the sets that these changes make. */
    void follow(FrameChanges changes, Tile tile, Lane[] operands, Lane out);

    @Override
    default void evaluate(Tile tile, Lane[] operands, Lane out) {
        follow(FrameChanges.of(tile.frames(frame(), operands), tile), tile, operands, out);
    }

    @Override
    default Requirement requirement() {
        return Requirement.of(frame());
    }
}
