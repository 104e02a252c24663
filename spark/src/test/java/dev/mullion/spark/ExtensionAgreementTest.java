package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Random queries give the same with the extension on and off. {@code -Dseeds=300} tries more. */
class ExtensionAgreementTest extends SparkTest {
    private static final int SEEDS = Integer.getInteger("seeds", 20);

    @Test
    void randomQueriesAgree() {
        SparkSession session = SPARK.newSession();
        session.conf().set("spark.sql.shuffle.partitions", 1);
        List<String> failures = new ArrayList<>();
        int computedByMullion = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomWindows random = new RandomWindows(seed * 0x9E3779B97F4A7C15L);
            session.conf().set("spark.sql.ansi.enabled", seed % 2 == 0);
            session.conf().set("spark.sql.adaptive.enabled", seed % 3 == 0);
            session.conf().set("spark.sql.session.timeZone", seed % 5 == 0 ? "Europe/Berlin" : "UTC");
            // Generating code takes most of the time of such small queries.
            session.conf().set("spark.sql.codegen.wholeStage", seed % 7 == 0);
            session.conf().set("spark.sql.codegen.factoryMode", seed % 7 == 0 ? "CODEGEN_ONLY" : "NO_CODEGEN");
            random.table(session).createOrReplaceTempView("t");
            try {
                computedByMullion += Outcome.agreed(session, random.query()).isMullions() ? 1 : 0;
            } catch (AssertionError e) {
                failures.add("seed " + seed + ": " + e.getMessage());
            }
        }
        assertThat(failures).isEmpty();
        assertThat(computedByMullion).isGreaterThan(SEEDS * 2 / 3);
    }
}
