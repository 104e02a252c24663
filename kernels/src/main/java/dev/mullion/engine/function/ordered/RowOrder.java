package dev.mullion.engine.function.ordered;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.order.RadixSort;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An order of a tile's rows by some of a call's operands. Ties, which without keys are all rows, keep their order. */
public record RowOrder(List<Key> keys) {
    /** A key, by the index of an operand of a fixed kind. */
    public record Key(int operand, Kind kind, boolean descending, boolean nullsFirst) {}

    /** The order by these keys, which are appended to the operands. */
    public static RowOrder of(List<WindowKeys.Sort> sorts, List<BoundExpr> operands) {
        List<Key> keys = new ArrayList<>();
        for (WindowKeys.Sort sort : sorts) {
            keys.add(new Key(operands.size(), sort.key().kind(), sort.descending(), sort.nullsFirst()));
            operands.add(sort.key());
        }
        return new RowOrder(List.copyOf(keys));
    }

    public SortedRows sort(Tile tile, Lane[] operands) {
        int[] rows = tile.scratch().ints(tile.rows());
        for (int row = 0, count = tile.rows(); row < count; row++) {
            rows[row] = row;
        }
        return sort(rows, tile, operands);
    }

    /** Leaves ties in another order than the tile's. */
    public SortedRows sort(Tile tile, Lane[] operands, SortedRows ties) {
        int[] rows = tile.scratch().ints(tile.rows());
        System.arraycopy(ties.rows(), 0, rows, 0, tile.rows());
        return sort(rows, tile, operands);
    }

    private SortedRows sort(int[] rows, Tile tile, Lane[] operands) {
        int count = tile.rows();
        int[] starts = tile.partitionStarts();
        Scratch scratch = tile.scratch();
        SortedRows sorted = new SortedRows(rows, scratch.ints(count), scratch.ints(count));
        Scratch.Mark mark = scratch.mark();
        long[] codes = scratch.longs(count);
        RadixSort sort = new RadixSort(count, scratch);
        List<Word> words = words(operands, count);
        for (int w = words.size() - 1; w >= 0; w--) {
            words.get(w).read(rows, count, codes);
            for (int p = 0; p < tile.partitions(); p++) {
                sort.sort(codes, rows, starts[p], starts[p + 1]);
            }
        }
        byte[] differs = scratch.bytes(count);
        Arrays.fill(differs, 0, count, (byte) 0);
        for (int p = 0; p < tile.partitions(); p++) {
            differs[starts[p]] = 1;
        }
        for (int w = 0; w < words.size(); w++) {
            if (w > 0) {
                words.get(w).read(rows, count, codes);
            }
            markChanges(codes, count, differs);
        }
        invert(differs, count, sorted);
        scratch.release(mark);
        return sorted;
    }

    private static void markChanges(long[] codes, int count, byte[] differs) {
        for (int place = 1; place < count; place++) {
            long difference = codes[place] ^ codes[place - 1];
            differs[place] |= (byte) ((difference | -difference) >>> 63);
        }
    }

    private static void invert(byte[] differs, int count, SortedRows sorted) {
        int[] rows = sorted.rows();
        int[] places = sorted.places();
        int[] firstTies = sorted.firstTies();
        for (int place = 0, first = 0; place < count; place++) {
            first += (place - first) & -differs[place];
            places[rows[place]] = place;
            firstTies[rows[place]] = first;
        }
    }

    /** A long for each of some rows, by which they are sorted. */
    private interface Word {
        void read(int[] rows, int count, long[] codes);
    }

    /** The most significant comes first. */
    private List<Word> words(Lane[] operands, int tileRows) {
        List<Word> words = new ArrayList<>();
        for (Key key : keys) {
            Lane lane = operands[key.operand];
            byte[] valid = lane.valid();
            if (Kernels.hasNulls(lane, tileRows)) {
                words.add((rows, count, codes) -> {
                    for (int place = 0; place < count; place++) {
                        codes[place] = key.nullsFirst ? valid[rows[place]] : -valid[rows[place]];
                    }
                });
            }
            if (key.kind == Kind.DECIMAL) {
                words.add(word(lane.high(), valid, Kind.INTEGER, key.descending));
            }
            words.add(word(lane.values(), valid, key.kind, key.descending));
        }
        return words;
    }

    private static Word word(long[] values, byte[] valid, Kind kind, boolean descending) {
        return (rows, count, codes) -> {
            for (int place = 0; place < count; place++) {
                codes[place] = values[rows[place]] & -valid[rows[place]];
            }
            SortCode.encode(kind, descending, codes, count, codes);
        };
    }

    /** A number that rows with equal keys share, and others hardly ever. */
    long fingerprint(Lane[] operands, int row) {
        long print = 0;
        for (Key key : keys) {
            Lane lane = operands[key.operand];
            print = scramble(print + lane.valid()[row]);
            if (lane.valid()[row] != 0) {
                print = scramble(print ^ SortCode.of(key.kind, lane.values()[row]));
                print ^= key.kind == Kind.DECIMAL ? lane.high()[row] : 0;
            }
        }
        return print;
    }

    /** One to one, and each bit of the result depends on all of the number's. */
    static long scramble(long number) {
        long bits = number;
        for (int round = 0; round < 3; round++) {
            bits = (bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L;
        }
        return bits;
    }
}
