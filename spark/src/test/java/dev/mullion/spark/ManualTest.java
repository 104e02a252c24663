package dev.mullion.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** The example of docs/spark.md is the code below, and prints what the page shows. */
class ManualTest extends SparkTest {
    private static Object example(SparkSession spark) {
        // region example
        Dataset<Row> sales = spark.sql("""
                VALUES ('north', 1, 10), ('south', 1, 7), ('north', 2, 14), ('south', 2, 4) AS t(shop, day, sales)""");
        WindowPlan plan = Mullion.sql("delta(sales) OVER (PARTITION BY shop ORDER BY day) AS change");
        Dataset<Row> result = MullionSpark.apply(sales, plan);
        result.orderBy("shop", "day").show();
        // endregion
        return result;
    }

    @Test
    void theExampleRuns() throws IOException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        scala.Console.withOut(new PrintStream(printed, true, UTF_8), () -> example(SPARK));
        assertThat(printed.toString(UTF_8).strip()).isEqualToNormalizingNewlines(block("text"));
    }

    private static String block(String language) throws IOException {
        String page = Files.readString(Path.of("../docs/spark.md"));
        return page.split("```" + language, 2)[1].split("```", 2)[0].strip();
    }
}
