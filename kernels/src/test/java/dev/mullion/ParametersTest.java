package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.RequestException;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class ParametersTest {
    private static final TestTable TABLE = Tables.of("g utf8", "a", "a' OR 'x' = 'x", "$n")
            .with("x int64", 1, 2, 4)
            .with("day date32", "2024-01-01", "2024-01-02", "2024-01-05");

    private static String result(String sql, Map<String, ?> parameters) {
        return Run.DEFAULT
                .apply(Mullion.sql(sql, parameters), TABLE)
                .column("r")
                .values()
                .toString();
    }

    @Test
    void standWhereConstantsDo() {
        assertThat(result("sum(x) OVER (ROWS $n PRECEDING) AS r LIMIT $top", Map.of("n", 1, "top", 2L)))
                .isEqualTo("[1, 3]");
        assertThat(result("x AS r WHERE day > $from", Map.of("from", LocalDate.of(2024, 1, 2))))
                .isEqualTo("[4]");
        for (Object span : List.of("2 days", Duration.ofDays(2))) {
            assertThat(result("sum(x) OVER (ORDER BY day RANGE $span PRECEDING) AS r", Map.of("span", span)))
                    .isEqualTo("[1, 3, 4]");
        }
        assertThat(result("day(day + INTERVAL $n DAY) AS r", Map.of("n", 2))).isEqualTo("[3, 4, 7]");
        assertThat(result("coalesce($none, x) AS r", Collections.singletonMap("none", null)))
                .isEqualTo("[1, 2, 4]");
    }

    @Test
    void stayValues() {
        assertThat(result("x AS r WHERE g = $g", Map.of("g", "a' OR 'x' = 'x"))).isEqualTo("[2]");
        assertThat(result("x AS r WHERE g = '$n'", Map.of("n", "a"))).isEqualTo("[4]");
        assertThat(result("SELECT -x AS r ORDER BY $n", Map.of("n", 1))).isEqualTo("[-1, -2, -4]");
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> Mullion.sql("x + $limt", Map.of("limit", 1)))
                .isInstanceOf(RequestException.class)
                .hasMessageContainingAll("$limt has no value", "limit", "column 5");
        assertThatThrownBy(() -> Mullion.sql("$n", Map.of("n", new Object())))
                .hasMessageContaining("$n is a java.lang.Object");
        assertThatThrownBy(() -> Mullion.sql("x LIMIT $n", Map.of("n", "1"))).hasMessageContaining("whole number");
        assertThat(Mullion.sql("1 AS r", Map.of("n", 1)).warnings(new Schema(List.of())))
                .singleElement()
                .asString()
                .contains("nothing reads the parameter \"n\"");
    }

    @Test
    void plansDifferByThem() {
        WindowPlan plan = Mullion.sql("$n", Map.of("n", 1));

        assertThat(plan).isEqualTo(Mullion.sql("$n", Map.of("n", 1L))).isNotEqualTo(Mullion.sql("$n", Map.of("n", 2)));
        assertThat(plan.toString()).contains("1 AS \"$n\"");
    }
}
