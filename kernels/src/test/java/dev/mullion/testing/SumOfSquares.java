package dev.mullion.testing;

import dev.mullion.model.Aggregate;

/** A user's aggregate. */
public class SumOfSquares implements Aggregate<Double> {
    private static final long serialVersionUID = 1;

    @Override
    public Double empty() {
        return 0.0;
    }

    @Override
    public Double add(Double state, double[] arguments) {
        return state + arguments[0] * arguments[0];
    }

    @Override
    public Double combine(Double earlier, Double later) {
        return earlier + later;
    }

    @Override
    public Double finish(Double state) {
        return state;
    }
}
