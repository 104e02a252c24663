package dev.mullion;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.Call;
import dev.mullion.model.Functions;
import dev.mullion.model.RequestException;
import dev.mullion.model.Window;
import dev.mullion.testing.TypeText;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A bad request is refused from the schema alone, with its place, its cause and the likely fix. */
class BadRequestsTest {
    private static final Schema SCHEMA =
            new Schema(Stream.of("sales int32", "shop utf8", "day date32", "tags list<utf8>", "open bool")
                    .map(column -> column.split(" ", 2))
                    .map(parts -> TypeText.parse(parts[0], parts[1], 0))
                    .toList());

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sum(slaes) OVER ()                                    | slaes, sales
            rank() OVER (PARTITION BY shpo)                       | shpo, shop
            sunm(sales) OVER ()                                   | sunm, sum
            sqr(sales)                                            | sqrt
            sum(sales)                                            | OVER
            abs(sales) OVER ()                                    | abs
            sum(shop) OVER ()                                     | sum, utf8
            delta(shop) OVER ()                                   | delta, utf8
            max(tags) OVER ()                                     | max, list
            bool_and(shop) OVER ()                                | bool_and, utf8
            rank() OVER (ORDER BY tags)                           | list
            rank() OVER (PARTITION BY tags)                       | list
            SELECT * ORDER BY tags                                | list
            rank(sales) OVER ()                                   | rank
            lag() OVER ()                                         | lag
            corr(sales) OVER ()                                   | corr
            delta(sales, 0) OVER ()                               | periods, 0
            pct_change(sales, -1) OVER ()                         | periods, -1
            ntile(0) OVER ()                                      | ntile, 0
            nth_value(sales, 0) OVER ()                           | nth_value, 0
            lag(sales, sales > 0) OVER ()                         | offset, integer
            lag(sales, 1, 'none') OVER ()                         | int32, utf8
            quantile_cont(sales, 1.5) OVER ()                     | quantile_cont, 0 to 1
            ewm_mean(sales, 0) OVER ()                            | alpha
            ewm_mean(sales, INTERVAL 1 DAY) OVER (ORDER BY shop)  | ewm_mean
            rank() FILTER (WHERE open) OVER ()                    | rank, FILTER
            sum(sales) FILTER (WHERE shop) OVER ()                | FILTER, utf8
            lag(DISTINCT sales) OVER ()                           | lag, DISTINCT
            sum(sales) OVER (RANGE 1 PRECEDING)                   | RANGE, ORDER BY
            sum(sales) OVER (ORDER BY day, sales RANGE 1 PRECEDING) | RANGE, one
            sum(sales) OVER (ORDER BY shop RANGE 1 PRECEDING)     | RANGE, utf8
            sum(sales) OVER (ORDER BY day RANGE 7 PRECEDING)      | INTERVAL
            sum(sales) OVER (ORDER BY sales RANGE INTERVAL 1 DAY PRECEDING) | int32
            sum(sales) OVER (ROWS 1.5 PRECEDING)                  | whole number, 1.5
            sum(sales) OVER (ROWS -1 PRECEDING)                   | negative
            sum(sales) OVER (ROWS (sales > 0) PRECEDING)          | whole number
            sum(sales) OVER (ROWS UNBOUNDED FOLLOWING)            | UNBOUNDED FOLLOWING
            sum(sales) OVER weak WINDOW week AS ()                | weak, week
            sum(sales) OVER w WINDOW w AS (), w AS ()             | w
            sum(sales) OVER w WINDOW w AS (w)                     | w
            SELECT * WHERE rank() OVER () = 1                     | QUALIFY
            SELECT * WHERE list_size(list(sales) OVER ()) = 1     | QUALIFY
            SELECT rank() OVER () AS r WHERE r = 1                | QUALIFY
            SELECT n + 1 AS n WHERE n = 1                         | unknown column
            delta(sales ORDER BY day) OVER (ORDER BY shop)        | ORDER BY of its own
            sales = 'many'                                        | many, number
            time_bucket(INTERVAL 0 DAY, day)                      | positive interval
            time_bucket(INTERVAL '1 month 1 day', day)            | either months
            day AT TIME ZONE 'Mars/Olympus'                       | Mars/Olympus
            strftime(day, '%Q')                                   | %Q
            SELECT * WHERE shop                                   | WHERE, utf8
            rank(3) WITHIN GROUP (ORDER BY sales) OVER () | hypothetical
            percentile_cont() WITHIN GROUP (ORDER BY sales) OVER () | percentile_cont(fraction)
            avg(sales, span := 3) OVER () | no argument named
            max(COLUMNS('^zzz')) OVER () | no column's name matches
            1 AS one WHERE COLUMNS(*) > 1 | only in an item
            SELECT * FROM a JOIN b ON true                        | join
            SELECT * FROM a, b                                    | join
            SELECT * EXCLUDE (slaes)                              | slaes, sales
            SELECT * REPLACE (1 AS slaes)                         | slaes, sales
            SELECT shop ORDER BY 2                                | 2
            SELECT shop LIMIT -1                                  | whole number
            SELECT sales FROM (SELECT shop)                       | sales
            sales + 1 AS shop                                     | shop
            SELECT shop, *                                        | shop
            INTERVAL 1 MONTH AS n                                 | months
            1 AS n, 2 AS n                                        | n
            later AS n, 1 AS later                                | later
            sales + shop                                          | int32, utf8
            day > 'soon'                                          | soon
            DATE '2023-02-29'                                     | 2023-02-29
            day + INTERVAL 1 FORTNIGHT                            | INTERVAL 7 DAY
            CAST(sales AS intger)                                 | intger
            date_trunc('eon', day)                                | eon
            CASE WHEN open THEN shop ELSE tags END                | utf8, list
            (sales + 1                                            | )
            sales +                                               | end
            'open                                                 | never closed
            sales ? 1                                             | ?
            """)
    void isRefused(String request, String words) {
        assertThatThrownBy(() -> bind(request), "%s", request)
                .isInstanceOf(RequestException.class)
                .hasMessageContainingAll(words.split(", ", -1))
                .hasMessageStartingWith("line 1, column ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "-- nothing", "SELECT", ","})
    void nothingIsNoRequest(String request) {
        assertThatThrownBy(() -> bind(request)).isInstanceOf(RequestException.class);
    }

    @Test
    void thePlaceCountsLinesAndColumns() {
        assertThatThrownBy(() -> bind("rank() OVER () AS r,\n  1 + slaes AS s"))
                .hasMessageStartingWith("line 2, column 7: ");
    }

    @Test
    void theTypedApiChecksTheSame() {
        Map<Call, String> causes = Map.of(
                Functions.delta("slaes"), "sales",
                Functions.delta("shop"), "utf8",
                Functions.delta("sales", 0), "periods",
                Functions.lag("shop").asFloat64(), "utf8",
                Functions.rank().minCount(2), "rank");
        causes.forEach((call, cause) -> assertThatThrownBy(
                        () -> WindowPlan.of(call.over(Window.all()).as("r")).outputSchema(SCHEMA))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(cause));
    }

    private static void bind(String request) {
        Mullion.sql(request).outputSchema(SCHEMA);
    }
}
