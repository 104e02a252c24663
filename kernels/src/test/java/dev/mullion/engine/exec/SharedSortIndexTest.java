package dev.mullion.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.dialect.sql.SqlParser;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.function.Registry;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Planner;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class SharedSortIndexTest {
    private static final DictionaryProvider NONE = new DictionaryProvider.MapDictionaryProvider();
    private static final Schema SCHEMA = new Schema(Stream.of("g", "t", "x")
            .map(name -> Field.nullable(name, new ArrowType.Int(64, true)))
            .toList());

    private static final String TEN = """
            row_number() OVER w AS a, rank() OVER w AS b, lag(x) OVER w AS c, lead(x) OVER w AS d, delta(x) OVER w AS e,
            sum(x) OVER w AS f, avg(x) OVER (w ROWS 9 PRECEDING) AS h, min(x) OVER (w ROWS 99 PRECEDING) AS i,
            max(x) OVER (w RANGE 50 PRECEDING) AS j, stddev(x) OVER (PARTITION BY g ORDER BY t ROWS 99 PRECEDING) AS k
            WINDOW w AS (PARTITION BY g ORDER BY t)""";

    @Test
    void tenFunctionsOnOneWindowSortOnce() {
        assertThat(sortIndexesBuiltBy(TEN)).isEqualTo(1);
        assertThat(Mullion.sql(TEN).explain(SCHEMA))
                .contains(
                        "Stage 1: PARTITION BY g ORDER BY t\n  driver: sorted tiles, which build ordering 1",
                        "10 window calls on at most 1 ordering\n")
                .doesNotContain("Stage 2");
    }

    @Test
    void aLaterStageOnTheSameWindowReusesItsSortIndex() {
        String chained =
                "delta(x) OVER w AS d, avg(d) OVER (w ROWS 3 PRECEDING) AS e WINDOW w AS (PARTITION BY g % 3 ORDER BY t)";
        assertThat(sortIndexesBuiltBy(chained)).isEqualTo(1);
        assertThat(Mullion.sql(chained).explain(SCHEMA))
                .contains("reuse ordering 1", "2 window calls on at most 1 ordering\n");
    }

    @Test
    void anotherDirectionOrOtherRowsNeedAnotherSortIndex() {
        assertThat(sortIndexesBuiltBy("rank() OVER (ORDER BY t) AS a, rank() OVER (ORDER BY t DESC) AS b"))
                .isEqualTo(2);
        assertThat(
                        sortIndexesBuiltBy(
                                "SELECT a, rank() OVER (ORDER BY t) AS b FROM (SELECT t, rank() OVER (ORDER BY t) AS a FROM input) WHERE a > 5"))
                .isEqualTo(2);
    }

    @Test
    void totalsAndRecurrencesOnRowsInOrderSortNothing() {
        String totals = "x / sum(x) OVER (PARTITION BY g) AS a, delta(x) OVER (PARTITION BY g) AS b";
        assertThat(sortIndexesBuiltBy(totals)).isZero();
        assertThat(Mullion.sql(totals).explain(SCHEMA))
                .contains("one pass, sorting nothing, if the partition keys", "needs a total", "needs 1 row behind");

        String delta = "delta(x) OVER (PARTITION BY g ORDER BY t) AS d";
        assertThat(sortIndexesBuiltBy("SELECT " + delta + " FROM (SELECT * FROM input ORDER BY t)"))
                .isZero();
        assertThat(sortIndexesBuiltBy(delta)).isEqualTo(1);
        assertThat(Mullion.sql(delta).explain(SCHEMA)).contains("if the rows arrive in order", "else sorted tiles");
    }

    private static int sortIndexesBuiltBy(String sql) {
        Plan plan = new Planner(SCHEMA, NONE, Registry.byName()).plan(SqlParser.parse(sql, Map.of()));
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot root = shuffledRows(allocator);
                Table table = Table.of(root, NONE);
                Context context = Context.open(allocator, Options.defaults());
                Execution execution = new Execution(plan, table, Map.of(), context)) {
            execution.runStages(done -> {});
            return execution.sortIndexesBuilt();
        }
    }

    private static VectorSchemaRoot shuffledRows(BufferAllocator allocator) {
        VectorSchemaRoot root = VectorSchemaRoot.create(SCHEMA, allocator);
        SplittableRandom random = new SplittableRandom(1);
        int rows = 40_000;
        for (FieldVector vector : root.getFieldVectors()) {
            for (int row = 0; row < rows; row++) {
                ((BigIntVector) vector).setSafe(row, random.nextInt(1000));
            }
        }
        root.setRowCount(rows);
        return root;
    }
}
