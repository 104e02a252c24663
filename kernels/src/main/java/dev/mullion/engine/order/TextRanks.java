package dev.mullion.engine.order;

import dev.mullion.engine.column.dictionary.DistinctValues;
import dev.mullion.engine.runtime.Context;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** Puts distinct texts in byte order, a few bytes at a time and only as deep as they are alike. */
final class TextRanks {
    private TextRanks() {}

    private record Tie(int from, int to, int depth) {}

    /** Each id's place in that order. */
    static int[] of(DistinctValues values, Context context) {
        int count = values.count();
        int[] ids = IntStream.range(0, count).toArray();
        long[] words = new long[count];
        context.workers().forEach(1, (task, scratch) -> {
            RadixSort sort = new RadixSort(count, scratch);
            Deque<Tie> ties = new ArrayDeque<>(List.of(new Tie(0, count, 0)));
            while (!ties.isEmpty()) {
                Tie tie = ties.pop();
                for (int i = tie.from; i < tie.to; i++) {
                    words[i] = values.sortWord(ids[i], tie.depth) ^ Long.MIN_VALUE;
                }
                sort.sort(words, ids, tie.from, tie.to);
                for (int start = tie.from, end = start + 1; end <= tie.to; end++) {
                    if (end == tie.to || words[end] != words[start]) {
                        if (end - start > 1) {
                            ties.push(new Tie(start, end, tie.depth + 1));
                        }
                        start = end;
                    }
                }
            }
        });
        int[] ranks = new int[count];
        for (int rank = 0; rank < count; rank++) {
            ranks[ids[rank]] = rank;
        }
        return ranks;
    }
}
