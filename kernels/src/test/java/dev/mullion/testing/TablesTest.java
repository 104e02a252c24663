package dev.mullion.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TablesTest {
    static List<String> types() {
        return RandomColumns.ALL;
    }

    @ParameterizedTest
    @MethodSource("types")
    void valuesSurviveArrowVectors(String type) throws IOException {
        TestColumn column = new RandomColumns(new Random(1), RandomColumns.Spread.EXTREME, 20)
                .column(TypeText.parse("x", type, 0), 30, 0.2);
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader reader = Tables.empty().with(column).reader(allocator, 7, 0)) {
            assertThat(Tables.read(reader).values("x")).isEqualTo(column.values());
        }
    }

    @Test
    void arrowReadsTheLiteralsAsMeant() {
        TestTable table = Tables.of("n int16", -2, null)
                .with("m decimal128(5, 2)", "-1.5", 3)
                .with("t timestamp[ms]", "1969-12-31T23:59:59.5", null)
                .with("s utf8_view", "é", "more than twelve bytes")
                .with("l list<float32>", Values.list(1, null), List.of());
        String text = table.asRoot((root, dictionaries, allocator) -> root.contentToTSVString());
        assertThat(text.lines())
                .containsExactly(
                        "n\tm\tt\ts\tl",
                        "-2\t-1.50\t1969-12-31T23:59:59.500\té\t[1.0,null]",
                        "null\t3.00\tnull\tmore than twelve bytes\t[]");
    }
}
