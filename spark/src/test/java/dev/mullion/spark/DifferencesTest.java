package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Each row of the manual's table of differences says what Mullion and Spark give. */
class DifferencesTest extends SparkTest {
    private static final String HEADER = "| Expression | Mullion | Spark |";

    private record Difference(String expression, String mullion, String spark) {
        boolean sparkFails() {
            return spark.equals("an error");
        }
    }

    @Test
    void theManualIsRight() throws IOException {
        SparkSession spark = SPARK.newSession();
        spark.conf().set("spark.sql.session.timeZone", "Europe/Berlin");
        Dataset<Row> input = spark.sql("""
                SELECT *, TIMESTAMP '2024-03-30 12:00:00' AS t, DATE '2024-01-31' AS d, array(1, NULL) AS items
                FROM VALUES (1, 1), (2, 2), (3, NULL), (4, 4), (5, 9) AS v(id, x)""").coalesce(1);
        input.createOrReplaceTempView("input");
        List<Difference> all = differences();
        List<Difference> valued =
                all.stream().filter(each -> !each.sparkFails()).toList();

        assertThat(all).hasSizeGreaterThan(30).allMatch(each -> !each.mullion.equals(each.spark));
        assertResults(MullionSpark.apply(input, Mullion.sql(queryOf(all)), BY_ID), all, Difference::mullion);
        assertResults(spark.sql(queryOf(valued)), valued, Difference::spark);
        for (Difference failing : all.stream().filter(Difference::sparkFails).toList()) {
            assertThatThrownBy(() -> spark.sql(queryOf(List.of(failing))).collect())
                    .as(failing.expression)
                    .isInstanceOf(SparkThrowable.class);
        }
    }

    private static List<Difference> differences() throws IOException {
        String page = Files.readString(Path.of("../docs/spark.md"));
        return page.lines()
                .dropWhile(line -> !line.startsWith(HEADER))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.replace("`", "").split(" ?\\| ?"))
                .map(cells -> new Difference(cells[1], cells[2], cells[3]))
                .toList();
    }

    private static String queryOf(List<Difference> differences) {
        return IntStream.range(0, differences.size())
                .mapToObj(i -> differences.get(i).expression + " AS c" + i)
                .collect(Collectors.joining(", ", "SELECT ", " FROM input GROUP BY t, d"));
    }

    private static void assertResults(
            Dataset<Row> result, List<Difference> differences, Function<Difference, String> expected) {
        Row row = result.selectExpr(IntStream.range(0, differences.size())
                        .mapToObj(i -> "nvl(nullif(nvl(string(c" + i + "), 'null'), ''), 'empty')")
                        .toArray(String[]::new))
                .first();
        assertThat(IntStream.range(0, row.size()).mapToObj(i -> differences.get(i).expression + " is " + row.get(i)))
                .containsExactlyElementsOf(differences.stream()
                        .map(each -> each.expression + " is " + expected.apply(each))
                        .toList());
    }
}
