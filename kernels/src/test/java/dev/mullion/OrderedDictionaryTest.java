package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An ordered dictionary compares as it sorts. */
class OrderedDictionaryTest {
    private static final String TYPE = " ordered_dictionary<utf8>";
    private static final TestTable TABLE = Tables.of("size" + TYPE, "small", "large", "medium", null)
            .withLevels("size", "small", "medium", "large")
            .with("same" + TYPE, "medium", "medium", "medium", "large")
            .withLevels("same", "small", "medium", "large")
            .with("more" + TYPE, "tiny", "huge", "small", "huge")
            .withLevels("more", "tiny", "small", "medium", "large", "huge")
            .with("reversed" + TYPE, "medium", "medium", "small", "large")
            .withLevels("reversed", "large", "medium", "small")
            .with("unordered dictionary<utf8>", "small", "large", "medium", null)
            .with("text utf8", "medium", "medium", "zzz", "small")
            .with("grade ordered_dictionary<int32>", 1, 3, 2, null)
            .withLevels("grade", 3, 2, 1);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            size < 'medium'                            | true, false, false, null
            'medium' <= size                           | false, true, true, null
            size BETWEEN 'small' AND 'medium'          | true, false, true, null
            size NOT BETWEEN 'medium' AND 'large'      | true, false, false, null
            size IN ('large', 'none')                  | false, true, false, null
            size = 'none'                              | false, false, false, null
            size > 'm'                                 | true, false, true, null
            size > NULL                                | null, null, null, null
            size > same                                | false, true, false, null
            size > more                                | true, false, true, null
            more < size                                | true, false, true, null
            size > reversed                            | true, false, false, null
            reversed < size                            | true, false, false, null
            size > text                                | false, true, false, null
            unordered > 'medium'                       | true, false, false, null
            size::text > 'medium'                      | true, false, false, null
            coalesce(size, 'small')::text > 'medium'   | true, false, false, true
            greatest(size, 'medium')                   | medium, large, medium, medium
            least('large', 'medium', size, same)       | small, medium, medium, medium
            greatest(size, more)                       | small, huge, medium, huge
            greatest(size, same) > 'medium'            | false, true, false, true
            coalesce(size, 'small') < 'medium'         | true, false, false, true
            nullif(size, 'medium') < 'medium'          | true, false, null, null
            if(size IS NULL, 'large', size) > 'medium' | false, true, false, true
            lag(size) OVER () > 'medium'               | null, false, true, false
            lag(size, 1, 'large') OVER () > 'medium'   | true, false, true, false
            fill_forward(size) OVER () > 'small'       | false, true, true, true
            size < max(size) OVER ()                   | true, false, true, null
            first_value(size) OVER () < mode(same) OVER () | true, true, true, true
            count(*) FILTER (WHERE size >= 'medium') OVER () | 2, 2, 2, 2
            grade > 2                                  | true, false, false, null
            grade > 1.5                                | false, true, true, null
            abs(grade) > 2                             | false, true, false, null
            """)
    void gives(String expression, String values) {
        for (Run run : List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(2).withBatches(1, 0, 2))) {
            assertThat(run.apply(Mullion.sql(expression + " AS r"), TABLE).values("r"))
                    .hasToString("[" + values + "]");
        }
    }

    @Test
    void filtersAndAliasesKeepTheOrder() {
        TestTable result = TABLE.sql("WITH a AS (SELECT size AS s WHERE size > 'small')"
                + " SELECT s, lag(s) OVER () AS before FROM a QUALIFY before > s");
        assertThat(result.values("s")).containsExactly("medium");
    }

    @Test
    void whatIsChosenIsAPlainColumn() {
        assertThat(TABLE.sql("greatest(size, same) AS r").type("r")).isEqualTo("utf8");
    }
}
