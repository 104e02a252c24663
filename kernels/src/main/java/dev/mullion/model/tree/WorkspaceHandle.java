package dev.mullion.model.tree;

import dev.mullion.model.Workspace;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@link Workspace}. The model cannot name the engine's pool, so the first run puts one here. */
public final class WorkspaceHandle implements Workspace {
    private @Nullable Object pool;
    private Runnable closing = () -> {};
    private boolean closed;

    public synchronized <T> T pool(Class<T> type, Supplier<T> create, Consumer<T> close) {
        if (closed) {
            throw new IllegalStateException("the workspace is closed");
        }
        if (pool == null) {
            T created = create.get();
            closing = () -> close.accept(created);
            pool = created;
        }
        return type.cast(pool);
    }

    @Override
    public synchronized void close() {
        closed = true;
        closing.run();
    }
}
