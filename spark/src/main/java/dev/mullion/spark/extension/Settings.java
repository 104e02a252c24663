package dev.mullion.spark.extension;

import org.apache.spark.SparkContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** The session's settings for the extension. */
final class Settings {
    private static final String ENABLED = "spark.mullion.enabled";
    private static final String MEMORY_LIMIT = "spark.mullion.memoryLimit";

    private Settings() {}

    static boolean isEnabled(SQLConf conf) {
        String value = conf.getConfString(ENABLED, "true").strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(ENABLED + " must be true or false, not \"" + value + "\"");
        }
        return Boolean.parseBoolean(value);
    }

    /**
     * The most that one operator asks of its task's account. The memory is off the heap, so where the account is for the
     * heap, it comes on top of what the executor was sized for and is bounded by default.
     */
    static long memoryLimit(SQLConf conf, SparkContext context) {
        boolean isOffHeap = context.conf().getBoolean("spark.memory.offHeap.enabled", false);
        String value = conf.getConfString(MEMORY_LIMIT, isOffHeap ? Long.toString(Long.MAX_VALUE) : "256m");
        try {
            return JavaUtils.byteStringAsBytes(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(MEMORY_LIMIT + " must be a size such as 512m, not \"" + value + "\"", e);
        }
    }
}
