package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.AfterEach;

/** Gives all tests one session, and makes each a test for leaks too. */
abstract class SparkTest {
    /** Two threads, two attempts for each task, and three tasks after every shuffle. Its windows are Spark's own. */
    static final SparkSession SPARK = LocalSpark.builder("local[2,2]")
            .config("spark.sql.shuffle.partitions", 3)
            .config("spark.sql.extensions", MullionExtensions.class.getName())
            .config("spark.mullion.enabled", false)
            .config("spark.sql.timeType.enabled", true)
            .config("spark.sql.adaptive.coalescePartitions.enabled", false)
            .getOrCreate();

    static final Events EVENTS = Events.random(7, 600);
    static final SparkOptions BY_ID = SparkOptions.defaults().withInputOrder("id");

    static Dataset<Row> apply(Dataset<Row> input, String sql) {
        return MullionSpark.apply(input, Mullion.sql(sql));
    }

    @AfterEach
    void tasksHaveFreedTheirMemory() throws InterruptedException {
        // A failed job does not wait for its other tasks.
        for (int tries = 0; tries < 3000 && hasOpenAllocators(); tries++) {
            Thread.sleep(10);
        }
        assertThat(hasOpenAllocators()).isFalse();
        assertThat(ArrowUtils.rootAllocator().getAllocatedMemory()).isZero();
    }

    private static boolean hasOpenAllocators() {
        return !ArrowUtils.rootAllocator().getChildAllocators().isEmpty();
    }
}
