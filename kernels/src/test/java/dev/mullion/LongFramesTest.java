package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work on long frames that must grow with the result, and not with rows times frame: that would take hours here. */
class LongFramesTest {
    private static final int ROWS = 400_000;

    @ParameterizedTest
    @ValueSource(strings = {"ROWS UNBOUNDED PRECEDING", "ROWS BETWEEN 300000 PRECEDING AND 1 FOLLOWING"})
    void distinctListsOfFewValues(String frame) {
        TestTable table = Tables.of(
                "b int32", IntStream.range(0, ROWS).mapToObj(row -> row % 2).toArray());

        List<Object> joined =
                table.sql("string_agg(DISTINCT b) OVER (" + frame + ") AS r").values("r");

        assertThat(Set.copyOf(joined.subList(1, ROWS))).isSubsetOf("0,1", "1,0").contains("0,1");
    }
}
