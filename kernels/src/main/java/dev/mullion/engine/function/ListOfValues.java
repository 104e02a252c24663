package dev.mullion.engine.function;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Spans;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.Casts;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Strings;
import dev.mullion.engine.scalar.Term;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code list}, as the row numbers of each frame. The operands are the row numbers, a mask that is null on the rows to
 * leave out, and with {@code DISTINCT} the values in a form that compares.
 */
record ListOfValues(FrameRule frame, @Nullable Kind distinct, long minCount) implements Kernel {
    static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                            "list",
                            "x",
                            "a list of x's type",
                            "The frame's values in order, nulls included; with DISTINCT, the first of each.",
                            ListOfValues::bind)
                    .alias("array_agg"),
            WindowFunction.of(
                            "string_agg",
                            "x, separator = comma",
                            "text",
                            "The frame's values as text, in order, with a constant separator.",
                            ListOfValues::joined)
                    .alias("listagg", "group_concat"));

    private static Term bind(CallSite call) {
        return bind(call, call.argument(0), Constants.of(true));
    }

    private static Term joined(CallSite call) {
        Term text = Casts.to(call.argument(0), ValueType.TEXT);
        Term separator = call.argumentCount() > 1 ? call.argument(1) : Constants.of(",");
        return Strings.join("string_agg", bind(call, text, CallSite.movable(text)), separator);
    }

    private static Term bind(CallSite call, Term value, Term mask) {
        Term numbers = new Term(WindowOperation.View.ROW_NUMBERS, List.of(value), ValueType.INT64);
        Term key = call.isDistinct() ? call.identity(0) : numbers;
        Kernel kernel = new ListOfValues(call.frame(), call.isDistinct() ? key.kind() : null, call.minCount());
        Term lists = call.evaluateOnFrames(kernel, ValueType.BINARY, numbers, call.filtered(mask), key);
        return new Term(WindowOperation.Lookup.LISTS, List.of(value, lists), ValueType.listOf(value.type()));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        int rows = tile.rows();
        List<Spans> pieces = tile.frames(frame, operands).pieces();
        ValidRows kept = ValidRows.of(operands[1], tile);
        int[] ids = distinct == null
                ? null
                : SortedValues.of(operands[2], distinct, tile).ids(tile);
        int[] lastListed = tile.scratch().ints(rows + 1L);
        Arrays.fill(lastListed, 0, rows + 1, -1);
        int[] elements = tile.scratch().ints(rows);
        Arrays.fill(out.valid(), 0, rows, (byte) 0);
        for (int i = tile.from(); i < tile.to(); i++) {
            if (i > tile.from() && repeats(pieces, i)) {
                out.copy(i, 1, out, i - 1, false);
                continue;
            }
            int count = 0;
            for (Spans piece : pieces) {
                for (int k = kept.before()[piece.starts()[i]]; k < kept.before()[piece.ends()[i]]; k++) {
                    int row = kept.rows()[k];
                    if (ids == null || lastListed[ids[row] + 1] < i) {
                        elements[count++] = (int) operands[0].values()[row];
                        lastListed[ids == null ? 0 : ids[row] + 1] = i;
                    }
                }
            }
            long span = out.reserve(Scratch.checkLength((long) Integer.BYTES * count));
            ByteBuffer.wrap(out.bytes(), Lane.spanStart(span), Lane.spanLength(span))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asIntBuffer()
                    .put(elements, 0, count);
            out.values()[i] = span;
            out.valid()[i] = (byte) (count > 0 && count >= minCount ? 1 : 0);
        }
    }

    private static boolean repeats(List<Spans> pieces, int row) {
        return pieces.stream()
                .allMatch(piece ->
                        piece.starts()[row] == piece.starts()[row - 1] && piece.ends()[row] == piece.ends()[row - 1]);
    }

    @Override
    public Reach reach() {
        return frame.reach();
    }

    @Override
    public String algorithm() {
        return "frame bounds";
    }
}
