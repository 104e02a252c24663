package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.model.Expr;
import dev.mullion.model.Functions;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.time.Period;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of expressions where they are our own, or lie at the edge of a type. */
class SqlExpressionsTest {
    private static final TestTable TABLE = Tables.of("i int32", 7, 0, null)
            .with("tiny int8", -128, 127, 1)
            .with("big int64", Long.MAX_VALUE, Long.MIN_VALUE, 1)
            .with("huge uint64", "18446744073709551615", "9223372036854775808", 0)
            .with("x float64", "NaN", "-0.0", "Infinity")
            .with("single float32", 0.1, 0.5, null)
            .with("m decimal128(5, 2)", "1.25", "-999.99", null)
            .with("wide decimal128(38, 0)", "9".repeat(38), 1, null)
            .with("s utf8", "Été", "50%", null)
            .with("digits dictionary<utf8>", "12", "x", null)
            .with("d date32", "2024-01-31", "1969-12-31", null)
            .with("t timestamp[ms]", "2024-03-31T12:30", "1969-12-31T23:59:59.5", null)
            .with("z timestamp[s, America/New_York]", "2024-02-10T17:00:00Z", "2024-03-01T02:00:00Z", null);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 + 2 * 3 - -4                     | int64   | 11, 11, 11
            tiny * tiny                        | int64   | 16384, 16129, 1
            -tiny                              | int64   | 128, -127, -1
            huge - huge + big                  | int64   | 9223372036854775807, -9223372036854775808, 1
            huge > big                         | bool    | true, true, false
            big % -1                           | int64   | 0, 0, 0
            big = -9223372036854775808         | bool    | false, true, false
            i / 2                              | float64 | 3.5, 0.0, null
            1 / i                              | float64 | 0.14285714285714285, null, null
            1 / x                              | float64 | NaN, null, 0.0
            -7 // i                            | int64   | -1, null, null
            date_bin('15 minutes', t, '2001-01-01 00:05') | timestamp[ms] | 2024-03-31T12:20, 1969-12-31T23:50, null
            time_bucket(INTERVAL 1 MONTH, z)   | timestamp[s, America/New_York] | 2024-02-01T05:00:00Z, 2024-02-01T05:00:00Z, null
            time_bucket(INTERVAL 1 DAY, z + INTERVAL 4 MONTH) | timestamp[s, America/New_York] | 2024-06-10T04:00:00Z, 2024-06-29T04:00:00Z, null
            time_bucket(INTERVAL 1 WEEK, z + INTERVAL 1 MONTH) | timestamp[s, America/New_York] | 2024-03-04T05:00:00Z, 2024-03-25T04:00:00Z, null
            date_bin('1 day', z + INTERVAL 4 MONTH, '2024-01-01') | timestamp[s, America/New_York] | 2024-06-10T05:00:00Z, 2024-06-29T05:00:00Z, null
            z AT TIME ZONE 'Asia/Tokyo'        | timestamp[s] | 2024-02-11T02:00, 2024-03-01T11:00, null
            strftime(z, '%d %H')               | utf8    | 10 12, 29 21, null
            count_if(i > 9) OVER (ROWS CURRENT ROW) | int64 | 0, 0, 0
            iff(i > 0, nvl(m, 0), nvl2(i, 1, 2))::double | float64 | 1.25, 1.0, 2.0
            zeroifnull(nullifzero(i) + 1)      | int64   | 8, 0, 0
            safe_divide(14, i)                 | float64 | 2.0, null, null
            div0(-14, i)                       | float64 | -2.0, 0.0, null
            lpad(s, 4)                         | utf8    | ` Été,  50%, null`
            regexp_like(s, 'T', 'i')           | bool    | true, false, null
            dateadd(month, i - 6, d)           | date32  | 2024-02-29, 1969-06-30, null
            dateadd(wk, i, d)                  | date32  | 2024-03-20, 1969-12-31, null
            date_add('hour', i, d)             | timestamp[us] | 2024-01-31T07:00, 1969-12-31T00:00, null
            timestampadd(day, 30, z)           | timestamp[s, America/New_York] | 2024-03-11T16:00:00Z, 2024-03-31T01:00:00Z, null
            dateadd(quarter, -1, t)            | timestamp[ms] | 2023-12-31T12:30, 1969-09-30T23:59:59.500, null
            date_sub(day, z, dateadd(day, 30, z))  | int64 | 30, 30, null
            date_sub(hour, z, dateadd(day, 30, z)) | int64 | 719, 719, null
            date_sub(t, INTERVAL 1 MONTH)      | timestamp[ms] | 2024-02-29T12:30, 1969-11-30T23:59:59.500, null
            timestampdiff(day, t, '2024-04-01') | int64  | 1, 19815, null
            last_day(z)                        | date32  | 2024-02-29, 2024-02-29, null
            dayname(z)                         | utf8    | Saturday, Thursday, null
            to_char(z, 'YYYY-MM-DD"T"HH24:MI:SS') | utf8 | 2024-02-10T12:00:00, 2024-02-29T21:00:00, null
            to_char(t, 'Dy FMDD mon yy HH12 am MS') | utf8 | Sun 31 mar 24 12 pm 000, Wed 31 dec 69 11 pm 500, null
            to_char(d, 'Month/FMDAY IYYY-IW Q D DDD') | utf8 | January  /WEDNESDAY 2024-05 1 4 031, December /WEDNESDAY 1970-01 4 4 365, null
            to_char(m, '[9,990.0]')            | utf8    | [     1.3], [-1,000.0], null
            to_char(m, 'FM$99.099')            | utf8    | $1.25, $-##.###, null
            to_char(single, '[9.99]')          | utf8    | [  .10], [  .50], null
            to_char(x, 'FM000')                | utf8    | ###, 000, ###
            t - d > avg(t - d) OVER ()         | bool    | true, false, null
            median(t - d) OVER () > INTERVAL 30 DAY | bool | true, true, true
            t - d IN (86399.5e0, 1e0)          | bool    | false, true, null
            -7 % i                             | int64   | 0, null, null
            m + 0.005                          | decimal128(38, 3) | 1.255, -999.985, null
            m * m                              | decimal128(38, 4) | 1.5625, 999980.0001, null
            m - i                              | decimal128(38, 2) | -5.75, -999.99, null
            m / 5                              | float64 | 0.25, -199.998, null
            x - x                              | float64 | NaN, 0.0, NaN
            isnan(x)                           | bool    | true, false, false
            x = 0                              | bool    | false, true, false
            single = 0.1                       | bool    | true, false, null
            single > 0.1                       | bool    | false, true, null
            single + 0                         | float64 | 0.10000000149011612, 0.5, null
            i > 0 OR NULL                      | bool    | true, null, null
            i > 0 AND NULL                     | bool    | null, false, null
            i IS NOT DISTINCT FROM NULL        | bool    | false, false, true
            i NOT IN (7, NULL)                 | bool    | false, null, null
            i BETWEEN 0 AND 6                  | bool    | false, true, null
            CASE WHEN big = 1 THEN big + 1 END | int64   | null, null, 2
            CASE WHEN big <> 1 THEN 0 ELSE big * 2 END            | int64 | 0, 0, 2
            CASE WHEN digits <> 'x' THEN digits::bigint END       | int64 | 12, null, null
            CASE WHEN i = 7 THEN 1 WHEN i = 0 THEN 2 WHEN big + 1 > 0 THEN 3 END | int64 | 1, 2, 3
            CAST(i AS u4)                      | u4      | 7, 0, null
            TRY_CAST(digits AS integer)        | int32   | 12, null, null
            ln(-i)                             | float64 | NaN, -Infinity, null
            length(s)                          | int64   | 3, 3, null
            upper(s)                           | utf8    | ÉTÉ, 50%, null
            s LIKE '_t_'                       | bool    | true, false, null
            s LIKE '5.%'                       | bool    | false, false, null
            coalesce(s, 'it''s')               | utf8    | Été, 50%, it's
            d > '2000-01-01'                   | bool    | true, false, null
            d - DATE '2024-01-01'              | int64   | 30, -19724, null
            (d + INTERVAL 1 MONTH)::date       | date32  | 2024-02-29, 1970-01-31, null
            t = '2024-03-31 12:30:00'          | bool    | true, false, null
            t - INTERVAL '1 month'             | timestamp[ms] | 2024-02-29T12:30, 1969-11-30T23:59:59.500, null
            t - t                              | duration[ms]  | PT0S, PT0S, null
            t::date                            | date32  | 2024-03-31, 1969-12-31, null
            epoch(t)                           | float64 | 1.7118882E9, -0.5, null
            extract(year FROM t)               | int64   | 2024, 1969, null
            z + INTERVAL 1 MONTH               | timestamp[s, America/New_York] | 2024-03-10T16:00:00Z, 2024-03-30T01:00:00Z, null
            z + INTERVAL 29 DAY                | timestamp[s, America/New_York] | 2024-03-10T17:00:00Z, 2024-03-30T02:00:00Z, null
            z + INTERVAL 29 CALENDAR DAY       | timestamp[s, America/New_York] | 2024-03-10T16:00:00Z, 2024-03-30T01:00:00Z, null
            z - INTERVAL '-5' CALENDAR WEEKS   | timestamp[s, America/New_York] | 2024-03-16T16:00:00Z, 2024-04-05T01:00:00Z, null
            z + '1 month 1 calendar day 1 hour' | timestamp[s, America/New_York] | 2024-03-11T17:00:00Z, 2024-03-31T02:00:00Z, null
            z + INTERVAL (i) CALENDAR WEEK     | timestamp[s, America/New_York] | 2024-03-30T16:00:00Z, 2024-03-01T02:00:00Z, null
            '1 calendar day'::interval * 29 + z | timestamp[s, America/New_York] | 2024-03-10T16:00:00Z, 2024-03-30T01:00:00Z, null
            d + INTERVAL 1 CALENDAR DAY        | timestamp[us] | 2024-02-01T00:00, 1970-01-01T00:00, null
            extract(day FROM z)                | int64   | 10, 29, null
            date_trunc('month', z)             | timestamp[s, America/New_York] | 2024-02-01T05:00:00Z, 2024-02-01T05:00:00Z, null
            lag(i, 1, -1) OVER ()              | int32   | -1, 7, 0
            lag(i, 1, 0.5e0) OVER ()           | float64 | 0.5, 7.0, 0.0
            lead(s, 2, 'end') OVER ()          | utf8    | null, end, end
            lead(digits, 2, 'end') OVER ()     | utf8    | null, end, end
            lag(d, 1, '2000-01-01') OVER ()    | date32  | 2000-01-01, 2024-01-31, 1969-12-31
            sum(i > 0) OVER ()                 | int64   | 1, 1, 1
            sum(big) OVER ()                   | int64   | 0, 0, 0
            mean(i) OVER ()                    | float64 | 3.5, 3.5, 3.5
            variance(i) OVER ()                | float64 | 24.5, 24.5, 24.5
            stddev(i * 0) OVER ()              | float64 | 0.0, 0.0, 0.0
            array_agg(i) OVER (ROWS 1 PRECEDING) | list<int32> | [7], [7, 0], [0, null]
            string_agg(DISTINCT tiny > 0, '/') OVER () | utf8 | false/true, false/true, false/true
            min_by(s, i) OVER ()               | utf8    | 50%, 50%, 50%
            max_by(s, tiny) OVER ()            | utf8    | 50%, 50%, 50%
            max(x) OVER ()                     | float64 | NaN, NaN, NaN
            pct_change(i) OVER (ORDER BY i)    | float64 | null, null, null
            delta(i) OVER (ORDER BY i)         | float64 | 7.0, null, null
            """)
    void gives(String expression, String type, String values) {
        TestTable result = TABLE.sql(expression + " AS r");
        assertThat(result.values("r")).as(expression).hasToString("[" + values + "]");
        assertThat(result.type("r")).as(expression).isEqualTo(type);
    }

    @Test
    void aMeanOfDurationsIsStillSecondsOutsideItsSubquery() {
        String query = "SELECT gap BETWEEN INTERVAL 1 HOUR AND mean AS r"
                + " FROM (SELECT t - d AS gap, avg(t - d) OVER () AS mean FROM input)";
        assertThat(TABLE.sql(query).values("r")).containsExactly(false, true, null);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            i      | i::decimal(30, 25)
            tiny   | tiny::double
            huge   | huge::decimal(38, 3)
            m      | m::decimal(38, 30)
            single | single::double
            x      | abs(x)
            digits | digits::text
            d      | d::timestamp
            t      | t + INTERVAL 1 MICROSECOND - INTERVAL 1 MICROSECOND
            """)
    void hashDependsOnValuesAlone(String column, String sameValues) {
        TestTable result = TABLE.sql("hash(" + column + ") AS a, hash(" + sameValues + ") AS b");
        assertThat(result.values("a"))
                .isEqualTo(result.values("b"))
                .doesNotHaveDuplicates()
                .doesNotContainNull();
    }

    @Test
    void hashNeverChanges() {
        assertThat(TABLE.sql("hash(i, x, m, huge, s, 'more than eight bytes', t, i > 0) AS r")
                        .values("r"))
                .hasToString("[773907066021629719, 8724513712260745079, 3644617005369822677]");
    }

    @Test
    void calendarIsStillAName() {
        assertThat(TABLE.sql("SELECT INTERVAL '1 day' calendar, calendar AS again")
                        .names())
                .containsExactly("calendar", "again");
    }

    @Test
    void theTypedApiAddsCalendarDays() {
        Expr later = Functions.col("z").plus(Functions.calendarInterval(Period.ofDays(29)));
        assertThat(TABLE.apply(WindowPlan.of(later.as("r"))).values("r"))
                .hasToString("[2024-03-10T16:00:00Z, 2024-03-30T01:00:00Z, null]");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            count(*) OVER (ORDER BY x RANGE 'nan'::double PRECEDING)               | cannot be NaN
            count(*) OVER (ORDER BY x RANGE '-inf'::double PRECEDING)              | cannot be negative
            count(*) OVER (ORDER BY t - t RANGE INTERVAL 1 CALENDAR DAY PRECEDING) | calendar days
            regexp_matches(s, '(')                  | cannot use the pattern '('
            regexp_extract(s, '((a{999}){999}){9}') | too large
            regexp_matches(s, '[a-\\x{FFFF}]', 'i') | cannot ignore the case
            regexp_matches(s, '(?i)\\x{1c80}')      | cannot ignore the case
            regexp_matches(s, 'a', 'g')             | option 'g'
            regexp_extract(s, 'a', i)               | as its group
            regexp_replace(s, '(a)', '\\2')         | a group that the pattern has
            regexp_replace(s, 'a')                  | 3 or 4 arguments
            to_char(t, 'YYYY TZ')                   | pattern 'TZ'
            to_char(t, 'SSSS')                      | pattern 'SSSS'
            to_char(t::time, 'DD')                  | has no DD
            to_char(m, '999PR')                     | pattern 'PR'
            dateadd(fortnight, 1, d)                | 'fortnight'
            md5(i)                                  | text or a binary value
            t - d > 300                             | cannot mix
            z + INTERVAL 1.5 CALENDAR DAY                                          | cannot read this interval
            z + INTERVAL 1 CALENDAR HOUR                                           | cannot read this interval
            ewm_mean(i, INTERVAL '1 calendar day 1 hour') OVER (ORDER BY z)        | half-life
            """)
    void refusesTheRequest(String expression, String words) {
        assertThatThrownBy(() -> TABLE.sql(expression + " AS r"))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(words);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            big + 1                                  | overflow, row, 9223372036854775807
            -big                                     | overflow, row, -9223372036854775808
            abs(big)                                 | overflow, row
            big // -1                                | overflow, row, -9223372036854775808 // -1
            lpad(s, big)                             | row, lpad, limit of 10000
            repeat(s, big)                           | row, repeat, limit of 10000
            rpad(s, 9, '')                           | row, nothing to fill 'Été'
            regexp_replace(repeat(s, 99), '', repeat(s, 99), 'g') | row, regexp_replace, limit of 10000
            regexp_matches('a', concat(s, '['))      | row, 'Été['
            dateadd(second, big, t)                  | overflow, row
            to_char(d + 3000000, 'YYYY')             | row, 9999
            make_date(2023, 2, 22 + i)               | row, 2023-2-29
            big * tiny                               | overflow, row
            huge + 0                                 | overflow, row, 18446744073709551615
            wide + 1                                 | overflow, row
            wide * wide                              | overflow, row
            CAST(tiny AS u4)                         | u4, row, -128
            CAST(big AS integer)                     | row, 9223372036854775807
            CAST(x AS bigint)                        | row, nan
            digits::bigint                           | row, x
            sum(huge) OVER ()                        | overflow, cast
            sum(wide) OVER ()                        | overflow, cast
            sum(big) OVER (ORDER BY big DESC)        | overflow, cast
            """)
    void refusesTheData(String expression, String words) {
        assertThatThrownBy(() -> TABLE.sql(expression + " AS r"), "%s", expression)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll(words.split(", ", -1));
    }
}
