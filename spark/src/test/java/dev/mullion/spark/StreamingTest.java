package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StateOperatorProgress;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each query starts from the checkpoint of the one before, takes one file of ids, and stops. */
class StreamingTest extends SparkTest {
    private final SparkSession spark = SPARK.newSession();

    /** By micro-batch, as a sink that takes each once would have them. */
    private final Map<Long, List<List<Object>>> written = new ConcurrentHashMap<>();

    private boolean sinkFails;
    private int files;

    @TempDir
    Path folder;

    @BeforeEach
    void prepare() throws IOException {
        spark.conf().set("spark.sql.shuffle.partitions", 1);
        Files.createDirectory(folder.resolve("in"));
    }

    /** Ten ids have one time, and the zeros and NaNs of {@code f} come with several bit patterns. */
    private static Dataset<Row> eventsOf(Dataset<Row> ids) {
        return ids.selectExpr(
                "id",
                "nullif(pmod(hash(id), 4), 0) AS g",
                "elt(pmod(hash(id, 1), 3) + 1, 'a', 'A', 'b') AS s",
                "CASE pmod(hash(id, 2), 3) WHEN 0 THEN double('NaN') ELSE 0D * (60 - id) END AS f",
                "timestamp_seconds(1000000 + id div 10 * 60) AS t",
                "pmod(hash(id, 3), 100) / 7 AS x",
                "named_struct('items', sequence(0, id % 4), 'names', map(id, string(id))) AS nested");
    }

    private Dataset<Row> stream() {
        return eventsOf(spark.readStream().text(folder.resolve("in").toString()).selectExpr("bigint(value) AS id"));
    }

    private List<List<Object>> inOneBatch(long ids, WindowPlan plan) {
        return Events.collect(
                MullionSpark.apply(eventsOf(spark.range(ids).toDF()), plan, BY_ID.withSingleTaskAllowed()));
    }

    private List<List<Object>> written() {
        return written.values().stream().flatMap(List::stream).toList();
    }

    /** The state operators' progress in each micro-batch. */
    private List<StateOperatorProgress> run(Dataset<Row> result, LongStream ids)
            throws IOException, TimeoutException, StreamingQueryException {
        Files.write(
                folder.resolve("in/" + files++),
                ids.mapToObj(Long::toString).sorted().toList());
        StreamingQuery query = result.writeStream()
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .foreachBatch((VoidFunction2<Dataset<Row>, Long>) (rows, batch) -> {
                    List<List<Object>> collected = Events.collect(rows);
                    if (sinkFails) {
                        throw new IOException("the sink fails");
                    }
                    written.put(batch, collected);
                })
                .start();
        try {
            query.processAllAvailable();
            return Stream.of(query.recentProgress())
                    .flatMap(progress -> Stream.of(progress.stateOperators()))
                    .toList();
        } finally {
            query.stop();
        }
    }

    @Test
    void restartsGiveTheBatchResult() throws Exception {
        WindowPlan plan = Mullion.sql("""
                SELECT id, lag(s) OVER w AS a, sum(x) OVER (w ROWS UNBOUNDED PRECEDING) AS b,
                  list(id) OVER (w ROWS 2 PRECEDING) AS c, CAST(row_number() OVER w AS UINTEGER) AS d,
                  median(x) OVER (PARTITION BY g, f, lower(s) ORDER BY t ROWS 3 PRECEDING) AS e
                FROM t WHERE id % 7 > 0 WINDOW w AS (PARTITION BY lower(s), f ORDER BY t)""");
        Dataset<Row> result = MullionSpark.apply(stream(), plan, BY_ID);

        run(result, LongStream.range(0, 55));
        // The state store has then committed a micro-batch that runs again.
        sinkFails = true;
        assertThatThrownBy(() -> run(result, LongStream.range(55, 123))).hasMessageContaining("the sink fails");
        sinkFails = false;
        run(result, LongStream.range(123, 200));

        assertThat(written()).containsExactlyInAnyOrderElementsOf(inOneBatch(200, plan));
    }

