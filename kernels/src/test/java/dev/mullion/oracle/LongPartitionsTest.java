package dev.mullion.oracle;

import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Partitions of thousands of rows, which cross the sizes that tiles do not scale: blocks of floats, radix sorts, bitsets. */
class LongPartitionsTest {
    private static final int ROUNDS = Integer.getInteger("jqwik.tries.default", 200) / 200;

    static Stream<Arguments> functions() {
        return IntStream.range(0, Math.max(1, ROUNDS))
                .boxed()
                .flatMap(round -> Scenarios.FUNCTIONS.stream()
                        .filter(function -> !function.equals("list"))
                        .map(function -> Arguments.of(function, function.hashCode() + round)));
    }

    @ParameterizedTest
    @MethodSource("functions")
    void matchTheSlowEvaluator(String function, long seed) {
        Scenarios random = new Scenarios(seed);
        WindowCase window = new WindowCase(
                random.pick(List.of(), List.of("b")), random.window().orderBy());
        TestTable table = random.arranged(random.table(1100 + random.below(1100)), window);
        new Trial(table, List.of(random.call(function, table, window, false)), false, random.run()).check();
    }
}
