package dev.mullion.engine.simd;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API twins. Only {@link Loops} names this class, so it is never loaded without its module. */
final class VectorLoops extends ScalarLoops {
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;

    @Override
    public void subtractDoubles(long[] a, int aFrom, long[] b, int bFrom, long[] out, int outFrom, int count) {
        int whole = LONGS.loopBound(count);
        for (int i = 0; i < whole; i += LONGS.length()) {
            doubles(a, aFrom + i)
                    .sub(doubles(b, bFrom + i))
                    .reinterpretAsLongs()
                    .intoArray(out, outFrom + i);
        }
        super.subtractDoubles(a, aFrom + whole, b, bFrom + whole, out, outFrom + whole, count - whole);
    }

    private static DoubleVector doubles(long[] bits, int at) {
        return LongVector.fromArray(LONGS, bits, at).reinterpretAsDoubles();
    }
}
