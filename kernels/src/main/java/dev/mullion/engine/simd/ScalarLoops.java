package dev.mullion.engine.simd;

/** The loops in plain Java. The twins use them for the rows that fill no whole vector. */
class ScalarLoops implements Loops {
    @Override
    public void subtractDoubles(long[] a, int aFrom, long[] b, int bFrom, long[] out, int outFrom, int count) {
        for (int i = 0; i < count; i++) {
            out[outFrom + i] = Double.doubleToRawLongBits(
                    Double.longBitsToDouble(a[aFrom + i]) - Double.longBitsToDouble(b[bFrom + i]));
        }
    }
}
