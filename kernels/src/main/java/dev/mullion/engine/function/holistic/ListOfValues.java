package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.ValidRows;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.runtime.ResultTooLarge;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.text.Strings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * {@code list}, as the row numbers of each frame. The operands are the row numbers, a mask that is null on the rows to
 * leave out, and with {@code DISTINCT} the values in a form that compares.
 */
public record ListOfValues(FrameRule frame, @Nullable Kind distinct, long minCount) implements Kernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(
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

    /** What an element takes at least, before its value: its row number, and then its place among the chunks. */
    private static final long BYTES_PER_ELEMENT = Integer.BYTES + Long.BYTES;

    private static BoundExpr bind(CallSite call) {
        return bind(call, call.stored(0), Constants.of(true));
    }

    private static BoundExpr joined(CallSite call) {
        BoundExpr text = Casts.to(call.argument(0), ValueType.TEXT);
        BoundExpr separator = call.argumentCount() > 1 ? call.argument(1) : Constants.of(",");
        return Strings.join("string_agg", bind(call, text, Picks.movable(text)), separator);
    }

    private static BoundExpr bind(CallSite call, BoundExpr value, BoundExpr mask) {
        BoundExpr numbers = new BoundExpr(WindowOperation.View.ROW_NUMBERS, List.of(value), ValueType.INT64);
        BoundExpr lists;
        if (call.hasOrder()) {
            lists = call.onSequence(
                    sequence -> new OrderedList(call.frame(), sequence, call.minCount()),
                    ValueType.BINARY,
                    call.filtered(mask),
                    call.order(),
                    call.isDistinct(),
                    numbers);
        } else {
            BoundExpr key = call.isDistinct() ? call.identity(0) : numbers;
            Kernel kernel = new ListOfValues(call.frame(), call.isDistinct() ? key.kind() : null, call.minCount());
            lists = call.evaluateOnFrames(kernel, ValueType.BINARY, numbers, call.filtered(mask), key);
        }
        return new BoundExpr(WindowOperation.Lookup.LISTS, List.of(value, lists), ValueType.listOf(value.type()));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Frames frames = tile.frames(frame, operands);
        ValidRows kept = ValidRows.of(operands[1], tile);
        Distinct firsts =
                distinct == null ? null : new Distinct(SortedValues.of(operands[2], distinct, tile), kept, tile);
        if (firsts == null) {
            checkRoom(elements(frames, kept, tile), tile);
        }
        int[] elements = tile.scratch().ints(tile.rows());
        long listed = 0;
        for (int i = tile.from(), count = 0; i < tile.to(); i++) {
            if (i > tile.from() && frames.repeats(i)) {
                out.copy(i, 1, out, i - 1, false);
            } else {
                count = 0;
                for (FrameRanges piece : frames.pieces()) {
                    int start = kept.before()[piece.starts()[i]];
                    int end = kept.before()[piece.ends()[i]];
                    for (int k = start; (k = firsts == null ? k : firsts.next(start, k, end, i)) < end; k++) {
                        elements[count++] = (int) operands[0].values()[kept.rows()[k]];
                    }
                }
                write(elements, count, minCount, out, i);
            }
            listed += count;
            if (firsts != null && (i & 1023) == 0) {
                checkRoom(listed, tile);
            }
        }
    }

    static long elements(Frames frames, ValidRows kept, Tile tile) {
        long total = 0;
        for (FrameRanges piece : frames.pieces()) {
            for (int i = tile.from(); i < tile.to(); i++) {
                total += kept.before()[piece.ends()[i]] - kept.before()[piece.starts()[i]];
            }
        }
        return total;
    }

    static void checkRoom(long elements, Tile tile) {
        if (elements > tile.headroom() / BYTES_PER_ELEMENT) {
            throw new ResultTooLarge(String.format(
                    Locale.ROOT,
                    "its lists have more than %,d values, too many for that; give the list a narrower frame",
                    elements - 1));
        }
    }

    static void write(int[] elements, int count, long minCount, Lane out, int row) {
        long span = out.reserve(Scratch.checkLength((long) Integer.BYTES * count));
        ByteBuffer.wrap(out.bytes(), Lane.spanStart(span), Lane.spanLength(span))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .put(elements, 0, count);
        out.values()[row] = span;
        out.valid()[row] = (byte) (count > 0 && count >= minCount ? 1 : 0);
    }

    /**
     * Finds, among the rows that are not left out, those whose value a frame has not listed yet. Null is a value too.
     */
    private static final class Distinct {
        private final int[] ids;
        private final int[] lastListed;
        private final FirstAppearances firsts;

        Distinct(SortedValues sorted, ValidRows kept, Tile tile) {
            int[] idOfRow = sorted.ids(tile);
            int count = kept.before()[tile.rows()];
            ids = tile.scratch().ints(count);
            lastListed = tile.scratch().ints(tile.rows() + 1L);
            int[] previous = tile.scratch().ints(count);
            Arrays.fill(lastListed, 0, tile.rows() + 1, -1);
            for (int k = 0; k < count; k++) {
                ids[k] = idOfRow[kept.rows()[k]] + 1;
                previous[k] = lastListed[ids[k]];
                lastListed[ids[k]] = k;
            }
            Arrays.fill(lastListed, 0, tile.rows() + 1, -1);
            firsts = new FirstAppearances(previous, count, tile.scratch());
        }

        /**
         * The next such row of a piece of this row's frame, which then counts as listed; or one past the piece's end.
         */
        int next(int start, int from, int end, int row) {
            int k = firsts.next(start, from);
            while (k < end && lastListed[ids[k]] == row) {
                k = firsts.next(start, k + 1);
            }
            if (k < end) {
                lastListed[ids[k]] = row;
            }
            return k;
        }
    }

    /** A list is no total, even of a whole partition, since its rows cannot be told by one number. */
    @Override
    public Requirement requirement() {
        Kind kind = distinct;
        if (kind == null || frame.isWholePartition()) {
            return Requirement.of(frame);
        }
        return Requirement.of(frame, (Requirement.Sample) (tile, operands, end, chosen) -> {
            ValidRows kept = ValidRows.of(operands[1], tile);
            Distinct firsts = new Distinct(SortedValues.of(operands[2], kind, tile), kept, tile);
            for (int k = 0, last = kept.before()[end]; (k = firsts.next(0, k, last, 0)) < last; k++) {
                chosen[kept.rows()[k]] = true;
            }
        });
    }

    @Override
    public String algorithm() {
        return distinct == null ? "frame bounds" : "tree of first appearances";
    }
}
