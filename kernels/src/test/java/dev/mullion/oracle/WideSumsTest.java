package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Frames too wide for the slow evaluator to add up one by one, against differences of exact totals. */
class WideSumsTest {
    private static final int ROWS = 80_000;

    @ParameterizedTest
    @CsvSource({"-16400, 0", "-9000, 9000", "700, 17500", "-20000, -3", "0, 999999"})
    void sumsAndMeansAreExact(int first, int last) {
        SplittableRandom random = new SplittableRandom(first);
        List<Double> values = IntStream.range(0, ROWS)
                .mapToObj(row -> random.nextInt(20) == 0
                        ? null
                        : (Double) (random.nextDouble(1, 2) * (random.nextInt(2001) - 1000)))
                .toList();
        BigDecimal[] totals = new BigDecimal[ROWS + 1];
        int[] counts = new int[ROWS + 1];
        totals[0] = BigDecimal.ZERO;
        for (int row = 0; row < ROWS; row++) {
            Double value = values.get(row);
            totals[row + 1] = value == null ? totals[row] : totals[row].add(new BigDecimal(value));
            counts[row + 1] = counts[row] + (value == null ? 0 : 1);
        }
        String frame = " OVER (ROWS BETWEEN " + bound(first) + " AND " + bound(last) + ")";

        TestTable result = Run.DEFAULT
                .withThreads(2)
                .apply(
                        Mullion.sql("sum(x)" + frame + " AS s, avg(x)" + frame + " AS m"),
                        Tables.of("x float64", values.toArray()));

        for (int row = 0; row < ROWS; row += row < 5 || row > ROWS - 60 ? 1 : 37) {
            int start = Math.max(0, Math.min(ROWS, row + first));
            int end = Math.max(0, Math.min(ROWS, row + last + 1));
            BigDecimal total = totals[end].subtract(totals[start]);
            int count = counts[end] - counts[start];
            assertThat(result.values("s").get(row))
                    .as("sum on row %d", row)
                    .isEqualTo(count == 0 ? null : total.doubleValue());
            assertThat(result.values("m").get(row))
                    .as("mean on row %d", row)
                    .isEqualTo(
                            count == 0
                                    ? null
                                    : total.divide(BigDecimal.valueOf(count), new MathContext(80))
                                            .doubleValue());
        }
    }

    private static String bound(int offset) {
        return Math.abs(offset) + (offset < 0 ? " PRECEDING" : " FOLLOWING");
    }
}
