package dev.mullion.engine.function;

/** Thrown, before any result is given, by a kernel that was {@linkplain Kernel#guidedBy guided} the wrong way. */
public final class MisleadingSample extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MisleadingSample() {
        super(null, null, false, false);
    }
}
