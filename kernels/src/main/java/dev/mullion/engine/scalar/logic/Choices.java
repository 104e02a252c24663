package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.buffer.Choice;
import dev.mullion.engine.column.buffer.LongFunction;
import dev.mullion.engine.column.buffer.ValueKernel;
import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Fusion;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import dev.mullion.engine.scalar.text.TextWriter;
import dev.mullion.model.RequestException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that take each row from one of their operands. Only the faults of the chosen one count. */
public final class Choices {
    private Choices() {}

    /** Conditions and results in turn, and then the result for the other rows. */
    public static BoundExpr cases(List<BoundExpr> given) {
        int last = given.size() - 1;
        if (last % 2 == 1) {
            throw new RequestException("case needs conditions and results in pairs, and then a default");
        }
        ValueType type = CommonType.of(results(given));
        List<BoundExpr> operands = IntStream.rangeClosed(0, last)
                .mapToObj(k -> k % 2 == 1 || k == last
                        ? Casts.asLanesOf(given.get(k), type)
                        : Logic.condition("when", given.get(k)))
                .toList();
        // A long CASE is a chain of short ones, each the default of the one before.
        BoundExpr rest = operands.get(last);
        int end = last;
        do {
            int start = Math.max(0, end - Fusion.WIDEST);
            List<BoundExpr> part = new ArrayList<>(operands.subList(start, end));
            part.add(rest);
            rest = firstTrue(type, part);
            end = start;
        } while (end > 0);
        return rest;
    }

    /** The operands of {@link #cases} that are not conditions. */
    public static List<BoundExpr> results(List<BoundExpr> operands) {
        return IntStream.range(0, operands.size())
                .filter(k -> k % 2 == 1 || k == operands.size() - 1)
                .mapToObj(operands::get)
                .toList();
    }

    private static BoundExpr firstTrue(ValueType type, List<BoundExpr> operands) {
        int last = operands.size() - 1;
        BoundExpr result = Kernels.conditional("case", type, operands, (in, rows, out) -> {
            if (canBlend(type, in)) {
                out.copy(0, rows, in[last], 0, type.kind() == Kind.DECIMAL);
                for (int k = last - 2; k >= 0; k -= 2) {
                    blend(type.kind(), in[k], in[k + 1], rows, out);
                }
                return;
            }
            long[] chosen = out.values();
            Arrays.fill(chosen, 0, rows, last);
            for (int k = last - 2; k >= 0; k -= 2) {
                long[] truths = in[k].values();
                byte[] valid = in[k].valid();
                for (int i = 0; i < rows; i++) {
                    chosen[i] += (k + 1 - chosen[i]) & -(truths[i] & valid[i]);
                }
                chooseFaults(in, k, rows, chosen);
            }
            copyChosen(type.kind(), in, rows, out);
        });
        return last == 2 && ValueKernel.holds(Layout.of(type.arrow())) ? Kernels.onBuffers(Choice::of, result) : result;
    }

    public static BoundExpr coalesce(List<BoundExpr> given) {
        ValueType type = CommonType.of(given);
        return Kernels.inGroups(
                given.stream().map(expr -> Casts.asLanesOf(expr, type)).toList(), group -> firstValid(type, group));
    }

    private static BoundExpr firstValid(ValueType type, List<BoundExpr> operands) {
        return Kernels.conditional("coalesce", type, operands, (in, rows, out) -> {
            if (canBlend(type, in)) {
                out.copy(0, rows, in[0], 0, type.kind() == Kind.DECIMAL);
                for (int k = 1; k < in.length && Kernels.hasNulls(out, rows); k++) {
                    fillNulls(type.kind(), in[k], rows, out);
                }
                return;
            }
            long[] chosen = out.values();
            Arrays.fill(chosen, 0, rows, in.length - 1);
            for (int k = in.length - 2; k >= 0; k--) {
                byte[] valid = in[k].valid();
                for (int i = 0; i < rows; i++) {
                    chosen[i] += (k - chosen[i]) & -valid[i];
                }
                chooseFaults(in, k, rows, chosen);
            }
            copyChosen(type.kind(), in, rows, out);
        });
    }

    public static BoundExpr nullIf(List<BoundExpr> operands) {
        BoundExpr value = operands.get(0);
        if (value.kind() == Kind.INTEGER
                && operands.get(1).kind() == Kind.INTEGER
                && Constants.valueOf(operands.get(1)) instanceof Long dropped) {
            BoundExpr result = Kernels.strict("nullif", value.type().decoded(), operands, (in, rows, out) -> {
                long[] values = in[0].values();
                System.arraycopy(values, 0, out.values(), 0, rows);
                byte[] valid = out.valid();
                long unwanted = dropped;
                for (int i = 0; i < rows; i++) {
                    valid[i] &= (byte) Comparisons.isNonZero(values[i] ^ unwanted);
                }
            });
            return Kernels.onBuffers(LongFunction.NULL_IF, result);
        }
        return cases(List.of(Comparisons.bind(Comparisons.EQUAL, operands), Constants.of(null), operands.get(0)));
    }

    /**
     * {@code greatest} or {@code least}, which skip nulls.
     *
     * @param levels the ordered dictionary of the operands that have none of their own
     */
    public static BoundExpr extreme(int winningOutcome, List<BoundExpr> operands, @Nullable BoundExpr levels) {
        if (operands.size() == 1) {
            return operands.get(0);
        }
        ValueType type = CommonType.of(operands);
        int half = operands.size() / 2;
        BoundExpr first = extreme(winningOutcome, operands.subList(0, half), levels);
        BoundExpr second = extreme(winningOutcome, operands.subList(half, operands.size()), levels);
        BoundExpr a = Casts.to(first, type);
        BoundExpr b = Casts.to(second, type);
        boolean isOneLong = type.kind().isFixed() && type.kind() != Kind.DECIMAL && type.kind() != Kind.NULL;
        if (isOneLong && levels == null && Levels.among(operands) == null) {
            return extremeOfLongs(winningOutcome == Comparisons.GREATER, b, a);
        }
        BoundExpr wins = Levels.compare(
                winningOutcome,
                List.of(b.withLevels(second.levels()).withLevels(levels), a.withLevels(first.levels())));
        return Levels.keep(cases(List.of(wins, b, coalesce(List.of(a, b)))), operands);
    }

