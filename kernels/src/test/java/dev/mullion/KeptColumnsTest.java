package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.model.Call;
import dev.mullion.model.Frame;
import dev.mullion.model.Functions;
import dev.mullion.model.Options;
import dev.mullion.model.Window;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A {@link WindowIndex} keeps the columns that it has moved. */
class KeptColumnsTest {
    private static final int ROWS = 1024;
    private static final Window WINDOW = Window.partitionBy("g").orderBy("t");
    private static final Frame FRAME = Frame.rows(-3, 1);

    @ParameterizedTest
    @ValueSource(strings = {"float64", "int16", "decimal128(30, 4)", "utf8", "bool"})
    void callsFromManyThreadsGiveWhatAPlanGives(String type) {
        TestTable table = table(type);
        List<Call> calls = Stream.of("a", "b")
                .flatMap(column -> Stream.of(Functions.max(column), Functions.count(column), Functions.lag(column)))
                .toList();
        for (Window window : List.of(
                WINDOW, Window.partitionBy("g"), Window.partitionBy("block").orderBy("t"))) {
            List<List<Object>> expected = calls.stream()
                    .map(call -> table.apply(
                                    WindowPlan.of(call.over(window, FRAME).as("r")))
                            .values("r"))
                    .toList();
            for (Run run : List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(4))) {
                run.withTiles(() -> table.asRoot((root, dictionaries, allocator) -> {
                    try (WindowIndex index = WindowIndex.build(window, root, allocator)) {
                        IntStream.range(0, 3 * calls.size()).parallel().forEach(i -> {
                            try (FieldVector result = index.evaluate(calls.get(i % calls.size()), FRAME)) {
                                assertThat(Tables.read(result, dictionaries).values())
                                        .isEqualTo(expected.get(i % calls.size()));
                            }
                        });
                    }
                    return root;
                }));
            }
        }
    }

    @Test
    void fourColumnsAreKeptAndEachOnce() {
        assertThat(keptBytesPerRow(Options.defaults(), Long.MAX_VALUE)).containsExactly(9, 9, 18, 27, 36, 36);
    }

    @Test
    void noneIsKeptWhereMemoryIsShort() {
        assertThat(keptBytesPerRow(Options.defaults().withMemoryLimit(1 << 30), Long.MAX_VALUE))
                .containsOnly(0);
        assertThat(keptBytesPerRow(Options.defaults(), 100 * ROWS)).containsOnly(0);
    }

    private static List<Integer> keptBytesPerRow(Options options, long headroom) {
        return table("float64").asRoot((root, dictionaries, allocator) -> {
            try (WindowIndex index = WindowIndex.build(WINDOW, root, allocator, options)) {
                long before = allocator.getAllocatedMemory();
                allocator.setLimit(Math.max(headroom, before + headroom));
                return Stream.of("a", "a", "b", "c", "d", "e")
                        .map(column -> {
                            index.evaluate(Functions.sum(column), FRAME).close();
                            return (int) (allocator.getAllocatedMemory() - before) / ROWS;
                        })
                        .toList();
            }
        });
    }

    private static TestTable table(String type) {
        Random random = new Random(7);
        RandomColumns columns = new RandomColumns(random, RandomColumns.Spread.PRICES, 30);
        TestTable table = Tables.empty()
                .withColumn("g", "int32", random.ints(ROWS, 0, 9).boxed().toList())
                .withColumn(
                        "block",
                        "int32",
                        IntStream.range(0, ROWS).mapToObj(row -> row / 50).toList())
                .withColumn("t", "int32", random.ints(ROWS, 0, 500).boxed().toList());
        for (String name : List.of("a", "b", "c", "d", "e")) {
            table = table.with(columns.column(TypeText.parse(name, type, 0), ROWS, 0.2));
        }
        return table;
    }
}
