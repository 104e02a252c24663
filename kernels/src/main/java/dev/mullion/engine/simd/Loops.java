package dev.mullion.engine.simd;

/** Loops on lane arrays. Every implementation gives the same bits. */
public interface Loops {
    /** The system property that turns the twins off when it is {@code false}. */
    String PROPERTY = "mullion.simd";

    Loops ACTIVE = choose();

    /** {@code out = a - b}. Like the three after it, it works on the bits of doubles. */
    void subtract(long[] a, int aFrom, long[] b, int bFrom, long[] out, int outFrom, int count);

    void divide(long[] a, long[] b, long[] out, int from, int to);

    /** Every NaN comes out the same, since a compiler may swap the operands and with them the NaN that survives. */
    void add(long[] a, long[] b, long[] out, int from, int to);

    void multiply(long[] a, long[] b, long[] out, int from, int to);

    /** Turns doubles into longs in the same order, with one NaN above infinity and one zero, and flips those bits. */
    void encodeDoubles(long[] values, long flip, long[] out, int from, int to);

    /** Whether no value is less than the one before it. */
    boolean ascends(long[] values, int from, int to);

    /** Lowers {@code extent[0]} to the least value, and raises {@code extent[1]} to the greatest. */
    void widen(long[] extent, long[] values, int from, int to);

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
