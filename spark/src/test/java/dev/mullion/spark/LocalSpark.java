package dev.mullion.spark;

import org.apache.spark.sql.SparkSession;

/** Sessions that listen on loopback alone and have no UI. */
final class LocalSpark {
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
