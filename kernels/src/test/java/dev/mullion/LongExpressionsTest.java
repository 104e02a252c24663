package dev.mullion;

import static dev.mullion.model.Functions.col;
import static dev.mullion.model.Functions.lit;
import static dev.mullion.model.Functions.nullValue;
import static dev.mullion.model.Functions.when;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.model.Expr;
import dev.mullion.model.MullionException;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flat expressions of any length run, and give what short ones put together give. */
class LongExpressionsTest {
    private static final TestTable TABLE = Tables.of("x int64", 1, 2, 77, 4000, null)
            .with("f float64", 0.1, "NaN", "-0.0", 1e17, 3)
            .with("single float32", 0.1, 0.5, "Infinity", null, 7)
            .with("m decimal128(9, 2)", "1.50", "-2.00", null, "7.00", "0.10")
            .with("u uint64", "18446744073709551615", 2, 0, 7, null)
            .with("s utf8", "a", "", null, "7", "é")
            .with("bytes binary", "61", "", null, "37", "00")
            .with("d date32", "2024-01-01", "2024-01-02", null, "1969-12-31", "2024-03-01")
            .with("level dictionary<utf8>", "a", "b", null, "7", "a");

    private final Random random = new Random(1);

    /** In a link, # is its number. */
    @ParameterizedTest(name = "{0} {1} {2}")
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            x          ; ` + #`                      ; ``          ; 12502501, 12502502, 12502577, 12506500, null
            x          ; ` * 1 - x + x`              ; ``          ; 1, 2, 77, 4000, null
            0          ; ` + lag(x, #, 0) OVER ()`   ; ``          ; 0, 1, 3, 80, 4080
            sum(0      ; ` + x`                      ; ) OVER ()   ; 20400000, 20400000, 20400000, 20400000, 20400000
            false      ; ` OR x = # + 2`             ; ``          ; false, false, true, true, null
            true       ; ` AND x <> # + 2`           ; ``          ; true, true, false, false, null
            length(s   ; ` || s || 'b'`              ; )           ; 10001, 5000, null, 10001, 10001
            CASE       ; ` WHEN x <= # THEN -#`      ; ` END`      ; -1, -2, -77, -4000, null
            coalesce(NULL ; , nullif(least(x, #), #) ; , 0)        ; 1, 2, 77, 4000, 0
            greatest(0 ; , least(x, #)               ; ) - 1       ; 0, 1, 76, 3999, 4999
            (d         ; ` + INTERVAL 1 CALENDAR DAY` ; )::date - d ; 5000, 5000, null, 5000, 5000
            """)
    void fiveThousandLinksRun(String head, String link, String tail, String values) {
        String request = head + repeat(5000, i -> link.replace("#", Integer.toString(i + 1)), "") + tail + " AS r";
        assertThat(TABLE.sql(request).values("r")).hasToString("[" + values + "]");
    }

    @Test
    void soDoThoseOfTheTypedApiAndOfTamr() {
        Expr sum = col("x");
        Expr any = lit(false);
        Expr choice = nullValue();
        for (int i = 3; i < 5003; i++) {
            sum = sum.plus(lit(1));
            any = any.or(col("x").eq(lit(i)));
            choice = when(col("x").eq(lit(i)), lit(-i), choice);
        }
        TestTable result = TABLE.apply(WindowPlan.of(sum.as("sum"), any.as("any"), choice.as("choice")));
        assertThat(result.values("sum")).containsExactly(5001L, 5002L, 5077L, 9000L, null);
        assertThat(result.values("any")).containsExactly(false, false, true, true, null);
        assertThat(result.values("choice")).containsExactly(null, null, -77L, -4000L, null);
        WindowPlan tamr = Mullion.tamr("WINDOW to_int(x)" + " + 1".repeat(5000) + " AS r BY s;");
        assertThat(TABLE.apply(tamr).values("r")).hasToString("[5001, 5002, 5077, 9000, null]");
    }

    /** An item that reads the one before it is a column of its own, and so is not fused. */
    @Test
    void aLongSumRoundsAndChangesTypeFromLeftToRight() {
        for (int round = 0; round < 10; round++) {
            List<String> links = IntStream.range(0, 40 + random.nextInt(300))
                    .mapToObj(i -> pick(" + ", " - ")
                            + (i < 30
                                    ? pick("x", "3", "x % 7")
                                    : i < 60 ? pick("m", "x", "0.125") : pick("f", "m / 3", "1e-3", "x * single")))
                    .toList();
            TestTable stepwise =
                    TABLE.sql("x AS a0" + repeat(links.size(), i -> ", a" + i + links.get(i) + " AS a" + (i + 1), ""));
            TestTable flat = TABLE.sql("x" + String.join("", links) + " AS r");
            assertThat(flat.values("r")).isEqualTo(stepwise.values("a" + links.size()));
            assertThat(flat.type("r")).isEqualTo(stepwise.type("a" + links.size()));
        }
    }

    @Test
    void aFaultInALongExpressionCountsOnlyForTheRowsThatNeedIt() {
        String overflowing = "x" + " + 1".repeat(100) + " + 9223372036854775000" + " - 1".repeat(100);
        assertThatThrownBy(() -> TABLE.sql(overflowing + " AS r"))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("row 4", "overflow: 4100 + 9223372036854775000");
        String guarded = "CASE" + repeat(100, i -> " WHEN x = " + (3950 + i) + " THEN 0", "") + " ELSE " + overflowing
                + " END AS r";
        assertThat(TABLE.sql(guarded).values("r")).element(3).isEqualTo(0L);
    }

    @Test
    void aMistakeInALongSumIsPlaced() {
        assertThatThrownBy(() -> TABLE.sql("x" + " + 1".repeat(100) + "\n + s" + " + 1".repeat(100)))
                .isInstanceOf(RequestException.class)
                .hasMessageContainingAll("line 2, column 2", "column \"s\" is utf8");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            x      ; 1 2 3 77.0 77.5 4e3 '2' -1 18446744073709551615 NULL m
            f      ; 0 0.1 3 1e17 100000000000000001 'nan'::double 5 NULL
            single ; 0.1 0.5e0 7 1e300 'inf'::double 9 NULL
            m      ; 1.5 1.50 1.501 -2 7 0.1e0 100000000000 NULL
            u      ; 18446744073709551615 -1 2 0 7.5 9 NULL
            s      ; 'a' '' 'é' 'aa' 'b' '7' level NULL
            bytes  ; 'a' '' '7'::blob 'zz' 'b' NULL
            d      ; '2024-01-01' DATE'2024-01-02' TIMESTAMP'2024-03-01' '1969-12-31T01:00' '2000-01-01' NULL
            level  ; 'a' 'b' 'c' '7' '' NULL
            x>2    ; true 'f' 1 5 NULL
            7      ; 1 7.0 x 8 9 NULL
            """)
    void inIsAnOrOfEqualities(String subject, String pool) {
        for (int round = 0; round < 20; round++) {
            String[] few =
                    Stream.generate(() -> pick(pool.split(" ", -1))).limit(4).toArray(String[]::new);
            List<String> items = Stream.generate(() -> pick(few))
                    .limit(1 + random.nextInt(30))
                    .toList();
            TestTable result = TABLE.sql("(" + subject + ") IN (" + String.join(", ", items) + ") AS quick, "
                    + repeat(items.size(), i -> "(" + subject + ") = " + items.get(i), " OR ") + " AS slow");
            assertThat(result.values("quick")).as("%s", items).isEqualTo(result.values("slow"));
        }
    }

    /** Rows times items would be a hundred billion comparisons. */
    @Test
    void inDoesNotCostRowsTimesItems() {
        int rows = 2_000_000;
        WindowPlan plan =
                Mullion.sql("SELECT x WHERE x IN (" + repeat(50_000, i -> Integer.toString(3 * i), ",") + ")");
        try (BufferAllocator allocator = Mullion.newAllocator();
                IntVector x = new IntVector("x", allocator)) {
            x.allocateNew(rows);
            IntStream.range(0, rows).forEach(row -> x.set(row, row));
            x.setValueCount(rows);
            try (VectorSchemaRoot result = plan.apply(VectorSchemaRoot.of(x), allocator)) {
                assertThat(result.getRowCount()).isEqualTo(50_000);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            #                      ; a    ; unknown column
            "#"                    ; `a ` ; unknown column
            "#"                    ; 😀   ; unknown column
            #(x)                   ; a    ; unknown function
            x::#                   ; a    ; type
            rank() OVER #          ; a    ; unknown window
            SELECT #.x FROM t      ; a    ; unknown table
            1 AS #, 2 AS #         ; a    ; choose another name
            d AT TIME ZONE '#'     ; a    ; is unknown
            s::bigint AS #         ; a    ; row 1
            """)
    void aHugeNameIsShortenedInAMessage(String request, String letter, String words) {
        assertThatThrownBy(() -> TABLE.sql(request.replace("#", letter.repeat(200_000))))
                .isInstanceOf(MullionException.class)
                .message()
                .contains(words, "...")
                .hasSizeLessThan(500);
    }

    private static String repeat(int count, IntFunction<String> link, String separator) {
        return IntStream.range(0, count).mapToObj(link).collect(Collectors.joining(separator));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
