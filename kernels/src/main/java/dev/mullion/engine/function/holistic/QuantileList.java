package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.SetKernel;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Scalars;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Several quantiles of the same values, which are sorted once for all. A row's result is a binary value with one
 * little-endian entry for each: an int32 row number if they are discrete, or else the 64 bits of a value.
 */
record QuantileList(List<Quantile> quantiles) implements SetKernel {
    private static QuantileList of(CallSite call, List<BigDecimal> fractions, boolean discrete, Kind kind) {
        return new QuantileList(fractions.stream()
                .map(fraction -> new Quantile(call.frame(), fraction, discrete, kind, false, call.minCount()))
                .toList());
    }

    static BoundExpr picked(CallSite call, BoundExpr key, List<BigDecimal> fractions) {
        BoundExpr value = call.stored(0);
        BoundExpr numbers = new BoundExpr(WindowOperation.View.ROW_NUMBERS, List.of(value), ValueType.INT64);
        BoundExpr lists = call.onFrames(of(call, fractions, true, key.kind()), ValueType.BINARY, key, numbers);
        return new BoundExpr(WindowOperation.Lookup.LISTS, List.of(value, lists), ValueType.listOf(value.type()));
    }

    static BoundExpr interpolated(CallSite call, BoundExpr value, ValueType type, List<BigDecimal> fractions) {
        BoundExpr packed = call.onFrames(of(call, fractions, false, value.kind()), ValueType.BINARY, value);
        List<BoundExpr> entries = IntStream.range(0, fractions.size())
                .mapToObj(index -> entry(packed, index, type))
                .toList();
        BoundExpr unlessNull =
                Scalars.apply("case", Scalars.apply("is_null", entries.get(0)), Constants.of(null), Constants.of(1L));
        return Scalars.apply("choose", unlessNull, Scalars.apply("list_value", entries));
    }

    private static BoundExpr entry(BoundExpr packed, int index, ValueType type) {
        return Kernels.strict("entry[" + index + "]", type, List.of(packed), (in, rows, out) -> {
            ByteBuffer bytes = bytesOf(in[0]);
            for (int i = 0; i < rows; i++) {
                if (out.valid()[i] != 0) {
                    out.values()[i] = bytes.getLong(Lane.spanStart(in[0].values()[i]) + Long.BYTES * index);
                }
            }
        });
    }

    private static ByteBuffer bytesOf(Lane lane) {
        return ByteBuffer.wrap(lane.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public FrameRule frame() {
        return quantiles.get(0).frame();
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        if (!quantiles.get(0).sorts()) {
            pack((quantile, results) -> quantile.evaluate(tile, operands, results), tile, out);
        } else if (frame().jumps()) {
            SortedValues sorted = SortedValues.of(operands[0], quantiles.get(0).kind(), tile);
            pack((quantile, results) -> quantile.search(tile, operands, sorted, results), tile, out);
        } else {
            SetKernel.super.evaluate(tile, operands, out);
        }
    }

    @Override
    public void follow(FrameChanges changes, Tile tile, Lane[] operands, Lane out) {
        SortedValues sorted = SortedValues.of(operands[0], quantiles.get(0).kind(), tile);
        pack(
                (quantile, results) -> {
                    changes.rewind();
                    quantile.follow(changes, tile, operands, sorted, results);
                },
                tile,
                out);
    }

    private void pack(BiConsumer<Quantile, Lane> compute, Tile tile, Lane out) {
        Quantile first = quantiles.get(0);
        int width = first.discrete() ? Integer.BYTES : Long.BYTES;
        int length = width * quantiles.size();
        int start = Lane.spanStart(out.reserve(Scratch.checkLength((long) length * (tile.to() - tile.from()))));
        for (int i = tile.from(); i < tile.to(); i++) {
            out.values()[i] = Lane.span(start + length * (i - tile.from()), length);
        }
        ByteBuffer bytes = bytesOf(out);
        Lane results = Lane.over(tile.scratch().longs(tile.rows()), out.valid());
        Scratch.Mark mark = tile.scratch().mark();
        for (int k = 0; k < quantiles.size(); k++) {
            compute.accept(quantiles.get(k), results);
            tile.scratch().release(mark);
            for (int i = tile.from(), at = start + width * k; i < tile.to(); i++, at += length) {
                if (first.discrete()) {
                    bytes.putInt(at, (int) results.values()[i]);
                } else {
                    bytes.putLong(at, results.values()[i]);
                }
            }
        }
    }

    @Override
    public String algorithm() {
        return quantiles.get(0).algorithm();
    }

    @Override
    public int scratchPerRow() {
        return quantiles.get(0).scratchPerRow() + Long.BYTES * (quantiles.size() + 1);
    }
}
