package dev.mullion.dialect;

import static dev.mullion.dialect.Checks.assertRefused;
import static dev.mullion.dialect.Checks.run;
import static dev.mullion.dialect.Checks.text;
import static dev.mullion.testing.Values.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TamrTest {
    private static final TestTable SALES = Tables.of("g utf8", "a", "a", "a", "a")
            .with("t int32", 1, 2, 2, 5)
            .with("x int32", 4, null, 1, 4)
            .with("s utf8", "bb", " ", "ccc", "a")
            .with("tags list<utf8>", list("7"), list(" ", null), null, list("7"));

    private static TestTable result(String script) {
        return run(Mullion.tamr(script), SALES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            row_number()         | int32       | 1 2 3 4
            RANK()               | int32       | 1 2 2 4
            dense_rank()         | int32       | 1 2 2 3
            lag(x, 1)            | int32       | null 4 null 1
            lead(s, 2)           | utf8        | ccc a null null
            lag(tags, 3)         | list<utf8>  | null null null [7]
            x - lag(x * 2, 2)    | int32       | null null -7 null
            sum(x)               | int64       | 4 5 5 9
            sum(x * 0.5)         | float64     | 2 2.5 2.5 4.5
            avg(x)               | float64     | 4 2.5 2.5 3
            mean(x)              | float64     | 4 2.5 2.5 3
            min(x)               | int32       | 4 1 1 1
            max(s)               | utf8        | bb ccc ccc ccc
            first(x)             | int32       | 4 4 4 4
            last(x)              | int32       | 4 1 1 4
            mode(x)              | int32       | 4 1 1 4
            mode(s)              | utf8        | bb bb bb a
            count(x)             | int64       | 1 2 2 3
            count(tags)          | int64       | 1 2 2 3
            count_distinct(x)    | int64       | 1 2 2 2
            count_distinct(tags) | int64       | 1 2 2 2
            longest(s)           | utf8        | bb ccc ccc ccc
            shortest(s)          | utf8        | bb bb bb a
            collect_list(x)      | list<int32> | [4] [4,1] [4,1] [4,1,4]
            collect_set(x)       | list<int32> | [4] [4,1] [4,1] [4,1]
            variance(x)          | float64     | null 4.5 4.5 3
            variance_samp(x)     | float64     | null 4.5 4.5 3
            variance_pop(x)      | float64     | 0 2.25 2.25 2
            var_samp(x)          | float64     | null 4.5 4.5 3
            var_pop(x)           | float64     | 0 2.25 2.25 2
            stddev(x)            | float64     | null 2.12132 2.12132 1.73205
            stddev_samp(x)       | float64     | null 2.12132 2.12132 1.73205
            stddev_pop(x)        | float64     | 0 1.5 1.5 1.41421
            100.0 * x / sum(x)   | float64     | 100 null 20 44.4444
            max(x) + max(t)      | int32       | 5 6 6 9
            """)
    void functions(String item, String type, String expected) {
        TestTable result = result("WINDOW " + item + " AS r BY g ORDER BY t;");
        assertThat(text(result, "r")).isEqualTo(expected);
        assertThat(result.type("r")).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(x)            | null
            first(tags)       | null
            mode(tags)        | null
            longest(s)        | null
            count(x)          | 0
            count_distinct(x) | 0
            collect_list(s)   | []
            collect_set(s)    | []
            collect_set(tags) | []
            """)
    void anEmptyFrame(String item, String expected) {
        TestTable result = result("WINDOW " + item + " AS r BY g ORDER BY t ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING;");
        assertThat(text(result.values("r").get(0))).isEqualTo(expected);
    }

    @Test
    void arraysAreValuesToo() {
        TestTable result = result("WINDOW mode(tags) AS m, collect_set(tags) AS c BY g; WINDOW sum(t) AS r BY tags;");
        assertThat(text(result.values("m").get(0))).isEqualTo("[7]");
        assertThat(text(result.values("c").get(0))).isEqualTo("[[7],[ ,null]]");
        assertThat(text(result, "r")).isEqualTo("6 2 2 6");
    }

    /** Each on the first row. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1                                           | int32      | 1
            1L                                          | int64      | 1
            1.0                                         | float64    | 1
            'it''s'                                     | utf8       | it's
            TRUE                                        | bool       | true
            array('a', s)                               | list<utf8> | [a,bb]
            array(1, 2.5)                               | list<float64> | [1,2.5]
            -x + 2 * (t - 3)                            | int32      | -8
            x + 2147483647L                             | int64      | 2147483651
            x / 8                                       | float64    | 0.5
            x / 0                                       | float64    | null
            -7 % 3                                      | int32      | -1
            x % 0                                       | int32      | null
            5.5 % 0                                     | float64    | null
            pmod(-7, 3)                                 | int32      | 2
            pmod(7, -3)                                 | int32      | -2
            x + null                                    | int32      | null
            x == 4 AND s = 'bb' AND t != 2              | bool       | true
            x < 5 AND x <= 4 AND x > 3.5 AND x >= 4L    | bool       | true
            tags = array('7')                           | bool       | true
            NOT x = 4 OR null                           | bool       | null
            x IS NOT NULL AND null IS NULL              | bool       | true
            ' ' IS EMPTY AND s IS NOT EMPTY             | bool       | true
            array('', null) IS EMPTY AND array() IS EMPTY | bool     | true
            tags IS EMPTY                               | bool       | false
            CASE x WHEN 1 THEN 'one' WHEN 4 THEN 'four' END | utf8   | four
            CASE WHEN x > 9 THEN 1 END                  | int32      | null
            CASE WHEN x > 1 THEN 1 WHEN x > 2 THEN 2L ELSE 3 END | int64 | 1
            CASE WHEN x > 9 THEN tags ELSE array(s) END | list<utf8> | [bb]
            coalesce(null, x, 0.5)                      | float64    | 4
            coalesce(tags, array())                     | list<utf8> | [7]
            to_int('12')                                | int32      | 12
            to_int(-2.9)                                | int32      | -2
            to_int(s)                                   | int32      | null
            to_int(3000000000L)                         | int32      | null
            to_long(tags)                               | int64      | 7
            to_double('1e3')                            | float64    | 1000
            to_string(x)                                | utf8       | 4
            """)
    void expressions(String item, String type, String expected) {
        TestTable result = result("WINDOW " + item + " AS r BY g;");
        assertThat(text(result.values("r").get(0))).isEqualTo(expected);
        assertThat(result.type("r")).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BY g                                                                | 10 10 10 10
            BY g, x                                                             | 6 2 2 6
            BY g ORDER BY t                                                     | 1 5 5 10
            BY g ORDER BY x                                                     | 8 10 2 8
            BY g ORDER BY x DESC                                                | 6 10 8 6
            BY g ORDER BY x ASC NULLS FIRST                                     | 10 2 4 10
            BY g ORDER BY -t, s DESC                                            | 10 9 7 5
            BY g ORDER BY x DESC t                                              | 1 10 8 6
            BY g ROWS 1 PRECEDING                                               | 1 3 4 7
            BY g ORDER BY t ROWS UNBOUNDED PRECEDING                            | 1 3 5 10
            BY g ORDER BY t ROWS CURRENT ROW                                    | 1 2 2 5
            BY g ORDER BY t ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING    | 9 7 5 null
            BY g ORDER BY t ROWS BETWEEN 0 PRECEDING AND 1 FOLLOWING            | 3 4 7 5
            BY g ORDER BY t RANGE CURRENT ROW                                   | 1 4 4 5
            BY g ORDER BY t RANGE 1 PRECEDING                                   | 1 5 5 5
            BY g ORDER BY t DESC RANGE 3 PRECEDING                              | 5 9 9 5
            BY g ORDER BY x RANGE BETWEEN 3 PRECEDING AND 9 FOLLOWING           | 8 2 8 8
            """)
    void windowsAndFrames(String clauses, String sums) {
        assertThat(text(result("WINDOW sum(t) AS r " + clauses + ";"), "r")).isEqualTo(sums);
    }

    @Test
    void itemsSeeTheInputAndTheNextStatementTheirOutputs() {
        TestTable result = result("""
                window s, t * 10 as t, sum(t) as "all t", // a comma may follow the last item
                by g
                WINDOW t + "all t" AS date BY g""");
        assertThat(result.names()).containsExactly("g", "t", "x", "s", "tags", "all t", "date");
        assertThat(text(result, "date")).isEqualTo("20 30 30 60");
    }

    @Test
    void nanIsTheLargestNumberAndSpreadsOnlyThroughItsFrames() {
        TestTable input = Tables.of("g int32", 1, 1, 1, 1).with("x float64", "NaN", "Infinity", 0.0, -0.0);
        TestTable result = run(
                Mullion.tamr(
                        "WINDOW rank() AS r BY g ORDER BY x; WINDOW sum(x) AS s, max(x) AS m BY g ROWS 1 PRECEDING;"),
                input);
        assertThat(text(result, "r")).isEqualTo("4 3 1 1");
        assertThat(text(result, "s")).isEqualTo("NaN NaN Infinity 0");
        assertThat(text(result, "m")).isEqualTo("NaN NaN Infinity 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x + 2147483647",
                "x * 9223372036854775807L",
                "-(x - x - 2147483647 - 1)",
                "sum(9223372036854775807L)"
            })
    void integerOverflowIsAnError(String item) {
        assertRefused(() -> result("WINDOW " + item + " AS r BY g;"), DataException.class, null, "column \"r\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(x AS r BY g                                 | line 1, column 14
            sum(x) AS r                                     | BY
            sum(x) AS r BY                                  | an attribute to partition by
            sum(x) AS r BY g; SELECT x                      | WINDOW
            sum(x) BY g                                     | AS
            sum(x) OVER () AS r BY g                        | no OVER
            x::double AS r BY g                             | to_double
            99999999999999999999 AS r BY g                  | does not fit a long
            sum(1 + max(x)) AS r BY g                       | nested
            lag(sum(x), 1) AS r BY g ORDER BY t             | nested
            x BY g ORDER BY sum(x)                          | a sort key
            rank() AS r BY g                                | needs an ORDER BY
            lag(x, 1) AS r BY g                             | needs an ORDER BY
            row_number() AS r BY g ORDER BY t ROWS 1 PRECEDING | frame clause
            lead(x, 1) AS r BY g ORDER BY t ROWS 1 PRECEDING   | frame clause
            lag(x) AS r BY g ORDER BY t                     | 2 arguments
            lag(x, 1, 0) AS r BY g ORDER BY t               | 2 arguments
            lag(x, t) AS r BY g ORDER BY t                  | constant whole number
            lag(x, 1.0) AS r BY g ORDER BY t                | constant whole number
            lead(x, 0) AS r BY g ORDER BY t                 | at least 1
            x BY g ROWS -1 PRECEDING                        | not negative
            x BY g ROWS 1.5 PRECEDING                       | whole number
            x BY g ROWS 1 FOLLOWING                         | cannot end at CURRENT ROW
            x BY g ROWS BETWEEN CURRENT ROW AND 0 PRECEDING | cannot end at 0 PRECEDING
            x BY g ROWS BETWEEN 1 PRECEDING AND 3 PRECEDING | cannot end at 3 PRECEDING
            x BY g ROWS BETWEEN 3 FOLLOWING AND 1 FOLLOWING | cannot end at 1 FOLLOWING
            x BY g ROWS BETWEEN UNBOUNDED FOLLOWING AND UNBOUNDED FOLLOWING | UNBOUNDED FOLLOWING
            x BY g ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED PRECEDING | UNBOUNDED PRECEDING
            x BY g ORDER BY t GROUPS 1 PRECEDING            | ROWS or RANGE
            x BY g RANGE 1 PRECEDING                        | exactly one ORDER BY key
            x BY g ORDER BY t, x RANGE CURRENT ROW          | exactly one ORDER BY key
            x BY g ORDER BY s RANGE CURRENT ROW             | numeric
            sum(X) AS r BY g                                | "X"
            x BY gone                                       | "gone"
            x AS a, a AS b BY g                             | "a"
            ntile(2) AS r BY g ORDER BY t                   | unknown function "ntile"
            sum(s) AS r BY g                                | needs a number
            longest(x) AS r BY g                            | needs a string
            max(tags) AS r BY g                             | a number or a string
            s < g AS r BY g                                 | needs a number
            s + 1 AS r BY g                                 | needs a number
            sum(x, t) AS r BY g                             | 1 argument
            x AS r, t AS r BY g                             | "r" is used twice
            """)
    void refusalsNameTheirCause(String rest, String cause) {
        assertRefused(() -> result("WINDOW " + rest + ";"), RequestException.class, null, cause);
    }
}
