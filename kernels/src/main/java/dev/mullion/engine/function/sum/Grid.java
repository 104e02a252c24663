package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.simd.Loops;

/**
 * Two steps on which floats are split into a high and a low part, so large that no total of parts is rounded. A value
 * is put on a grid by adding and subtracting a number whose last place is the step, as in Rump, Ogita and Oishi's
 * "Accurate floating-point summation".
 *
 * @param coarse that number for the high parts
 * @param fine and for the low parts
 * @param holdsAll whether the parts are known to add up to every value
 */
record Grid(double coarse, double fine, boolean holdsAll) {
    /** Values from this size on, and those that are not finite, cannot be split. */
    static final double TOO_LARGE = Quotients.LARGEST * 0x1p-34;

    /** Close bounds on the magnitudes other than 0. */
    record Magnitudes(double least, double greatest) {
        /** Of values that are 0 where they are null. */
        static Magnitudes of(long[] values, int from, int to) {
            int[] extent = {(int) (Lane.toBits(TOO_LARGE) >>> Integer.SIZE), 0};
            Loops.ACTIVE.widenMagnitudes(extent, values, from, to);
            return new Magnitudes(
                    Lane.toDouble((long) extent[0] << Integer.SIZE),
                    Lane.toDouble((long) extent[1] << Integer.SIZE | 0xFFFF_FFFFL));
        }

        boolean canBeSplit() {
            return greatest < TOO_LARGE;
        }
    }

    /** The grid for a total of so many values, which can be split, and of another of this size. */
    static Grid of(Magnitudes values, int count, double another) {
        double bound = values.greatest * count + another;
        double coarse =
                Math.scalb(1.5, Math.max(Math.getExponent(bound), Math.getExponent(Quotients.SMALLEST) + 128) + 3);
        double fine = Math.scalb(coarse, Integer.SIZE - Integer.numberOfLeadingZeros(count) - 50);
        return new Grid(coarse, fine, Math.ulp(values.least) >= Math.ulp(fine));
    }

    double high(double value) {
        return (value + coarse) - coarse;
    }

    /** The low part of what the high part left. */
    double low(double rest) {
        return (rest + fine) - fine;
    }
}
