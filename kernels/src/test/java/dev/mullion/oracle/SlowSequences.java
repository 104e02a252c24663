package dev.mullion.oracle;

import dev.mullion.oracle.CallCase.Modifier;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What a call's own order and {@code DISTINCT} make of the frames of a partition. */
final class SlowSequences {
    private final CallCase call;
    private final SlowPartition partition;
    private final IntFunction<int[]> frames;
    private final Comparator<Integer> byKeys;
    private final Comparator<Integer> byKeysAndPosition;
    private final Comparator<Integer> byArguments;
    private final List<List<Object>> arguments;

    SlowSequences(CallCase call, SlowPartition partition) {
        this.call = call;
        this.partition = partition;
        frames = partition.frames(call.frame());
        byKeys = partition.order(call.order());
        byKeysAndPosition = byKeys.thenComparing(Comparator.naturalOrder());
        byArguments = partition.order(call.columns().stream().map(KeyCase::new).toList());
        arguments = call.columns().stream().map(partition::values).toList();
    }

    /** The positions of a frame, in the call's order. */
    int[] frame(int position) {
        int[] frame = frames.apply(position);
        return call.order().isEmpty()
                ? frame
                : IntStream.of(frame)
                        .boxed()
                        .sorted(byKeysAndPosition)
                        .mapToInt(i -> i)
                        .toArray();
    }

    /** False if an own order merely takes the place of the window's. */
    boolean ordersFrames() {
        return !call.order().isEmpty()
                && !(call.window().orderBy().isEmpty() && call.frame().equals(FrameCase.DEFAULT));
    }

    int[] distinct(int[] positions) {
        Set<Integer> met = new TreeSet<>(byArguments);
        return IntStream.of(positions).filter(met::add).toArray();
    }

    /** The first of the commonest values. */
    Object mode(int[] positions) {
        Map<Integer, Integer> counts = new TreeMap<>(byArguments);
        IntStream.of(positions).forEach(i -> counts.merge(i, 1, Integer::sum));
        int most = Collections.max(counts.values());
        return arguments
                .get(0)
                .get(IntStream.of(positions)
                        .filter(i -> counts.get(i) == most)
                        .findFirst()
                        .orElseThrow());
    }

    /** Whether the result depends on where the row stands in its sorted frame. */
    boolean isRelative() {
        return !call.order().isEmpty()
                && (Scenarios.RANKING.contains(call.function())
                        || call.function().matches("lag|lead"));
    }

    Object relative(int position) {
        int[] frame = frame(position);
        int size = frame.length;
        long before = count(frame, i -> byKeysAndPosition.compare(i, position) < 0);
        long less = count(frame, i -> byKeys.compare(i, position) < 0);
        return switch (call.function()) {
            case "row_number" -> before + 1;
            case "rank" -> less + 1;
            case "percent_rank" -> size <= 1 ? 0.0 : less / (size - 1.0);
            case "cume_dist" -> size == 0 ? 0.0 : count(frame, i -> byKeys.compare(i, position) <= 0) / (double) size;
            case "ntile" -> {
                Long buckets = count(0, position);
                yield buckets == null
                        ? null
                        : LongStream.range(0, Math.max(1, size))
                                .map(i -> i % buckets + 1)
                                .sorted()
                                .limit(before + 1)
                                .max()
                                .orElseThrow();
            }
            default -> {
                Long offset = count(1, position);
                yield offset == null
                        ? null
                        : shifted(frame, position, before, call.function().equals("lag") ? -offset : offset);
            }
        };
    }

    private Long count(int argument, int position) {
        Object given = argument < call.arguments().size() ? call.arguments().get(argument) : 1L;
        return (Long)
                (given instanceof PerRow perRow
                        ? partition.values(perRow.column()).get(position)
                        : given);
    }

    private Object shifted(int[] frame, int position, long before, long offset) {
        List<Object> values = arguments.get(0);
        int[] candidates = frame;
        long index = before + offset;
        if (call.has(Modifier.IGNORE_NULLS) && offset != 0) {
            candidates = IntStream.of(frame)
                    .filter(i -> values.get(i) != null
                            && Integer.signum(byKeysAndPosition.compare(i, position)) == Long.signum(offset))
                    .toArray();
            index = offset > 0 ? offset - 1 : candidates.length + offset;
        }
        if (index >= 0 && index < candidates.length) {
            return values.get(candidates[(int) index]);
        }
        return call.arguments().size() > 2 ? arguments.get(arguments.size() - 1).get(position) : null;
    }

    private static long count(int[] frame, IntPredicate condition) {
        return IntStream.of(frame).filter(condition).count();
    }
}
