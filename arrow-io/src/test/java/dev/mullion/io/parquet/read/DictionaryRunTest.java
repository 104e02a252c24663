package dev.mullion.io.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileOptions;
import dev.mullion.io.FileTest;
import dev.mullion.io.keys.DictionaryRun;
import dev.mullion.model.Options;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run on the indices of plain text, against the same run on the text. */
class DictionaryRunTest extends ReadingTest {
    private static final int ROWS = 6000;
    private static final String BY_KEY = "sum(x) OVER (PARTITION BY k ORDER BY x) AS r";

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            true  # sum(x) OVER (PARTITION BY k ORDER BY x) AS r
            true  # SELECT x, k AS other, lag(k) OVER (ORDER BY k, x) AS r, max(k) OVER () AS m FROM t
            true  # SELECT upper(k) AS u, lag(k, 1, 'none') OVER () AS r FROM t WHERE k > 'key 3' ORDER BY k DESC, x
            true  # SELECT DISTINCT k FROM t
            true  # SELECT * FROM t WHERE k = 'none'
            false # SELECT list(k) OVER (PARTITION BY k ORDER BY x ROWS 1 PRECEDING) AS r FROM t
            false # sum(x) OVER () AS r
            """)
    void theResultIsTheSame(boolean isIndexed, String sql) throws IOException {
        Path drifting = file(row -> row % 11 == 0 ? null : "key " + (row / 500 + row % 3));
        // The last values of each row group overflow its dictionary page.
        Path fallingBack = file(row -> row % 2000 > 1900 ? "a rarer key " + row : "key " + row % 5);
        check(sql, isIndexed, Options.defaults(), drifting);
        check(sql, isIndexed, Options.defaults(), fallingBack);
        check(sql, isIndexed, Options.defaults(), drifting, fallingBack);
    }

    @Test
    void textStaysPlainIfItSeldomRepeatsOrMightNotFit() throws IOException {
        Path repeated = file(row -> "key " + row % 200 / 8);
        Path distinct = file(row -> "key " + row);
        check(BY_KEY, false, Options.defaults(), distinct);
        check(BY_KEY, false, Options.defaults(), repeated, distinct);
        Options small = Options.defaults().withMemoryLimit(1 << 20).withTempDirectory(folder);
        check(BY_KEY, true, small, Collections.nCopies(10, repeated).toArray(Path[]::new));
        check(BY_KEY, false, small, Collections.nCopies(40, repeated).toArray(Path[]::new));
    }

    private Path file(IntFunction<String> key) throws IOException {
        return write(
                "optional binary k (STRING); required int32 x;",
                ROWS,
                (group, row) -> {
                    group.add("x", row);
                    if (key.apply(row) != null) {
                        group.add("k", key.apply(row));
                    }
                },
                settings -> settings.withRowGroupRowCountLimit(2000)
                        .withPageRowCountLimit(100)
                        .withDictionaryPageSize(400));
    }

    private void check(String sql, boolean isIndexed, Options options, Path... files) throws IOException {
        WindowPlan plan = Mullion.sql(sql);
        FileOptions given = FileOptions.defaults().withPlan(plan);
        TableSource source = ArrowFiles.source(List.of(files), allocator, given);
        try (ArrowReader expected = plan.apply(ArrowFiles.source(List.of(files), allocator, given), allocator);
                ArrowReader found = DictionaryRun.apply(plan, source, allocator, options)) {
            assertThat(source.schema().findField("k").getDictionary() != null).isEqualTo(isIndexed);
            assertThat(found.getVectorSchemaRoot().getSchema())
                    .isEqualTo(expected.getVectorSchemaRoot().getSchema());
            assertThat(FileTest.rows(found)).isEqualTo(FileTest.rows(expected));
        }
    }
}
