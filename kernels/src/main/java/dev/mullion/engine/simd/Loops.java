package dev.mullion.engine.simd;

/** Loops on lane arrays. Every implementation gives the same bits. */
public interface Loops {
    /** The system property that turns the twins off when it is {@code false}. */
    String PROPERTY = "mullion.simd";

    Loops ACTIVE = choose();

    /** {@code out = a - b}, on the bits of doubles. */
    void subtractDoubles(long[] a, int aFrom, long[] b, int bFrom, long[] out, int outFrom, int count);

    private static Loops choose() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()
                || "false".equals(System.getProperty(PROPERTY))) {
            return new ScalarLoops();
        }
        try {
            return Class.forName(Loops.class.getPackageName() + ".VectorLoops")
                    .asSubclass(Loops.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError apiHasChanged) {
            return new ScalarLoops();
        }
    }
}
