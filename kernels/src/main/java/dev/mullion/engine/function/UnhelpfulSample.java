package dev.mullion.engine.function;

/**
 * Thrown, before any result is given, where a call cannot be {@linkplain Kernel#guidedBy guided}: its operand cannot be
 * computed on the sample, or the sample does not lead to the result.
 */
public final class UnhelpfulSample extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnhelpfulSample() {
        super(null, null, false, false);
    }
}
