package dev.mullion;

import static dev.mullion.model.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.model.Frame;
import dev.mullion.model.FunctionInfo;
import dev.mullion.model.RequestException;
import dev.mullion.model.Window;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is valid but almost surely a mistake gets one warning with its fix, and nothing else gets any. */
class WarningsTest {
    private static final TestTable TABLE = Tables.of("t int32", 1, 2)
            .with("x float64", 1, 2)
            .with("d date32", "2024-01-01", "2024-01-02")
            .with("naive timestamp[s]", "2024-01-01T00:00", null)
            .with("berlin timestamp[s, Europe/Berlin]", "2024-01-01T00:00:00Z", null)
            .with("tokyo timestamp[s, Asia/Tokyo]", "2024-01-01T00:00:00Z", null)
            .with("mars timestamp[s, Mars/Olympus]", "2024-01-01T00:00:00Z", null);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ewm_mean(x, 0.5) OVER (ORDER BY t ROWS BETWEEN 9 PRECEDING AND 1 PRECEDING) | line 1, column 1: ewm_mean ignores its frame; lag of the result
            lag(x) OVER w WINDOW w AS (ORDER BY t ROWS 1 PRECEDING)                    | lag ignores its frame; first_value
            avg(x) OVER w, ewm_mean(x, 0.5) OVER w WINDOW w AS (ROWS 6 PRECEDING)      | column 16: ewm_mean ignores
            avg(x) OVER w, delta(x) OVER w WINDOW w AS (ROWS 6 PRECEDING EXCLUDE CURRENT ROW) | delta ignores
            WITH recent AS (SELECT * FROM t) SELECT x FROM recnet                      | column 6; "recent"; FROM "recnet" means the input
            WITH a AS (SELECT x), a AS (SELECT t) SELECT * FROM a                      | column 6; nothing reads
            SELECT * FROM (WITH a AS (SELECT x) SELECT x FROM t)                       | nothing reads
            SELECT x FROM 'other.parquet'                                              | "other.parquet" opens no file
            SELECT x FROM other.CSV                                                    | "other.CSV" opens no file
            SELECT x FROM "data/other"                                                 | opens no file
            sum(x) OVER (ORDER BY t ROWS BETWEEN 1 PRECEDING AND 7 PRECEDING)          | never hold a row; swap
            sum(x) OVER (ORDER BY t GROUPS 1 FOLLOWING)                                | never hold a row; swap
            sum(x) OVER (ORDER BY x DESC RANGE BETWEEN CURRENT ROW AND 0.5 PRECEDING)  | never hold a row; swap
            sum(x) OVER (ORDER BY d RANGE BETWEEN '1 month' PRECEDING AND '60 days' PRECEDING) | never hold a row; swap
            sum(x) OVER (ORDER BY d RANGE BETWEEN '12 hours' PRECEDING AND '1 hour' PRECEDING) | never hold a row; date32
            sum(x) OVER (ORDER BY t RANGE BETWEEN 0.7 PRECEDING AND 0.2 PRECEDING)     | never hold a row; int32
            sum(x) OVER (ORDER BY t ROWS CURRENT ROW EXCLUDE CURRENT ROW)              | never hold a row; EXCLUDE
            sum(x) OVER (ROWS 3 PRECEDING EXCLUDE GROUP)                               | never hold a row; ORDER BY
            sum(x) OVER w, avg(x) OVER w WINDOW w AS (ORDER BY berlin RANGE INTERVAL 1 DAY PRECEDING) | Europe/Berlin; CALENDAR DAY
            sum(x) OVER (ORDER BY berlin RANGE '2 weeks' PRECEDING)                    | CALENDAR WEEK
            (naive - d) / avg(naive - d) OVER ()                                       | gives a duration; epoch
            berlin - INTERVAL 1 DAY                                                    | column 8; CALENDAR DAY
            INTERVAL (t) DAY + berlin                                                  | CALENDAR DAY
            date_add(berlin, -'7 days'::interval)                                      | CALENDAR DAY
            time_bucket(INTERVAL 1 DAY, berlin, '2024-01-01 06:00')                    | CALENDAR DAY
            """)
    void warnsOnce(String request, String words) {
        assertThat(TABLE.warnings(Mullion.sql(request)))
                .singleElement()
                .asString()
                .contains(words.split("; ", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "avg(x) OVER w, rank() OVER w, lag(x) OVER w, delta(x) OVER w WINDOW w AS (ORDER BY t ROWS 6 PRECEDING)",
                "lead(x) OVER (ORDER BY t ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)",
                "lag(x ORDER BY t) OVER ()",
                "(naive - d) / avg(x) OVER (), epoch(naive - d) / avg(naive - d) OVER ()",
                "WITH a AS (SELECT x FROM sales), b AS (SELECT * FROM A) SELECT * FROM (SELECT * FROM b)",
                "WITH csv AS (SELECT x FROM shop.sales) SELECT * FROM csv",
                "sum(x) OVER (ORDER BY t ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING)",
                "sum(x) OVER (ORDER BY t ROWS BETWEEN 0 FOLLOWING AND 0 PRECEDING)",
                "sum(x) OVER (ORDER BY t RANGE CURRENT ROW EXCLUDE CURRENT ROW)",
                "sum(x) OVER (ORDER BY x RANGE BETWEEN 0.7 PRECEDING AND 0.2 PRECEDING)",
                "sum(x) OVER (ORDER BY d RANGE BETWEEN '1 month' PRECEDING AND '30 days' PRECEDING)",
                "sum(x) OVER (ORDER BY berlin RANGE INTERVAL 1 CALENDAR DAY PRECEDING)",
                "sum(x) OVER (ORDER BY berlin RANGE INTERVAL 24 HOUR PRECEDING)",
                "sum(x) OVER (ORDER BY tokyo RANGE INTERVAL 1 DAY PRECEDING)",
                "sum(x) OVER (ORDER BY mars RANGE INTERVAL 1 DAY PRECEDING)",
                "naive + INTERVAL 1 DAY, d + INTERVAL 1 WEEK, berlin + INTERVAL 1 MONTH, berlin + INTERVAL 1.5 DAY",
                "time_bucket(INTERVAL 1 DAY, berlin), berlin - berlin > INTERVAL 1 DAY",
                "ewm_mean(x, INTERVAL 1 DAY) OVER (ORDER BY berlin)"
            })
    void anOrdinaryRequestHasNone(String request) {
        assertThat(TABLE.warnings(Mullion.sql(request))).isEmpty();
    }

    /**
     * The warning is right for every function if it comes just when a frame without the current row changes nothing.
     */
    @Test
    void aFunctionIsSaidToIgnoreItsFrameJustIfItDoes() {
        TestTable table = Tables.of("x float64", 3, 1, 4, 1, 5, 9, 2, 6)
                .with("b bool", true, false, true, true, false, true, false, false);
        for (FunctionInfo function : Mullion.functions()) {
            String call = callOf(function, table);
            WindowPlan framed = Mullion.sql(call + " OVER (ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) AS r");
            boolean ignores = table.apply(framed)
                    .values("r")
                    .equals(table.sql(call + " OVER () AS r").values("r"));
            assertThat(table.warnings(framed)).as(call).hasSize(ignores ? 1 : 0);
        }
    }

    private static String callOf(FunctionInfo function, TestTable table) {
        for (String arguments :
                List.of("x", "b", "", "2", "x, x", "x, 2", "x, 0.5", "x, ','", "x, x, 0.5", "x::int", "x ORDER BY x")) {
            String call = function.name() + "(" + arguments + ")";
            try {
                table.warnings(Mullion.sql(call + " OVER ()"));
                return call;
            } catch (RequestException otherArguments) {
                // The next may fit.
            }
        }
        throw new AssertionError("no arguments fit " + function.name());
    }

    @Test
    void aTypedRequestIsToldItsOutputAndTheTypedFix() {
        Window byTime = Window.all().orderBy("berlin");
        WindowPlan plan = WindowPlan.of(
                sum("x").over(byTime, Frame.range(Duration.ofDays(7), Duration.ZERO))
                        .as("reversed"),
                sum("x").over(byTime, Frame.range(Period.ofDays(-7), Period.ZERO))
                        .as("plain"),
                sum("x").over(byTime, Frame.range(Duration.ofDays(-7), Duration.ZERO))
                        .as("fixed"),
                sum("x").over(byTime, Frame.calendarRange(Period.ofDays(-7), Period.ZERO))
                        .as("calendar"));
        assertThat(TABLE.warnings(plan))
                .satisfiesExactly(
                        warning -> assertThat(warning)
                                .startsWith("output \"reversed\"")
                                .contains("negative offset"),
                        warning -> assertThat(warning)
                                .startsWith("output \"plain\"")
                                .contains("Frame.calendarRange"));
    }

    @Test
    void theFramesThatADialectMakesAreNotItsUsersMistake() {
        assertThat(TABLE.warnings(Mullion.vega("{type: 'window', sort: {field: 't'}, frame: [-2, -1],"
                        + " ops: ['rank', 'row_number', 'lag', 'sum'], fields: [null, null, 'x', 'x']}")))
                .isEmpty();
        assertThat(TABLE.warnings(Mullion.pulse("{windows: [{type: 'WIN_EWMA', field: 'x', order_by: [{field: 't'}],"
                        + " params: {alpha: 0.5}, frame: {mode: 'rows', preceding: 1, following: 0}}]}")))
                .isEmpty();
    }

    @Test
    void manyWarningsAreCounted() {
        String request = "WITH " + "a AS (SELECT x), ".repeat(99) + "a AS (SELECT x) SELECT x";
        assertThat(TABLE.warnings(Mullion.sql(request)))
                .hasSize(21)
                .last()
                .asString()
                .contains("100 in all");
    }
}