    /** The challenger where it is strictly greater, or less, than the holder or alone has a value; else the holder. */
    private static BoundExpr extremeOfLongs(boolean isGreatest, BoundExpr challenger, BoundExpr holder) {
        String name = isGreatest ? "greatest" : "least";
        return Kernels.of(name, holder.type(), List.of(challenger, holder), (in, rows, out) -> {
            long[] challengers = in[0].values();
            long[] holders = in[1].values();
            long[] values = out.values();
            long[] challengerCodes = Comparisons.codes(challenger, in[0], rows, values);
            long[] holderCodes = Comparisons.codes(holder, in[1], rows, out.high());
            long[] lesser = isGreatest ? holderCodes : challengerCodes;
            long[] greater = isGreatest ? challengerCodes : holderCodes;
            for (int i = 0; i < rows; i++) {
                values[i] = holders[i] + ((challengers[i] - holders[i]) & Comparisons.lessMask(lesser[i], greater[i]));
            }
            Arrays.fill(out.valid(), 0, rows, (byte) 1);
            skipNulls(in[0], in[1], rows, out);
            skipNulls(in[1], in[0], rows, out);
        });
    }

    /** Takes the other lane's rows where this one is null. */
    private static void skipNulls(Lane lane, Lane other, int rows, Lane out) {
        for (int first = 0; first < rows; first += Long.SIZE) {
            long nulls = Bitmaps.unset(lane.valid(), first, Math.min(Long.SIZE, rows - first));
            for (; nulls != 0; nulls &= nulls - 1) {
                int row = first + Long.numberOfTrailingZeros(nulls);
                out.values()[row] = other.values()[row];
                out.valid()[row] = other.valid()[row];
            }
        }
    }

    /** Whether rows can be chosen by masks, an operand at a time: none has bytes or a fault to bring along. */
    private static boolean canBlend(ValueType type, Lane[] in) {
        return !type.kind().isBytes() && Stream.of(in).noneMatch(Lane::hasFaults);
    }

    /** Takes the source's rows where the condition is true. */
    private static void blend(Kind kind, Lane condition, Lane source, int rows, Lane out) {
        long[] truths = Bitmaps.lowestBits(condition.values(), 0, rows);
        byte[] known = condition.valid();
        for (int first = 0; first < rows; first += Long.SIZE) {
            int count = Math.min(Long.SIZE, rows - first);
            Bitmaps.blend(
                    truths[first / Long.SIZE] & ~Bitmaps.unset(known, first, count),
                    source.valid(),
                    out.valid(),
                    first,
                    count);
        }
        if (Bytes.indexOf(source.valid(), 0, rows, (byte) 1) < rows) {
            blend(condition, source.values(), rows, out.values());
            if (kind == Kind.DECIMAL) {
                blend(condition, source.high(), rows, out.high());
            }
        }
    }

    private static void blend(Lane condition, long[] given, int rows, long[] values) {
        long[] truths = condition.values();
        byte[] known = condition.valid();
        if (Kernels.hasNulls(condition, rows)) {
            for (int i = 0; i < rows; i++) {
                values[i] ^= (values[i] ^ given[i]) & -(truths[i] & known[i]);
            }
        } else {
            // A loop on longs alone is vectorised.
            for (int i = 0; i < rows; i++) {
                values[i] ^= (values[i] ^ given[i]) & (0 - (truths[i] & 1));
            }
        }
    }

    private static void fillNulls(Kind kind, Lane source, int rows, Lane out) {
        byte[] valid = out.valid();
        for (int first = 0; first < rows; first += Long.SIZE) {
            int count = Math.min(Long.SIZE, rows - first);
            long nulls = Bitmaps.unset(valid, first, count);
            copyRows(nulls, source.values(), first, out.values());
            if (kind == Kind.DECIMAL) {
                copyRows(nulls, source.high(), first, out.high());
            }
            Bitmaps.blend(nulls, source.valid(), valid, first, count);
        }
    }

    /** Copies the rows from {@code first} on whose bits are set. */
    private static void copyRows(long bits, long[] given, int first, long[] values) {
        for (long left = bits; left != 0; left &= left - 1) {
            int row = first + Long.numberOfTrailingZeros(left);
            values[row] = given[row];
        }
    }

    private static void chooseFaults(Lane[] in, int operand, int rows, long[] chosen) {
        for (int i = 0; in[operand].hasFaults() && i < rows; i++) {
            chosen[i] = in[operand].fault(i) == null ? chosen[i] : operand;
        }
    }

    /** Replaces the index of an operand, in each row of the result, by that operand's row. */
    private static void copyChosen(Kind kind, Lane[] in, int rows, Lane out) {
        long[] values = out.values();
        byte[] valid = out.valid();
        TextWriter text = new TextWriter(out);
        for (int i = 0; i < rows; i++) {
            Lane source = in[(int) values[i]];
            values[i] = source.values()[i];
            valid[i] = source.valid()[i];
            if (kind.isBytes() && valid[i] != 0) {
                text.put(source, i).endRow(i);
            }
            if (kind == Kind.DECIMAL) {
                out.high()[i] = source.high()[i];
            }
            out.inheritFault(i, source);
        }
    }
}
