package dev.mullion.engine.simd;

/** Exact sums of doubles, each as a high and a low part, with the number of values in each. */
public record Sums(double[] highs, double[] lows, double[] counts) {
    /** The sums from {@code end} on, each less its counterpart from {@code start} on. No difference is rounded. */
    public record Differences(Sums ends, int end, Sums starts, int start) {
        public double high(int i) {
            return ends.highs[end + i] - starts.highs[start + i];
        }

        public double low(int i) {
            return ends.lows[end + i] - starts.lows[start + i];
        }

        public double count(int i) {
            return ends.counts[end + i] - starts.counts[start + i];
        }
    }
}
