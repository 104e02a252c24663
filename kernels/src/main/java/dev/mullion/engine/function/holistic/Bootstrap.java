package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A quantile of the means of resamples of a frame. Every frame draws from the same seed, so that its result depends on
 * its values alone. A frame costs a thousand draws for each value, unless the row before had the same one.
 */
public record Bootstrap(FrameRule frame, double fraction, long minCount) implements Kernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(WindowFunction.of(
            "bootstrap_avg",
            "x, fraction",
            "float64",
            "That quantile of the means of 1,000 resamples of the frame, drawn from a fixed seed.",
            Bootstrap::bind));

    private static final int RESAMPLES = 1000;
    private static final long SEED = 1;

    private static BoundExpr bind(CallSite call) {
        double fraction = call.real(1, "fraction");
        if (!(fraction >= 0 && fraction <= 1)) {
            throw call.refusal("needs a fraction from 0 to 1, not " + fraction);
        }
        Kernel kernel = new Bootstrap(call.frame(), fraction, Math.max(1, call.minCount()));
        return call.evaluateOnFrames(kernel, ValueType.FLOAT64, call.filtered(call.float64(0)));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Frames frames = tile.frames(frame, operands);
        List<FrameRanges> pieces = frames.pieces();
        long[] sample = tile.scratch().longs(tile.rows());
        double[] means = new double[RESAMPLES];
        Arrays.fill(out.valid(), 0, tile.rows(), (byte) 0);
        for (int row = tile.from(); row < tile.to(); row++) {
            if (row > tile.from() && frames.repeats(row)) {
                out.copy(row, 1, out, row - 1, false);
                continue;
            }
            int size = gather(pieces, row, operands[0], sample);
            if (size >= minCount) {
                resample(sample, size, means);
                out.values()[row] = Double.doubleToLongBits(quantile(means));
                out.valid()[row] = 1;
            }
        }
    }

    private static int gather(List<FrameRanges> pieces, int row, Lane values, long[] sample) {
        int size = 0;
        for (FrameRanges piece : pieces) {
            for (int i = piece.starts()[row]; i < piece.ends()[row]; i++) {
                sample[size] = values.values()[i];
                size += values.valid()[i];
            }
        }
        return size;
    }

    private static void resample(long[] sample, int size, double[] means) {
        SplittableRandom random = new SplittableRandom(SEED);
        for (int k = 0; k < RESAMPLES; k++) {
            double total = 0;
            for (int i = 0; i < size; i++) {
                total += Lane.toDouble(sample[(int) (((random.nextLong() >>> 32) * size) >>> 32)]);
            }
            means[k] = total / size;
        }
    }

    private double quantile(double[] means) {
        Arrays.sort(means);
        double place = fraction * (RESAMPLES - 1);
        double low = means[(int) place];
        double high = means[(int) Math.ceil(place)];
        return low == high ? low : low + (high - low) * (place - Math.floor(place));
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(frame);
    }

    @Override
    public String algorithm() {
        return "resampling each frame";
    }
}
