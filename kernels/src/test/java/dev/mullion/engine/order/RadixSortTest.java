package dev.mullion.engine.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RadixSortTest {
    enum Spread {
        ANY(SplittableRandom::nextLong),
        TIES(random -> random.nextInt(7)),
        OUTLIERS(random ->
                random.nextInt(50) > 0 ? random.nextInt(5000) : random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE),
        EVERY_MAGNITUDE(random -> random.nextLong() >> random.nextInt(64));

        @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
        final ToLongFunction<SplittableRandom> next;

        Spread(ToLongFunction<SplittableRandom> next) {
            this.next = next;
        }
    }

    @Property(tries = 300, seed = "1")
    void sortsARangeAsAStableComparisonSortDoes(
            @ForAll Spread spread, @ForAll @IntRange(min = 4, max = 4000) int count, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] original = LongStream.generate(() -> spread.next.applyAsLong(random))
                .limit(count)
                .toArray();
        Integer[] expected = IntStream.range(0, count).boxed().toArray(Integer[]::new);
        Arrays.sort(expected, 2, count - 1, Comparator.comparingLong(row -> original[row]));

        long[] keys = original.clone();
        int[] rows = IntStream.range(0, count).toArray();
        new RadixSort(count, new Scratch()).sort(keys, rows, 2, count - 1);

        assertThat(rows)
                .isEqualTo(Stream.of(expected).mapToInt(Integer::intValue).toArray());
        assertThat(keys)
                .isEqualTo(IntStream.of(rows).mapToLong(row -> original[row]).toArray());
    }
}
