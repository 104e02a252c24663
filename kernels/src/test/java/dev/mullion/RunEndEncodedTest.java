package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.junit.jupiter.api.Test;

/** Runs as Arrow Java's own vectors can hold them, and in the places that the property tests leave out. */
class RunEndEncodedTest {
    private static final WindowPlan TOTALS =
            Mullion.sql("SELECT sum(x) OVER (PARTITION BY x) AS total, count(x) OVER () AS n");
    private static final TestTable TABLE = Tables.of("x run_end_encoded<int32, int64>", 5, 5, 5, null, 7, 7, 7, 7);

    @Test
    void aSliceMayStartAndEndInsideRuns() {
        TestTable result = TABLE.asRoot((root, dictionaries, allocator) -> {
            try (VectorSchemaRoot slice = root.slice(1, 5);
                    VectorSchemaRoot totals = TOTALS.apply(slice, allocator)) {
                return Tables.read(totals);
            }
        });
        assertThat(result.values("total")).containsExactly(10L, 10L, null, 14L, 14L);
        assertThat(result.values("n")).containsOnly(4L);
    }

    @Test
    void theLastRunMayEndAfterTheRows() {
        assertThat(withLastRunEndingAt(100).values("total")).containsExactly(15L, 15L, 15L, null, 28L, 28L, 28L, 28L);
    }

    @Test
    void runsThatEndBeforeTheRowsAreAnError() {
        assertThatThrownBy(() -> withLastRunEndingAt(7))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("column \"x\"", "runs");
    }

    private static TestTable withLastRunEndingAt(int end) {
        return TABLE.asRoot((root, dictionaries, allocator) -> {
            ((IntVector) ((RunEndEncodedVector) root.getVector(0)).getRunEndsVector()).set(2, end);
            try (VectorSchemaRoot totals = TOTALS.apply(root, allocator)) {
                return Tables.read(totals);
            }
        });
    }

    @Test
    void runsCrossTheRangesOfWorkers() {
        List<Long> values = IntStream.range(0, 50_000)
                .mapToObj(row -> row / 7_001 == 2 ? null : (Long) (row / 7_001L))
                .toList();
        assertThat(Tables.empty()
                        .withColumn("x", "run_end_encoded<int64, int64>", values)
                        .apply(TOTALS))
                .isEqualTo(Tables.empty().withColumn("x", "int64", values).apply(TOTALS));
    }

    @Test
    void whatIsPickedIsAnOperandAndAKey() {
        TestTable result = Tables.of("x run_end_encoded<int16, dictionary<utf8>>", "a", "a", "b", "a")
                .sql("lag(x) OVER () AS before, upper(before) || x AS both, count(*) OVER (PARTITION BY before) AS n");
        assertThat(result.type("before")).isEqualTo(result.type("x"));
        assertThat(result.values("both")).containsExactly(null, "Aa", "Ab", "Ba");
        assertThat(result.values("n")).containsExactly(1L, 2L, 2L, 1L);
    }

    @Test
    void runsMayHoldConditionsListsAndOtherRuns() {
        TestTable result = Tables.of("keep run_end_encoded<int32, bool>", true, true, false, null)
                .with("items run_end_encoded<int32, list<int8>>", List.of(1, 2), List.of(1, 2), List.of(), null)
                .with("x dictionary<run_end_encoded<int16, run_end_encoded<int64, int32>>>", 4, 6, 6, 4)
                .sql("SELECT length(items) + x AS r WHERE keep");
        assertThat(result.values("r")).containsExactly(6L, 8L);
    }
}
