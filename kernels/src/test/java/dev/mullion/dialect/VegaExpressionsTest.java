package dev.mullion.dialect;

import static dev.mullion.dialect.Checks.assertRefused;
import static dev.mullion.dialect.Checks.run;
import static dev.mullion.dialect.Checks.text;
import static dev.mullion.testing.Values.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VegaExpressionsTest {
    private static final TestTable ROWS = Tables.of("id int32", 0, 1, 2, 3)
            .with("k int32", 3, null, 0, -2)
            .with("v float64", 2.5, "NaN", null, -0.5)
            .with("s utf8", "a-b", null, "", " 7")
            .with("f bool", true, false, null, true)
            .with("t timestamp[ms]", "2024-01-31T23:59:58.250", null, "2023-12-03T00:00", "1969-07-20T20:17")
            .with("d utf8", "2020-03-01", "Jun 12 1998", null, "soon");

    private static WindowPlan calculate(String expression) {
        return Mullion.vega("{as: 'r', calculate: \"" + expression.replace("\\", "\\\\") + "\"}");
    }

    private static String values(String expression, TestTable input) {
        return text(run(calculate(expression), input), "r");
    }

    /** The values are those of Vega 6.4.0. */
    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            datum.k + 1                                                  @ 4 1 1 -1
            datum['v'] * 2 - datum.f                                     @ 4 NaN 0 -2
            1 + 2 * 3 - 4 / 8                                            @ 6.5 6.5 6.5 6.5
            datum.v / datum.k                                            @ 0.833333 NaN NaN 0.25
            1 / datum.k                                                  @ 0.333333 Infinity Infinity -0.5
            -7 % datum.k                                                 @ -1 NaN NaN -1
            datum.k + datum.s                                            @ 3a-b 0 0 -2 7
            'n' + datum.v + datum.f                                      @ n2.5true nNaNfalse nnullnull n-0.5true
            '' + datum.k / 3e7 + ';' + 2e23                              @ 1e-7;2e+23 0;2e+23 0;2e+23 -6.666666666666667e-8;2e+23
            datum.s * 2                                                  @ NaN 0 0 14
            datum.k == null                                              @ false true false false
            datum.k == false                                             @ false false true false
            datum.k === false                                            @ false false false false
            datum.s == 7                                                 @ false false false true
            datum.s !== 7                                                @ true true true true
            datum.v == datum.v                                           @ true false true true
            datum.k >= 0                                                 @ true true true false
            datum.v > -1                                                 @ true false true true
            datum.s < 'a'                                                @ false false true true
            !datum.s                                                     @ false true true false
            datum.k || 9                                                 @ 3 9 9 -2
            datum.v && datum.k                                           @ 3 NaN null -2
            datum.s || 'none'                                            @ a-b none none  7
            !(datum.s && datum.k)                                        @ false true true false
            datum.k > 0 ? 'up' : datum.k < 0 ? 'down' : null             @ up null null down
            if(datum.f, datum.k, datum.v)                                @ 3 NaN null -2
            (datum.k << 2 | 1) ^ ~datum.f                                @ -13 -2 -2 7
            datum.k >>> 28                                               @ 0 0 0 15
            round(datum.v)                                               @ 3 NaN 0 0
            min(datum.k, datum.v, 1)                                     @ 1 NaN 0 -2
            clamp(datum.k, -1, 2)                                        @ 2 0 0 -1
            pow(1, datum.v) + log(E) + hypot(3, 4)                       @ 7 NaN 7 7
            isValid(datum.v)                                             @ true false false true
            isFinite(datum.k)                                            @ true false true true
            isNaN(datum.s)                                               @ false false false false
            toNumber(datum.s)                                            @ NaN null null 7
            toBoolean(datum.s)                                           @ true null null true
            inrange(datum.k, [3, 0], true, false)                        @ false true true false
            indexof([0, 'a-b', null], datum.s)                           @ 1 2 -1 -1
            upper(datum.s)                                               @ A-B NULL   7
            length(trim(datum.s) + '\\u00e9\\n')                           @ 5 6 2 3
            substring(datum.d, 4, 1)                                     @ 020 un  ull oon
            slice('window', datum.k, -1)                                 @ do windo windo o
            indexof('' + datum.d, '0', 2)                                @ 3 -1 -1 -1
            replace(datum.d, '0', '[$&]')                                @ 2[0]20-03-01 Jun 12 1998 null soon
            replace(datum.d, /(\\d)0/g, '$1_')                            @ 2_2_-03-01 Jun 12 1998 null soon
            test(regexp('^j', 'i'), datum.d)                             @ false true false false
            split(datum.d, '-')[1]                                       @ 03 null null null
            pad(datum.k, 3, '0', 'left')                                 @ 003 null 000 0-2
            truncate(datum.d, 5, 'center', '~')                          @ 20~01 Ju~98 null soon
            parseInt(datum.d) + parseFloat('.5px')                       @ 2020.5 NaN NaN NaN
            format(datum.k * datum.k * 1234.567, '$,.2f')                @ $11,111.10 $0.00 $0.00 $4,938.27
            format(abs(datum.v), '.1%')                                  @ 250.0% NaN% 0.0% 50.0%
            year(datum.t)                                                @ 2024 1970 2023 1969
            month(datum.t) + '/' + date(datum.t) + '/' + day(datum.t)    @ 0/31/3 0/1/4 11/3/0 6/20/0
            quarter(datum.t) + '/' + week(datum.t) + '/' + dayofyear(datum.t) @ 1/4/31 1/0/1 4/49/337 3/29/201
            hours(datum.t) + ':' + minutes(datum.t) + ':' + seconds(datum.t) + '.' + milliseconds(datum.t) @ 23:59:58.250 0:0:0.0 0:0:0.0 20:17:0.0
            utcmonth(datum.d)                                            @ 2 5 0 NaN
            (datum.t - utc(2024, 0)) / 864e5                             @ 31 -19723 -29 -19887.2
            datum.t > datetime(2023, 11, 3)                              @ true false false false
            timeFormat(datetime(2024, datum.k, 0), '%Y-%m-%d')           @ 2024-03-31 2023-12-31 2023-12-31 2023-10-31
            year(timeParse(datum.d + '', '%b %d %Y'))                    @ 1970 1998 1970 1970
            """)
    void expressions(String expression, String expected) {
        assertThat(values(expression, ROWS)).isEqualTo(expected);
    }

    /** The rows are those that Vega-Lite 6.4 keeps. */
    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            'datum.v'                                                    @ 0 3
            {field: 'k', equal: 0}                                       @ 2
            {field: 'k', equal: '3'}                                     @ 0
            {field: 's', equal: 7}                                       @ 3
            {field: 'k', lt: 1}                                          @ 1 2 3
            {field: 'k', lte: -2}                                        @ 3
            {field: 'v', gt: -1}                                         @ 0 2 3
            {field: 's', gte: 'a'}                                       @ 0
            {field: 'k', range: [3, 1]}                                  @ 0
            {field: 'v', range: [null, 1]}                               @ 2 3
            {field: 'k', oneOf: [3, -2, 5]}                              @ 0 3
            {field: 'v', valid: true}                                    @ 0 3
            {field: 'v', valid: false}                                   @ 1 2
            {field: 'k', gt: {expr: '1 + 1'}}                            @ 0
            {not: {and: ['datum.f', {or: [{field: 'k', gt: 5}, 'datum.v < 0']}]}} @ 0 1 2
            {field: 't', timeUnit: 'year', range: [2000, 2023]}          @ 2
            {field: 't', timeUnit: 'month', oneOf: ['July', 12]}         @ 2 3
            {field: 't', gte: {year: 2023, month: 'dec', date: 4}}       @ 0
            """)
    void predicates(String predicate, String kept) {
        assertThat(text(run(Mullion.vega("{filter: " + predicate + "}"), ROWS), "id"))
                .isEqualTo(kept);
    }

    /** The starts, and the end of the first row's unit, are those of Vega-Lite 6.4. */
    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            'year'                         @ 2024-01-01T00:00 null 2023-01-01T00:00 1969-01-01T00:00 @ 2025-01-01T00:00
            'yearquarter'                  @ 2024-01-01T00:00 null 2023-10-01T00:00 1969-07-01T00:00 @ 2024-04-01T00:00
            'month'                        @ 2012-01-01T00:00 null 2012-12-01T00:00 2012-07-01T00:00 @ 2012-02-01T00:00
            'yearweek'                     @ 2024-01-28T00:00 null 2023-12-03T00:00 1969-07-20T00:00 @ 2024-02-04T00:00
            'day'                          @ 2012-01-04T00:00 null 2012-01-01T00:00 2012-01-01T00:00 @ 2012-01-05T00:00
            'utchoursminutes'              @ 2012-01-01T23:59 null 2012-01-01T00:00 2012-01-01T20:17 @ 2012-01-02T00:00
            {unit: 'yearmonth', step: 5}   @ 2024-01-01T00:00 null 2023-11-01T00:00 1969-06-01T00:00 @ 2024-06-01T00:00
            {unit: 'yearweekday', step: 3} @ 2024-01-31T00:00 null 2023-12-03T00:00 1969-07-18T00:00 @ 2024-02-03T00:00
            """)
    void timeUnits(String unit, String starts, String firstEnd) {
        TestTable result = run(Mullion.vega("{field: 't', as: 'u', timeUnit: " + unit + "}"), ROWS);
        assertThat(text(result, "u")).isEqualTo(starts);
        assertThat(text(result, "u_end")).startsWith(firstEnd + " ");
    }

    @Test
    void resultsOfSeveralTypesShareAColumnButKeepTheirTruth() {
        assertThat(values("datum.f ? datum.k : 'no'", ROWS)).isEqualTo("3 no no -2");
        assertThat(values("datum.f || datum.k", ROWS)).isEqualTo("1 null 0 1");
        assertThat(values("!(datum.f ? 0 : '0')", ROWS)).isEqualTo("true false false true");
    }

    @Test
    void aTimestampFollowsItsOwnZone() {
        TestTable late = Tables.of("t timestamp[ns, Asia/Tokyo]", "2023-12-31T20:00:00.001Z");
        assertThat(values(
                        "year(datum.t) + '/' + utcyear(datum.t) + '/' + hours(datum.t) + '/' + milliseconds(datum.t)",
                        late))
                .isEqualTo("2024/2023/5/1");
        assertThat(text(run(Mullion.vega("{timeUnit: 'year', field: 't', as: 'u'}"), late), "u"))
                .isEqualTo("2023-12-31T15:00:00Z");
        assertThat(run(Mullion.vega("{filter: {field: 't', gte: {year: 2024}}}"), late)
                        .values("t"))
                .hasSize(1);
    }

    @Test
    void textBesideADateIsReadAsOne() {
        TestTable days = Tables.of("d date32", "2024-03-01", "2024-03-02");
        assertThat(values("datum.d > '2024-03-01'", days)).isEqualTo("false true");
        assertThat(text(run(Mullion.vega("{filter: {field: 'd', equal: '2024-03-01'}}"), days), "d"))
                .isEqualTo("2024-03-01");
    }

    @Test
    void nestedValuesAreReachedAndChosen() {
        TestTable nested = Tables.of("p struct<int32, list<int32>>", list(1, list(10, 20)), null, list(3, list(30)));
        assertThat(values("datum.p.f0 + datum.p['f1'][1]", nested)).isEqualTo("21 0 3");
        assertThat(values("datum.p && datum.p.f1.length > 1 ? 'long' : 'short'", nested))
                .isEqualTo("long short short");
        assertThat(values("datum.p.f0 > 1 ? datum.p.f1 : null", nested)).isEqualTo("null null [30]");
        assertThat(values("datum.p == null", nested)).isEqualTo("false true false");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            random()                    @ $.calculate: the function "random" is not supported
            flor(1)                     @ did you mean "floor"
            pow(2)                      @ pow takes 2 arguments, not 1
            k + 1                       @ a column is written datum.k
            datum.kk                    @ unknown column "kk"
            datum.s.trim()              @ no methods such as "trim"
            datum[datum.s]              @ must be a constant
            datum                       @ only with a field
            {a: 1}                      @ an object literal
            [1, 2]                      @ an array is supported only
            datum.k = 1                 @ expected an operator but found "=" at character 9
            (datum.k                    @ expected ")" but found the end
            length(datum.k)             @ length needs text
            format(1, '.2s')            @ the number format ".2s"
            timeParse(datum.d, '%Q')    @ %Q is not supported
            timeParse(datum.d, '%d %e') @ reads a part twice
            test(/a/y, datum.s)         @ the flags "y"
            """)
    void refusalsNameTheirCause(String expression, String cause) {
        assertRefused(() -> ROWS.apply(calculate(expression)), RequestException.class, null, cause);
    }

    @ParameterizedTest
    @CsvSource({"(, )", "!, ''", "abs(, )", "[, ]", "1 ?, : 0", "datum.k + (, )", "'', .x", "'', / datum.k"})
    void deepExpressionsAreRefused(String before, String after) {
        String deep = before.repeat(20_000) + "datum.k" + after.repeat(20_000);
        assertRefused(() -> ROWS.apply(calculate(deep)), RequestException.class, null, "limit of 200");
    }

    @Test
    void longExpressionsAreNotDeep() {
        assertThat(values("datum.k" + " + datum.k".repeat(999), ROWS)).isEqualTo("3000 0 0 -2000");
        assertThat(values(
                        IntStream.range(1, 500)
                                .mapToObj(i -> "datum.k === " + i)
                                .collect(Collectors.joining(" || ")),
                        ROWS))
                .isEqualTo("true false false false");
        assertThat(values(
                        IntStream.range(0, 500)
                                        .mapToObj(i -> "datum.k === " + i + " ? 'n" + i + "' : ")
                                        .collect(Collectors.joining())
                                + "'no'",
                        ROWS))
                .isEqualTo("n3 no n0 no");
    }
}
