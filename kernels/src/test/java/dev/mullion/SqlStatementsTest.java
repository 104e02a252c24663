package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.RequestException;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlStatementsTest {
    private static final TestTable TABLE = Tables.of("g utf8", "a", "b", "a", "a")
            .with("day int32", 3, 1, 1, 2)
            .with("Value int32", 30, 5, 10, null);

    /** A result is written as its columns, each a name and its values. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            day + 1 AS n                                        | g [a, b, a, a]; day [3, 1, 1, 2]; Value [30, 5, 10, null]; n [4, 2, 2, 3]
            day + 1 AS n WHERE g = 'a' ORDER BY n DESC LIMIT 1  | g [a]; day [3]; Value [30]; n [4]
            rank() OVER w AS n WINDOW w AS (ORDER BY day) QUALIFY n = 3 | g [a]; day [2]; Value [null]; n [3]
            SELECT * EXCLUDE (g, value)                         | day [3, 1, 1, 2]
            SELECT * EXCLUDE (value) REPLACE (upper(g) AS g)    | g [A, B, A, A]; day [3, 1, 1, 2]
            SELECT * EXCEPT (g, value)                          | day [3, 1, 1, 2]
            SELECT COLUMNS('a') + 1 LIMIT 1                     | day [4]; Value [31]
            SELECT max(COLUMNS('^(d)')) OVER w - COLUMNS('^(d)') AS "\\1_\\0" WINDOW w AS (PARTITION BY g) | d_day [0, 0, 2, 1]
            lag(COLUMNS(*)) OVER () AS "$\\0" LIMIT 1 OFFSET 1    | g [b]; day [1]; Value [5]; $g [a]; $day [3]; $Value [30]
            SELECT day AS columns, columns AS position, position AS within LIMIT 1 | columns [3]; position [3]; within [3]
            SELECT sum(value, min_count := 2) OVER (ROWS 1 PRECEDING) AS n | n [null, 35, 15, null]
            SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY day) OVER () AS n LIMIT 1 | n [1.5]
            SELECT mode() WITHIN GROUP (ORDER BY day) OVER () AS n LIMIT 1 | n [1]
            SELECT listagg(day, '-') WITHIN GROUP (ORDER BY day DESC) OVER (PARTITION BY g) AS n LIMIT 1 | n [3-2-1]
            SELECT datediff(day, DATE '2024-01-01', DATE '2024-01-01' + day) AS n | n [3, 1, 1, 2]
            SELECT substring('abcd' FROM day FOR 2) AS n        | n [cd, ab, ab, bc]
            SELECT epoch(INTERVAL '1 02:00:01.5' DAY TO SECOND) AS a, epoch(INTERVAL '-1:30' HOUR TO MINUTE) AS b LIMIT 1 | a [93601.5]; b [-5400.0]
            SELECT month(DATE '2024-01-01' + INTERVAL '1-2' YEAR TO MONTH) AS n LIMIT 1 | n [3]
            SELECT day, g FROM anything                         | day [3, 1, 1, 2]; g [a, b, a, a]
            SELECT t.day FROM t                                 | day [3, 1, 1, 2]
            select DAY as "a ""b"" c" from t limit 1;           | a "b" c [3]
            SELECT day * 2, COUNT(*) OVER () LIMIT 1            | day * 2 [6]; COUNT(*) OVER () [4]
            SELECT 1 AS one                                     | one [1, 1, 1, 1]
            SELECT day /* the key */ AS d -- and a remark       | d [3, 1, 1, 2]
            SELECT day + 1 AS n, n * 2 AS m                     | n [4, 2, 2, 3]; m [8, 4, 4, 6]
            SELECT -day AS day, day AS original                 | day [-3, -1, -1, -2]; original [3, 1, 1, 2]
            SELECT g, day ORDER BY 2                            | g [b, a, a, a]; day [1, 1, 2, 3]
            SELECT g ORDER BY day DESC                          | g [a, a, b, a]
            SELECT -day AS day ORDER BY day                     | day [-3, -2, -1, -1]
            SELECT day ORDER BY value DESC                      | day [3, 1, 1, 2]
            SELECT day ORDER BY value NULLS FIRST               | day [2, 1, 1, 3]
            SELECT day ORDER BY sum(value) OVER (PARTITION BY g), day | day [1, 1, 2, 3]
            SELECT day LIMIT 0                                  | day []
            SELECT day LIMIT 9999999999                         | day [3, 1, 1, 2]
            SELECT count(*) OVER () AS n WHERE value > 5        | n [2, 2]
            SELECT count(*) OVER () AS n QUALIFY value > 5 AND n > 0 | n [4, 4]
            SELECT count(*) OVER () AS n LIMIT 1                | n [4]
            SELECT count(*) OVER () AS n FROM (SELECT g LIMIT 2) | n [2, 2]
            SELECT lag(day) OVER () AS n FROM (SELECT * ORDER BY day DESC) AS s | n [null, 3, 2, 1]
            WITH a AS (SELECT day * 2 AS n), b AS (SELECT n + 1 AS n FROM a) SELECT * FROM b | n [7, 3, 3, 5]
            WITH a AS (SELECT day FROM t LIMIT 1) SELECT g FROM t | g [a, b, a, a]
            WITH t AS (SELECT day FROM t LIMIT 1) SELECT * FROM t | day [3]
            SELECT sum(day) OVER (v ROWS 1 PRECEDING) AS n WINDOW w AS (PARTITION BY g), v AS (w ORDER BY day) | n [5, 1, 1, 3]
            SELECT rank() OVER (PARTITION BY day % 2 ORDER BY -value) AS n | n [1, 3, 2, 1]
            SELECT lag(value IGNORE NULLS) OVER (ORDER BY day) AS n | n [10, null, 5, 10]
            SELECT lag(value) IGNORE NULLS OVER (ORDER BY day) AS n | n [10, null, 5, 10]
            SELECT lag(value) RESPECT NULLS OVER (ORDER BY day) AS n | n [null, null, 5, 10]
            SELECT sum(day) FILTER (WHERE g = 'a' AND value > 0) OVER () AS n | n [4, 4, 4, 4]
            SELECT sum(day * 2) OVER (ORDER BY day ROWS UNBOUNDED PRECEDING EXCLUDE NO OTHERS) AS n | n [14, 2, 4, 8]
            """)
    void gives(String request, String expected) {
        assertThat(text(TABLE.sql(request))).as(request).isEqualTo(expected);
        assertThat(text(Run.DEFAULT.withBatches(1, 0).apply(Mullion.sql(request), TABLE)))
                .as(request)
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INTERVAL 7 DAY",
                "INTERVAL '7' DAY",
                "INTERVAL '7 days'",
                "interval '1 week'",
                "INTERVAL 168 HOURS"
            })
    void intervalsHaveSeveralSpellings(String week) {
        TestTable table = Tables.of("date date32", "2024-01-01", "2024-01-08", "2024-01-09");
        assertThat(table.sql("count(*) OVER (ORDER BY date RANGE " + week + " PRECEDING) AS n")
                        .values("n"))
                .containsExactly(1L, 2L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"day", "date", "value", "timestamp"})
    void commonWordsAreNames(String name) {
        String request = "# - lag(#) OVER (PARTITION BY # > 0 ORDER BY # ROWS 1 PRECEDING) AS r".replace("#", name);
        assertThat(Tables.of(name + " int32", 5, 2).sql(request).values("r")).containsExactly(3L, null);
    }

    @Test
    void anExactNameWinsOverOneInAnotherCase() {
        TestTable table = Tables.of("ab int32", 1).with("AB int32", 2);
        assertThat(text(table.sql("SELECT ab AS small, AB AS large"))).isEqualTo("small [1]; large [2]");
        assertThatThrownBy(() -> table.sql("Ab + 1"))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining("Ab");
    }

    @Test
    void aSharedNameIsAnErrorOnlyWhenUsed() {
        TestTable table = Tables.of("twin int32", 1).with("twin utf8", "a").with("x int32", 2);
        assertThat(text(table.sql("x + 1 AS r"))).isEqualTo("twin [1]; twin [a]; x [2]; r [3]");
        assertThatThrownBy(() -> table.sql("twin AS r"))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining("twin");
    }

    @Test
    void aCalendarBoundCanMoveBackwards() {
        TestTable table = Tables.of("t timestamp[s]", "2024-02-29T06:00", "2024-03-30T12:00", "2024-03-31T00:00");
        assertThat(table.sql("count(*) OVER (ORDER BY t RANGE INTERVAL 1 MONTH PRECEDING) AS n")
                        .values("n"))
                .containsExactly(1L, 1L, 3L);
    }

    private static String text(TestTable table) {
        return table.columns().stream()
                .map(column -> column.name() + " " + column.values())
                .collect(Collectors.joining("; "));
    }
}
