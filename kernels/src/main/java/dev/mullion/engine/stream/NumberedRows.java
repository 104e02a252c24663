package dev.mullion.engine.stream;

import java.util.Comparator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The rows that pass from one step to the next, with their numbers in the stream, counted from 0. */
record NumberedRows(Cells cells, long[] ids) {
    int count() {
        return cells.rows();
    }

    NumberedRows where(IntPredicate stays) {
        int[] picks = IntStream.range(0, count()).filter(stays).toArray();
        return picks.length == count() ? this : at(picks);
    }

    NumberedRows inOrderOfArrival() {
        int row = 1;
        while (row < count() && ids[row] > ids[row - 1]) {
            row++;
        }
        return row >= count()
                ? this
                : at(IntStream.range(0, count())
                        .boxed()
                        .sorted(Comparator.comparingLong(each -> ids[each]))
                        .mapToInt(Integer::intValue)
                        .toArray());
    }

    private NumberedRows at(int[] picks) {
        return new NumberedRows(
                cells.pick(cells, picks, picks.length),
                IntStream.of(picks).mapToLong(row -> ids[row]).toArray());
    }
}
