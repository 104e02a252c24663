package dev.mullion.engine.spill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.mullion.Mullion;
import dev.mullion.model.Options;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work on some rows costs in proportion to them, however large their dictionary is. */
class LargeDictionariesTest {
    private static final int MEGABYTE = 1 << 20;
    private static final Options ONE_THREAD = Options.defaults().withThreads(1);

    @AutoClose
    private final BufferAllocator allocator = new RootAllocator();

    /** What a reader does before a batch. It may change the dictionary in place, and returns the batch's indices. */
    private interface Script {
        int[] next(int batch, VarCharVector dictionary);
    }

    /** Batches of one dictionary column, g, with a null for a negative index. It notes the values that it gave. */
    private static final class Reader extends ArrowReader {
        private final List<Object> given = new ArrayList<>();
        private final int batches;
        private final Script script;
        private int batch;

        Reader(BufferAllocator allocator, int batches, Script script) {
            super(allocator);
            this.batches = batches;
            this.script = script;
        }

        @Override
        public boolean loadNextBatch() throws IOException {
            if (batch == batches) {
                return false;
            }
            VectorSchemaRoot root = getVectorSchemaRoot();
            VarCharVector values = (VarCharVector) lookup(0).getVector();
            int[] indices = script.next(batch++, values);
            IntVector column = (IntVector) root.getVector(0);
            column.allocateNew(indices.length);
            for (int row = 0; row < indices.length; row++) {
                if (indices[row] >= 0) {
                    column.set(row, indices[row]);
                }
                given.add(
                        indices[row] < 0 || values.isNull(indices[row])
                                ? null
                                : new String(values.get(indices[row]), UTF_8));
            }
            root.setRowCount(indices.length);
            return true;
        }

        @Override
        protected Schema readSchema() {
            DictionaryEncoding encoding = new DictionaryEncoding(0, false, new ArrowType.Int(32, true));
            return new Schema(List.of(new Field("g", new FieldType(true, new ArrowType.Utf8(), encoding), null)));
        }

        @Override
        public long bytesRead() {
            return 0;
        }

        @Override
        protected void closeReadSource() {}
    }

    private static void append(VarCharVector dictionary, int count, IntFunction<String> value) {
        int first = dictionary.getValueCount();
        for (int entry = first; entry < first + count; entry++) {
            String text = value.apply(entry);
            if (text == null) {
                dictionary.setNull(entry);
            } else {
                dictionary.setSafe(entry, text.getBytes(UTF_8));
            }
        }
        dictionary.setValueCount(first + count);
    }

    /** A dictionary with repeated values and nulls, of which the rows use a few hundred entries. */
    private static Script constant(int entries, int rows) {
        Random random = new Random(1);
        return (batch, dictionary) -> {
            append(
                    dictionary,
                    batch == 0 ? entries : 0,
                    i -> i % 97 == 0 ? null : "customer " + i * 7919L % (entries / 2));
            return random.ints(rows, -10, 400).map(i -> i * (entries / 400)).toArray();
        };
    }

