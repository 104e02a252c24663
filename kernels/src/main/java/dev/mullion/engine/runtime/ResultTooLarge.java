package dev.mullion.engine.runtime;

import org.apache.arrow.memory.OutOfMemoryException;

/**
 * Says before any work that a result cannot fit, and why. Like any lack of memory, it may be met by a smaller piece of
 * work.
 */
public final class ResultTooLarge extends OutOfMemoryException {
    private static final long serialVersionUID = 1;

    public ResultTooLarge(String reason) {
        super(reason);
    }
}
