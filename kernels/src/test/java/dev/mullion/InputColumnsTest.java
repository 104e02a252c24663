package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.RequestException;
import dev.mullion.model.TableSource;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.IOException;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which columns a plan reads, and a source that gives only those. */
class InputColumnsTest {
    private static final TestTable SALES = Tables.of("shop dictionary<utf8>", "b", "a", "b")
            .with("day int32", 3, 1, 2)
            .with("sales float64", 4.0, null, 1.5)
            .with("note utf8", "x", null, "z");

    private final BufferAllocator allocator = new RootAllocator();
    private final TableSource source = () -> SALES.reader(allocator, 2, 1);

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            row_number() OVER () AS n                                       # []
            sum(sales) OVER (PARTITION BY shop) AS total                    # [0, 2]
            SELECT note, shop AS place, day + 1 AS next                     # [1]
            SELECT * EXCLUDE (note) WHERE sales > 0                         # [2]
            SELECT note, day ORDER BY 2                                     # [1]
            SELECT sales AS s, lag(s) OVER () AS previous                   # [2]
            SELECT DISTINCT note, day                                       # [1, 3]
            SELECT CAST(sales AS double) AS s                               # [2]
            SELECT note FROM (SELECT note, day + 1 AS next, sales AS money) # [1]
            """)
    void aPlanReadsWhatStandsInAnExpressionOrAKey(String request, String positions) throws IOException {
        try (ArrowReader reader = source.open()) {
            Schema schema = reader.getVectorSchemaRoot().getSchema();
            assertThat(Mullion.sql(request).inputColumns(schema, reader)).hasToString(positions);
        }
    }

    @Test
    void aSchemaThatDoesNotFitIsRefused() {
        assertThatThrownBy(() -> Mullion.sql("sum(note) OVER () AS n").inputColumns(source.schema()))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining("note");
    }

    @Test
    void anySourceGivesSomeOfItsColumns() throws IOException {
        assertThat(source.schema().getFields())
                .extracting(Field::getName)
                .containsExactly("shop", "day", "sales", "note");
        try (ArrowReader some = source.open(Set.of(3, 0));
                ArrowReader result =
                        Mullion.sql("count(*) OVER (PARTITION BY shop) AS n").apply(some, allocator)) {
            TestTable table = Tables.read(result);
            assertThat(table.names()).containsExactly("shop", "note", "n");
            assertThat(table.values("shop")).containsExactly("b", "a", "b");
            assertThat(table.values("note")).containsExactly("x", null, "z");
            assertThat(table.values("n")).containsExactly(2L, 1L, 2L);
        }
        try (ArrowReader none = source.open(Set.of())) {
            assertThat(none.loadNextBatch()).isTrue();
            assertThat(none.getVectorSchemaRoot().getRowCount()).isEqualTo(2);
        }
        assertThatThrownBy(() -> source.open(Set.of(4))).isInstanceOf(IndexOutOfBoundsException.class);
    }
}
