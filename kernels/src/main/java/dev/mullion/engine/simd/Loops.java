package dev.mullion.engine.simd;

/** Loops on lane arrays. Every implementation gives the same bits. */
public interface Loops {
    /** The system property that turns the twins off when it is {@code false}. */
    String PROPERTY = "mullion.simd";

    Loops ACTIVE = choose();

    /** {@code out = a - b}. Like the four after it, it works on the bits of doubles. */
    void subtract(long[] a, int aFrom, long[] b, int bFrom, long[] out, int outFrom, int count);

    void divide(long[] a, long[] b, long[] out, int from, int to);

    /** Every NaN comes out the same, since a compiler may swap the operands and with them the NaN that survives. */
    void add(long[] a, long[] b, long[] out, int from, int to);

    void multiply(long[] a, long[] b, long[] out, int from, int to);

    void squareRoot(long[] a, long[] out, int from, int to);

    /** For each 64 values, a word of their lowest bits, with that of the first value lowest. */
    void lowestBits(long[] values, int from, int words, long[] bits);

    /** For each 64 values, a word with the bits of those whose keys are outside the range. */
    void outside(KeyRange range, long[] values, int words, long[] bits);

    /** The same for ints, whose distances from the least and whose span are unsigned. */
    void outside(int least, int span, int[] values, int words, long[] bits);

    /** Lowers {@code extent[0]} to the least of some ints, and raises {@code extent[1]} to the greatest. */
    void widen(int[] extent, int[] values, int from, int to);

    /**
     * The same for the upper halves of the bits of doubles' magnitudes. The least is taken after subtracting one from
     * the bits, which makes a zero the greatest of all.
     */
    void widenMagnitudes(int[] extent, long[] values, int from, int to);

    /**
     * Splits each double into {@code (value + shift) - shift} and the rest, and puts the totals of both parts in {@code
     * totals}. It is for parts whose totals are exact, and so the same in any order.
     */
    void sumParts(long[] values, int from, int to, double shift, double[] totals);

    /** Rounds each difference to a double. Returns whether all have at least so many values. */
    boolean roundSums(Sums.Differences sums, double fewest, long[] out, int at, int count);

    /**
     * The same for their means, where a high part is a multiple of a step that the low part is small beside. A quotient
     * by way of the reciprocal is corrected as Markstein does, so that it is rounded once and ties stay exact.
     */
    boolean roundMeans(Sums.Differences sums, double fewest, long[] out, int at, int count);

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