    private void assertSameAsPlainText(String sql, Reader input, Options options) throws IOException {
        try (input;
                ArrowReader result = Mullion.sql(sql).apply(input, allocator, options)) {
            TestTable actual = Tables.read(result);
            TestTable expected =
                    Tables.empty().withColumn("g", "utf8", input.given).sql(sql);
            for (String name : expected.names()) {
                assertThat(actual.values(name)).isEqualTo(expected.values(name));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT g, count(*) OVER (PARTITION BY g) AS r FROM input",
                "SELECT rank() OVER (ORDER BY g DESC) AS r FROM input",
                "SELECT max(g) OVER (ROWS 2 PRECEDING) AS r, count(DISTINCT g) OVER () AS n FROM input",
                "SELECT g || '!' AS r, g IS NULL AS n, lag(g) OVER () AS l FROM input",
                "SELECT g FROM input WHERE g > 'customer 3' ORDER BY g"
            })
    void keysAndArgumentsFitALimitThatTheirDictionaryDoesNot(String sql) throws IOException {
        assertSameAsPlainText(sql, new Reader(allocator, 4, constant(60_000, 400)), Job.limit(30_000));
    }

    @Test
    void fewRowsAllocateLessHeapThanTheirDictionaryTakes() throws IOException {
        String sql =
                "SELECT g || '!' AS a, rank() OVER (ORDER BY g) AS r, count(*) OVER (PARTITION BY g) AS n FROM input";
        heapOfRun(sql, 400); // Loads the classes.
        assertThat(heapOfRun(sql, 400_000)).isLessThan(heapOfRun(sql, 400) + MEGABYTE);
    }

    private long heapOfRun(String sql, int entries) throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Reader input = new Reader(allocator, 2, constant(entries, 50))) {
            input.loadNextBatch();
            long before = threads.getCurrentThreadAllocatedBytes();
            try (ArrowReader result = Mullion.sql(sql).apply(input, allocator, ONE_THREAD)) {
                assertThat(Tables.read(result).rowCount()).isEqualTo(50);
            }
            return threads.getCurrentThreadAllocatedBytes() - before;
        }
    }

    /** Reading the whole dictionary for each batch would take hours. */
    @Test
    void aDictionaryThatGrowsWithEachBatchIsNotReadAgain() throws IOException {
        Reader input = new Reader(allocator, 20_000, (batch, dictionary) -> {
            append(dictionary, batch == 0 ? 200_000 : 2, entry -> "customer " + entry % 210_000);
            return new int[] {batch, dictionary.getValueCount() - 1};
        });
        assertSameAsPlainText("SELECT g || '' AS v, count(*) OVER (PARTITION BY g) AS r FROM input", input, ONE_THREAD);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 30, 1000, 2000})
    void aDictionaryMayBeRewrittenGrownOrReplacedAtAnyBatch(int entries) throws IOException {
        Random random = new Random(entries);
        IntFunction<String> value =
                entry -> random.nextInt(20) == 0 ? null : "v" + (10_000 + random.nextInt(3 * entries));
        Reader input = new Reader(allocator, 200, (batch, dictionary) -> {
            int size = Math.max(entries, dictionary.getValueCount());
            switch (batch == 0 ? 0 : random.nextInt(8)) {
                case 0 -> {
                    dictionary.allocateNew();
                    dictionary.setValueCount(0);
                    append(dictionary, entries, value);
                }
                case 1 -> {
                    dictionary.reset();
                    append(dictionary, size + random.nextInt(3) - 1, value);
                }
                case 2 -> dictionary.getDataBuffer().setByte(0, 'a' + random.nextInt(26));
                case 3, 4 -> append(dictionary, 1 + random.nextInt(3), value);
                default -> {}
            }
            int count = dictionary.getValueCount();
            return IntStream.range(0, random.nextInt(5))
                    .map(row -> random.nextBoolean()
                            ? random.nextInt(count)
                            : List.of(-1, 0, count - 1).get(random.nextInt(3)))
                    .toArray();
        });
        assertSameAsPlainText("SELECT g || '' AS v, count(*) OVER (PARTITION BY g) AS r FROM input", input, ONE_THREAD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"int64", "float32", "decimal128(20, 2)"})
    void numbersAreReadWhereTheyLie(String type) {
        int rows = 65_000;
        List<Object> values = IntStream.range(0, rows)
                .<Object>mapToObj(row -> row % 1000 == 0 ? null : row * 7919 % rows)
                .toList();
        String sql = "SELECT sum(g) OVER (ORDER BY g DESC) AS r FROM input WHERE n % 100 = 0";
        TestTable numbered = Tables.empty()
                .withColumn("n", "int32", IntStream.range(0, rows).boxed().toList());
        assertThat(numbered.withColumn("g", "dictionary<" + type + ">", values).sql(sql))
                .isEqualTo(numbered.withColumn("g", type, values).sql(sql));
    }
}
