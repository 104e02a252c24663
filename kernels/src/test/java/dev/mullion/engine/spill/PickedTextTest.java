package dev.mullion.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The row numbers and ranks that stand for text hold only among the rows of one stage, however its operand is made. */
class PickedTextTest {
    private static final TestTable TABLE = Tables.empty()
            .withColumn("g", "int64", values(row -> row % 5))
            .withColumn("x", "int64", values(row -> row * 7 % 11))
            .withColumn("note", "utf8", values(row -> "note " + row * 13 % 60));

    private static List<Object> values(IntFunction<Object> ofRow) {
        return IntStream.range(0, 60).mapToObj(ofRow).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "max(note) FILTER (WHERE note <> 'note 9') OVER w",
                "arg_max(note, x) FILTER (WHERE lag(x) OVER w > 2) OVER w",
                "lag(lag(note) OVER (ORDER BY x)) OVER w"
            })
    void givesTheSameOnDisk(String call, @TempDir Path directory) {
        String sql = call + " AS r WINDOW w AS (PARTITION BY g ORDER BY x)";
        TestDisk disk = new TestDisk();

        TestTable result =
                new Job(sql, TABLE, Job.Input.STREAM, 12).run(Job.limit(1_500).withTempDirectory(directory), disk);

        assertThat(disk.bytesWritten()).isPositive();
        assertThat(result.values("r")).isEqualTo(TABLE.sql(sql).values("r"));
    }
}