    @Test
    void aWatermarkOrdersAndReleasesRowsAndDropsIdleKeys() throws Exception {
        spark.conf()
                .set(
                        "spark.sql.streaming.stateStore.providerClass",
                        "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider");
        WindowPlan plan = Mullion.sql("""
                sum(x) OVER (w RANGE INTERVAL 3 MINUTE PRECEDING) AS a,
                count(*) OVER (w RANGE BETWEEN CURRENT ROW AND INTERVAL 2 MINUTE FOLLOWING) AS b
                WINDOW w AS (PARTITION BY g ORDER BY t)""");
        Dataset<Row> result = MullionSpark.apply(stream().withWatermark("t", "5 minutes"), plan);

        run(result, LongStream.range(0, 200).filter(id -> id < 150 || id % 2 == 0));
        assertThat(written()).hasSize(130);
        // Spark drops the row with the id 0, and one far ahead moves the watermark past all others.
        List<StateOperatorProgress> progress = run(
                result,
                LongStream.concat(LongStream.range(150, 200).filter(id -> id % 2 == 1), LongStream.of(0, 10_000)));

        assertThat(written()).containsExactlyInAnyOrderElementsOf(inOneBatch(200, plan));
        assertThat(progress.get(0).numRowsDroppedByWatermark()).isEqualTo(1);
        assertThat(progress.get(progress.size() - 1).numRowsTotal()).isEqualTo(1);
    }

    @Test
    void theManualsExampleWritesWhatTheWatermarkHasPassed() throws Exception {
        Files.write(folder.resolve("in/0"), List.of("1", "5", "30"));
        Dataset<Row> payments =
                stream().selectExpr("'A' AS card", "timestamp_seconds(60 * id) AS paid", "id AS amount");
        String checkpoint = folder.resolve("checkpoint").toString();
        String output = folder.resolve("out").toString();

        // region streaming
        Dataset<Row> features = MullionSpark.apply(payments.withWatermark("paid", "10 minutes"), Mullion.sql("""
                sum(amount) OVER (PARTITION BY card ORDER BY paid RANGE INTERVAL 7 DAYS PRECEDING) AS week"""));
        features.writeStream().option("checkpointLocation", checkpoint).start(output);
        // endregion
        StreamingQuery query = spark.streams().active()[0];
        try {
            query.processAllAvailable();
        } finally {
            query.stop();
        }

        assertThat(spark.read().parquet(output).collectAsList())
                .extracting(row -> row.<Long>getAs("week"))
                .containsExactlyInAnyOrder(1L, 6L);
    }

    @Test
    void aLatenessAllowsSomeDisorderAndNeitherALateRowNorAnotherPlan() throws Exception {
        WindowPlan plan = Mullion.sql("lag(id) OVER (ORDER BY id) AS before");
        SparkOptions options = SparkOptions.defaults().withSingleTaskAllowed().withLateness(5);
        // A watermark of another column makes Spark drop nothing.
        Dataset<Row> input = stream().withWatermark("t", "0 seconds");
        Dataset<Row> result = MullionSpark.apply(input, plan, options);

        run(result, LongStream.range(0, 20).filter(id -> id != 16));
        run(result, LongStream.of(16, 100));
        assertThat(written()).containsExactlyInAnyOrderElementsOf(inOneBatch(20, plan));

        assertThatThrownBy(() -> run(result, LongStream.of(3)))
                .rootCause()
                .hasMessageContainingAll("key [0], column \"id\"", "the row is late: 3", "filter it out");
        Dataset<Row> other = MullionSpark.apply(input, Mullion.sql("lag(id, 2) OVER (ORDER BY id) AS before"), options);
        assertThatThrownBy(() -> run(other, LongStream.of(101)))
                .rootCause()
                .hasMessageContaining("the checkpoint is of another request");
    }

    @Test
    void aKeysRowsMustFitInMemory() {
        WindowPlan plan = Mullion.sql("lag(x) OVER (PARTITION BY id < 0 ORDER BY id) AS before");
        Dataset<Row> result = MullionSpark.apply(stream(), plan, BY_ID.withMemoryLimit(10_000));

        assertThatThrownBy(() -> run(result, LongStream.range(0, 600)))
                .rootCause()
                .hasMessageContainingAll("key [false]", "more than the memory limit of 10000 bytes");
    }

    @Test
    void aPlanWithoutWindowsKeepsNoState() throws Exception {
        WindowPlan plan = Mullion.sql("SELECT id, upper(s) AS loud FROM t WHERE g = 1");

        assertThat(run(MullionSpark.apply(stream(), plan), LongStream.range(0, 30)))
                .isEmpty();
        assertThat(written()).containsExactlyInAnyOrderElementsOf(inOneBatch(30, plan));
    }
}
