package dev.mullion.model;

import dev.mullion.model.tree.WorkspaceHandle;

/**
 * Off-heap memory that is kept from one run to the next, since touching fresh pages is a large part of a run's time.
 * Give it to {@link Options#withWorkspace}. Scratch comes back to it when a run ends, and a result's memory when the
 * result is closed; until then they count against the run's allocator as usual. It holds at most twice what was ever in
 * use at once.
 *
 * <p>The allocator of {@code Mullion.newAllocator()} does this by itself. A workspace serves any other allocator, and
 * keeps its memory however long it is idle. Any number of runs may share one, at the same time too.
 */
public interface Workspace extends AutoCloseable {
    /** An empty workspace, which the caller closes. */
    static Workspace create() {
        return new WorkspaceHandle();
    }

    /** Frees the idle memory. Results stay valid, and theirs is freed as they are closed. */
    @Override
    void close();
}
