package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.order.RadixSort;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a tile that have a value, sorted stably by it within each partition. A <em>place</em> is an index into
 * that order.
 *
 * @param rows the row at each place
 * @param firstPlaces the first place of each partition, and then the number of places
 */
public record SortedValues(int[] rows, int[] firstPlaces, int count, long[] codes, long @Nullable [] highs) {
    /** What a row without a value has for a place or an id. */
    public static final int NONE = -1;

    public static SortedValues of(Lane lane, Kind kind, Tile tile) {
        Scratch scratch = tile.scratch();
        int[] rows = scratch.ints(tile.rows());
        long[] codes = scratch.longs(tile.rows());
        int[] firstPlaces = scratch.ints(tile.partitions() + 1L);
        int[] starts = tile.partitionStarts();
        byte[] valid = lane.valid();
        long[] values = lane.values();
        int count = 0;
        for (int p = 0; p < tile.partitions(); p++) {
            firstPlaces[p] = count;
            for (int row = starts[p]; row < starts[p + 1]; row++) {
                rows[count] = row;
                codes[count] = values[row];
                count += valid[row];
            }
        }
        firstPlaces[tile.partitions()] = count;
        SortCode.encode(kind, false, codes, count, codes);
        SortedValues sorted =
                new SortedValues(rows, firstPlaces, count, codes, kind == Kind.DECIMAL ? scratch.longs(count) : null);
        sorted.sortBy(codes, tile);
        if (sorted.highs != null) {
            sorted.gather(lane.high(), sorted.highs);
            sorted.sortBy(sorted.highs, tile);
            sorted.gather(values, codes);
        }
        return sorted;
    }

    private void sortBy(long[] keys, Tile tile) {
        Scratch.Mark mark = tile.scratch().mark();
        RadixSort sort = new RadixSort(count, tile.scratch());
        for (int p = 0; p < tile.partitions(); p++) {
            sort.sort(keys, rows, firstPlaces[p], firstPlaces[p + 1]);
        }
        tile.scratch().release(mark);
    }

    /** Copies a value for each row to its place. */
    void gather(long[] ofRow, long[] ofPlace) {
        for (int place = 0; place < count; place++) {
            ofPlace[place] = ofRow[rows[place]];
        }
    }

    /** Each row's place. */
    int[] places(Tile tile) {
        int[] places = none(tile);
        for (int place = 0; place < count; place++) {
            places[rows[place]] = place;
        }
        return places;
    }

    /** For each row a number that rises with its value, without gaps, from its partition's first place. */
    public int[] ids(Tile tile) {
        int[] ids = none(tile);
        for (int p = 0; p < tile.partitions(); p++) {
            for (int place = firstPlaces[p], id = place, previous = place;
                    place < firstPlaces[p + 1];
                    previous = place++) {
                id += differ(previous, place) ? 1 : 0;
                ids[rows[place]] = id;
            }
        }
        return ids;
    }

    /** Remembers earlier rows by the first with each value of an operand. */
    public static Requirement.Sample firstOfEach(int operand, Kind kind) {
        return (tile, operands, end, chosen) ->
                of(operands[operand], kind, tile).chooseFirsts(end, chosen);
    }

    /** Flags the first row with each value, if it comes before the end. */
    void chooseFirsts(int end, boolean[] chosen) {
        for (int place = 0; place < count; place++) {
            if (rows[place] < end && (place == 0 || differ(place - 1, place))) {
                chosen[rows[place]] = true;
            }
        }
    }

    private boolean differ(int a, int b) {
        return codes[a] != codes[b] || (highs != null && highs[a] != highs[b]);
    }

    private static int[] none(Tile tile) {
        int[] numbers = tile.scratch().ints(tile.rows());
        Arrays.fill(numbers, 0, tile.rows(), NONE);
        return numbers;
    }
}
