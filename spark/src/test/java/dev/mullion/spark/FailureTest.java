package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.DataException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.Test;

/** Tasks that do not read their result to its end. */
class FailureTest extends SparkTest {
    private static final WindowPlan PLAN = Mullion.sql("lag(x) OVER (PARTITION BY g ORDER BY k) AS before");
    private static final AtomicInteger FAILURES_WITH_MEMORY_HELD = new AtomicInteger();

    @Test
    void aTaskThatFailsIsRetried() {
        Dataset<Row> result = MullionSpark.apply(EVENTS.dataset(), PLAN, BY_ID).filter((FilterFunction<Row>) row -> {
            if (TaskContext.get().attemptNumber() == 0) {
                if (ArrowUtils.rootAllocator().getAllocatedMemory() > 0) {
                    FAILURES_WITH_MEMORY_HELD.incrementAndGet();
                }
                throw new IllegalStateException("the first attempt fails");
            }
            return true;
        });
        assertThat(Events.collect(result)).containsExactlyInAnyOrderElementsOf(EVENTS.local(PLAN));
        assertThat(FAILURES_WITH_MEMORY_HELD).hasValue(3);
    }

    @Test
    void badDataFailsTheJobAndNamesItsColumn() {
        Dataset<Row> result = apply(EVENTS.dataset(), "sum(9223372036854775807 - id) OVER (PARTITION BY g) AS total");
        assertThatThrownBy(result::collect)
                .rootCause()
                .isInstanceOf(DataException.class)
                .hasMessageStartingWith("column \"total\": ");
    }

    @Test
    void aPartitionThatOutgrowsTheMemoryLimitIsRefused() {
        Dataset<Row> result = MullionSpark.apply(
                SPARK.range(300_000).selectExpr("id", "1 AS g"),
                Mullion.sql("median(id) OVER (PARTITION BY g) AS m"),
                SparkOptions.defaults().withMemoryLimit(1 << 20));
        assertThatThrownBy(result::collect)
                .rootCause()
                .hasMessageContainingAll(
                        "column \"m\"", "more than the memory limit of 1 MB allows", "raise the limit");
    }

    @Test
    void theInputMayFailWhileATaskReadsIt() {
        Dataset<Row> input = SPARK.range(1000).toDF().where("assert_true(id < 700, 'unreadable') IS NULL");
        assertThatThrownBy(apply(input, "id + 1 AS next")::collect).hasMessageContaining("unreadable");
    }

    @Test
    void aReaderMayStopEarly() {
        assertThat(MullionSpark.apply(EVENTS.dataset(), PLAN).takeAsList(2)).hasSize(2);
    }
}
