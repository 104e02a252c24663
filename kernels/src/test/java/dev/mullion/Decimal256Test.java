package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A decimal256 computes within 38 digits. A larger one is moved, counted and cast, and is otherwise an overflow. */
class Decimal256Test {
    private static final String LARGEST = "9".repeat(36) + ".99";
    private static final String HUGE = "1" + "0".repeat(45) + ".25";
    private static final List<Run> RUNS = List.of(
            Run.DEFAULT,
            Run.DEFAULT.withTileRows(2).withBatches(1, 0, 2),
            Run.DEFAULT.withBatches(2).withOptions(Options.defaults().withMemoryLimit(1)));

    private static TestTable table(String type, Object third) {
        return Tables.of("id int32", 1, 2, 3, 4).with("x " + type, "1.50", null, third, "-2.25");
    }

    private static BigDecimal number(String digits) {
        return new BigDecimal(digits);
    }

    @Test
    void computesUpToTheLastDigit() {
        TestTable result = table("decimal256(50, 2)", LARGEST)
                .sql("-x AS negated, rank() OVER (ORDER BY -x DESC) AS place, max(x) OVER () AS most");
        assertThat(result.values("negated"))
                .containsExactly(number("-1.50"), null, number("-" + LARGEST), number("2.25"));
        assertThat(result.values("place")).containsExactly(2L, 4L, 3L, 1L);
        assertThat(result.values("most")).containsOnly(number(LARGEST));
        assertThat(result.type("negated")).isEqualTo("decimal128(38, 2)");
        assertThat(result.type("most")).isEqualTo("decimal256(50, 2)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(x) OVER (ORDER BY id DESC) AS r",
                "max(x) OVER () AS r",
                "count(DISTINCT x) OVER () AS r",
                "rank() OVER (ORDER BY x) AS r",
                "count(*) OVER (PARTITION BY x) AS r",
                "x + 1 AS r",
                "CAST(x AS decimal(38, 2)) AS r",
                "SELECT * WHERE x > 0",
                "SELECT * ORDER BY x",
                "SELECT DISTINCT x"
            })
    void aLargerValueIsAnOverflowThatNamesItsColumnAndRow(String request) {
        BigInteger limit = BigInteger.TEN.pow(38);
        // The last three have low halves that look like small numbers.
        List<BigInteger> tooLarge = List.of(
                limit,
                limit.negate(),
                BigInteger.TWO.pow(128).subtract(BigInteger.ONE),
                BigInteger.TWO.pow(128).negate(),
                BigInteger.TWO.pow(192).add(BigInteger.ONE));
        for (BigInteger unscaled : tooLarge) {
            for (String type : List.of("%s", "dictionary<%s>", "run_end_encoded<int32, %s>")) {
                TestTable table = table(type.replace("%s", "decimal256(76, 2)"), new BigDecimal(unscaled, 2));
                for (Run run : RUNS) {
                    assertThatThrownBy(
                                    () -> run.apply(Mullion.sql(request), table), "%s in %s, %s", unscaled, type, run)
                            .isInstanceOf(DataException.class)
                            .hasMessageContainingAll("overflow", "column \"x\"", "row 3", "38 digits");
                }
            }
        }
    }

    @Test
    void aLargerValueIsMovedAndCounted() {
        for (Run run : RUNS) {
            TestTable result = run.apply(Mullion.sql("""
                    lag(x) OVER (ORDER BY id) AS before, arg_max(x, id % 4) OVER () AS chosen, greatest(x) AS same,
                    count(x) OVER () AS n, x IS NULL AS absent"""), table("decimal256(50, 2)", HUGE));
            assertThat(result.values("before")).containsExactly(null, number("1.50"), null, number(HUGE));
            assertThat(result.values("chosen")).containsOnly(number(HUGE));
            assertThat(result.values("same")).isEqualTo(result.values("x"));
            assertThat(result.values("n")).containsOnly(3L);
            assertThat(result.values("absent")).containsExactly(false, true, false, false);
            assertThat(result.type("before")).isEqualTo("decimal256(50, 2)");
        }
    }

    @Test
    void aLargerValueThatIsNotNeededIsNoError() {
        TestTable table = table("decimal256(50, 2)", HUGE);
        TestTable result = table.sql("CASE WHEN id <> 3 THEN x END AS r, sum(x) FILTER (WHERE id <> 3) OVER () AS s");
        assertThat(result.values("r")).containsExactly(number("1.50"), null, null, number("-2.25"));
        assertThat(result.values("s")).containsOnly(number("-0.75"));
        assertThat(table.sql("SELECT sum(x) OVER () AS s WHERE id <> 3").values("s"))
                .containsOnly(number("-0.75"));
    }

    @Test
    void aCastReadsAllTheDigits() {
        TestTable result = table("decimal256(76, 38)", "12345.678").sql("""
                x::double AS d, x::decimal(9, 2) AS rounded, x::int AS whole, x::text AS words""");
        assertThat(result.values("d")).containsExactly(1.5, null, 12345.678, -2.25);
        assertThat(result.values("rounded")).containsExactly(number("1.50"), null, number("12345.68"), number("-2.25"));
        assertThat(result.values("whole")).containsExactly(2L, null, 12346L, -2L);
        assertThat(result.values("words").get(2)).isEqualTo("12345.678" + "0".repeat(35));
        assertThat(table("decimal256(50, 2)", HUGE)
                        .sql("TRY_CAST(x AS bigint) AS r")
                        .values("r"))
                .containsExactly(2L, null, null, -2L);
    }

    @Test
    void aScaleMayExceedTheDigits() {
        TestTable result = Tables.of("x decimal256(76, 50)", "3e-50", "-1e-20", "4e-20")
                .sql("sum(x) OVER () AS total, avg(x) OVER (ROWS CURRENT ROW) AS mean, x > 0 AS positive");
        assertThat(result.values("total")).containsOnly(number("3e-20").add(number("3e-50")));
        assertThat(result.values("mean")).containsExactly(3e-50, -1e-20, 4e-20);
        assertThat(result.values("positive")).containsExactly(true, false, true);
    }

    @Test
    void anOrderedDictionaryIsNotComparedByValue() {
        assertThatThrownBy(() ->
                        table("ordered_dictionary<decimal256(50, 2)>", "1").sql("SELECT * ORDER BY x"))
                .isInstanceOf(RequestException.class);
    }
}
