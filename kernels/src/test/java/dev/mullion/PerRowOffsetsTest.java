package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Offsets from columns: the rows that are refused, and frames that jump far. */
class PerRowOffsetsTest {
    private static final TestTable TABLE = Tables.of("k int32", 4, 3, 2, 1)
            .with("day date32", "2024-01-04", "2024-01-03", "2024-01-02", "2024-01-01")
            .with("missing int32", 1, null, 1, 1)
            .with("negative int32", 1, -2, 1, 1)
            .with("half float64", 1, 0.5, 1, 1)
            .with("nan float64", 1, Double.NaN, 1, 1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(k) OVER (ORDER BY k ROWS missing PRECEDING)                           | 0 or more, not null
            max(k) OVER (ORDER BY k GROUPS BETWEEN 1 PRECEDING AND negative FOLLOWING) | 0 or more, not -2
            sum(k) OVER (ORDER BY k ROWS half PRECEDING)                              | whole number, not 0.5
            sum(k) OVER (ORDER BY k RANGE nan PRECEDING)                              | 0 or more, not nan
            sum(k) OVER (ORDER BY day RANGE INTERVAL (missing) DAY PRECEDING)         | 0 or more, not null
            sum(k) OVER (ORDER BY day RANGE INTERVAL (negative) MONTH PRECEDING)      | 0 or more, not -2
            lag(k, half) OVER (ORDER BY k)                                            | whole number, not 0.5
            ntile(negative) OVER (ORDER BY k)                                         | at least 1, not -2
            """)
    void aBadOffsetNamesItsRow(String call, String cause) {
        for (Run run : List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(2))) {
            assertThatThrownBy(() -> run.apply(Mullion.sql(call + " AS r"), TABLE))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll("row 2", cause);
        }
    }

    /** Going from one such frame to the next a row at a time would take hours. */
    @Test
    void framesThatJumpAcrossThePartition() {
        int rows = 200_000;
        TestTable result =
                Tables.of("i int64", IntStream.range(0, rows).boxed().toArray()).sql("""
                SELECT CASE WHEN i % 2 = 0 THEN i // 100 * 2 ELSE i - i % 300 END AS low, min(i) OVER w AS least, median(i) OVER w AS middle,
                    avg(CASE WHEN i = 0 THEN 'nan'::double WHEN i = 1 THEN 1e300 ELSE i END) OVER w AS mean
                WINDOW w AS (ORDER BY i ROWS i - low PRECEDING)""");
        for (int row = 0; row < rows; row += 97) {
            long low = (Long) result.values("low").get(row);
            assertThat(result.values("least").get(row)).isEqualTo(low);
            assertThat(result.values("middle").get(row)).isEqualTo((low + row) / 2.0);
            assertThat(result.values("mean").get(row)).isEqualTo(low == 0 ? Double.NaN : (low + row) / 2.0);
        }
    }

    @Test
    void computedTextIsShiftedWithADefault() {
        TestTable table = Tables.of("s utf8", "a", "b", "c").with("n int32", 2, 0, 1);
        assertThat(table.sql("lead(upper(s), n, s) OVER () AS r").values("r")).containsExactly("C", "B", "c");
    }
}
