package dev.mullion.spark;

import dev.mullion.WindowPlan;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.Text;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.StructType;

/** A seeded table with nulls and ties in every column but {@code id}, which numbers its rows. */
record Events(List<Row> rows) {
    private static final StructType SCHEMA =
            StructType.fromDDL("id long not null, g int, s string, k int, t timestamp_ntz, x double, d decimal(10, 2)");

    static Events random(long seed, int count) {
        Random random = new Random(seed);
        List<Row> rows = new ArrayList<>();
        for (long id = 0; id < count; id++) {
            Object[] values = {
                id,
                random.nextInt(1 + count / 50),
                List.of("", "a", "A", "é", "a name of more than twelve bytes").get(random.nextInt(5)),
                random.nextInt(12),
                LocalDateTime.of(2024, 1, 1, 0, 0).plusHours(random.nextInt(1000)),
                random.nextInt(4000) / 8.0 - 100, // Eighths add up exactly in any order.
                BigDecimal.valueOf(random.nextInt(100_000), 2)
            };
            for (int column = 1; column < values.length; column++) {
                values[column] = random.nextInt(10) == 0 ? null : values[column];
            }
            rows.add(RowFactory.create(values));
        }
        return new Events(rows);
    }

    /** The rows in another order. */
    Dataset<Row> dataset() {
        List<Row> shuffled = new ArrayList<>(rows);
        Collections.shuffle(shuffled, new Random(1));
        return SparkTest.SPARK.createDataFrame(shuffled, SCHEMA);
    }

    /** The local engine's result on the rows in their order. */
    List<List<Object>> local(WindowPlan plan) {
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot table = VectorSchemaRoot.create(SparkTypes.toArrow(SCHEMA, "UTC"), allocator)) {
            ArrowWriter writer = ArrowWriter.create(table);
            var toInternal = CatalystTypeConverters.createToCatalystConverter(SCHEMA);
            rows.forEach(row -> writer.write((InternalRow) toInternal.apply(row)));
            writer.finish();
            try (VectorSchemaRoot result = plan.apply(table, allocator)) {
                return IntStream.range(0, result.getRowCount())
                        .mapToObj(row -> result.getFieldVectors().stream()
                                .map(vector -> plain(vector.getObject(row)))
                                .toList())
                        .toList();
            }
        }
    }

    static List<List<Object>> collect(Dataset<Row> dataset) {
        return dataset.collectAsList().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> plain(row.get(column)))
                        .toList())
                .toList();
    }

    private static Object plain(Object value) {
        if (value instanceof scala.collection.Seq<?> seq) {
            return plain(scala.jdk.javaapi.CollectionConverters.asJava(seq));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Events::plain).toList();
        }
        return value instanceof Text ? value.toString() : value;
    }
}
