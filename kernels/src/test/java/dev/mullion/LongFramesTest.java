package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Frames of so many rows that rounding errors add up, and that work in proportion to them would take hours. */
class LongFramesTest {
    private static final int ROWS = 400_000;

    /** On a steady trend, the small steps of a running mean all round the same way. */
    @ParameterizedTest
    @ValueSource(strings = {"", "PARTITION BY i < 0", "ROWS 999999 PRECEDING", "ORDER BY i"})
    void momentsOfATrend(String window) {
        int rows = 1_000_000;
        TestTable table = Tables.of("i int64", IntStream.range(0, rows).boxed().toArray());

        TestTable last = table.sql("""
                SELECT var_pop(i * 0.1e0) OVER w AS v, regr_slope(i * 0.1e0, i) OVER w AS s, skewness(i * 0.1e0) OVER w AS k
                FROM t WINDOW w AS (%s) QUALIFY i = 999999""".formatted(window));

        // Those of the decimal values, from which the stored ones differ in the sixteenth digit.
        assertThat((Double) last.values("v").get(0)).isCloseTo(833_333_333.3325, Percentage.withPercentage(1e-11));
        assertThat((Double) last.values("s").get(0)).isCloseTo(0.1, Percentage.withPercentage(1e-11));
        assertThat((Double) last.values("k").get(0)).isBetween(-1e-12, 1e-12);
    }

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
