package dev.mullion;

import static dev.mullion.testing.Values.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** List literals and {@code list_contains}. */
class ListsTest {
    private static final TestTable TABLE = Tables.of("ints list<int8>", list(1, null, 2), list(), null, list(3))
            .with("words large_list<utf8>", list("a", "bc"), list("b"), list("c"), list((Object) null))
            .with("floats list<float64>", list("NaN"), list(-0.0), list(0.1), list(3))
            .with("x float64", "NaN", 0, null, 3)
            .with("s dictionary<utf8>", "bc", "bc", "c", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            [x, 1]                                           | [NaN, 1.0] [0.0, 1.0] [null, 1.0] [3.0, 1.0]
            list_contains(ints, 2)                           | true false null false
            list_contains(ints, 2.0)                         | true false null false
            list_contains(ints, 1.5)                         | false false null false
            list_contains(ints, 257)                         | false false null false
            list_contains(ints, x)                           | false false null true
            list_contains(ints, NULL)                        | null null null null
            list_contains(floats, x)                         | true true null true
            list_contains(floats, 0.1)                       | false false true false
            list_contains(words, s)                          | true false true false
            list_contains(['c', ''], s)                      | false false true true
            list_contains([], x)                             | false false null false
            list_contains([0.00, 1.25], x)                   | false true null false
            list_contains([DATE '2024-01-02'], '2024-01-02') | true true true true
            list_contains(list(x) OVER (ROWS 1 PRECEDING), 0) | false true true false
            """)
    void values(String expression, String expected) {
        assertThat(TABLE.sql(expression + " AS r").values("r").stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void orderByAllAndDistinctCompareElementByElement() {
        List<List<Object>> texts = Arrays.asList(
                list(),
                list(""),
                list("a"),
                list("a", "b"),
                list("a", null),
                list("a\0"),
                list("ab"),
                list((Object) null),
                null);
        List<List<Object>> numbers = Arrays.asList(
                list(),
                list(-2.5),
                list(-1.0, 7.0),
                list(0.0),
                list(0.0, -1.0),
                list(3.0),
                list(Double.NaN),
                list((Object) null),
                null);
        List<Integer> shuffled = List.of(4, 8, 1, 6, 3, 0, 7, 2, 5, 4, 8, 0);
        String request = "SELECT DISTINCT l ORDER BY ALL";
        assertThat(Tables.empty()
                        .withColumn("l", "list<utf8>", texts)
                        .take(shuffled)
                        .sql(request)
                        .values("l"))
                .isEqualTo(texts);
        assertThat(Tables.empty()
                        .withColumn("l", "list<float64>", numbers)
                        .take(shuffled)
                        .sql(request)
                        .values("l"))
                .isEqualTo(numbers);
    }
}
