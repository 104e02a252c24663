package dev.mullion.spark;

import org.apache.spark.sql.SparkSession;

/** The one session of all tests: two threads, on loopback, and two attempts for each task. */
final class LocalSpark {
    static final SparkSession SESSION = builder("local[2,2]")
            .config("spark.sql.shuffle.partitions", 3)
            .config("spark.sql.timeType.enabled", true)
            .config("spark.sql.adaptive.coalescePartitions.enabled", false)
            .getOrCreate();

    private LocalSpark() {}

    static SparkSession.Builder builder(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.warehouse.dir", "target/warehouse");
    }
}
