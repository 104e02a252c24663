package dev.mullion.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.dialect.sql.SqlParser;
import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Table;
import dev.mullion.engine.function.Registry;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Planner;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.window.WindowState;
import dev.mullion.model.Options;
import dev.mullion.testing.Tables;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

/** A partition may have more rows than an int can count. */
class LongCountsTest {
    private static final long BEFORE = 5_000_000_000L;

    /** Where an aggregate's state starts in its summary, after the pivots and ends of the frame's pieces. */
    private static final int STATE = 6;

    @Test
    void positionsGoOnFromAState() {
        assertThat(afterManyRows("row_number() OVER ()", -1)).containsExactly(BEFORE + 1, BEFORE + 2);
        assertThat(afterManyRows("ntile(5000000002) OVER ()", -1)).containsExactly(BEFORE + 1, BEFORE + 2);
    }

    @Test
    void aggregatesGoOnFromAState() {
        String running = " OVER (ROWS UNBOUNDED PRECEDING)";
        assertThat(afterManyRows("count(x)" + running, STATE)).containsExactly(BEFORE + 1, BEFORE + 2);
        assertThat(afterManyRows("avg(x)" + running, STATE)).containsExactly(6.0 / (BEFORE + 1), 12.0 / (BEFORE + 2));
        assertThat(afterManyRows("avg(x * 1e0)" + running, 0)).containsExactly(6.0 / (BEFORE + 1), 12.0 / (BEFORE + 2));
        assertThat((Double) afterManyRows("var_pop(x * 1e0)" + running, STATE).get(0))
                .isCloseTo(36.0 / (BEFORE + 1) * BEFORE / (BEFORE + 1), Percentage.withPercentage(1e-10));
    }

    /**
     * The results of two sixes after many zeros, of which only the first is really pushed.
     *
     * @param countWord where the call's summary counts its values, or -1
     */
    private static List<Object> afterManyRows(String sql, int countWord) {
        return Tables.of("x int64", 0, 6, 6).asRoot((root, dictionaries, allocator) -> {
            Plan plan =
                    new Planner(root.getSchema(), dictionaries, Registry.byName()).plan(SqlParser.parse(sql, Map.of()));
            Stage.Windowed stage = (Stage.Windowed) plan.stages().get(0);
            int result = stage.assignments().get(0).slot();
            try (Context context = Context.open(allocator, Options.defaults());
                    Table input = Table.of(root, dictionaries);
                    SlotTable all = new SlotTable(plan.slots(), input.batches());
                    SlotTable first = new SlotTable(plan.slots(), Batches.of(1));
                    SlotTable last = new SlotTable(plan.slots(), Batches.of(2));
                    SortedPages pages = new SortedPages(stage, plan.slots(), BEFORE + 2)) {
                all.lend(0, input.columns().get(0));
                all.copyRange(List.of(0), 0, first, context);
                all.copyRange(List.of(0), 1, last, context);
                pages.push(first, context).close();
                WindowState state = pages.state();
                if (countWord >= 0) {
                    state.summaries().get(0).words()[countWord] = BEFORE;
                }
                pages.restore(
                        new WindowState(BEFORE, 0, 0, state.summaries()),
                        SlotTable.join(List.of(pages.kept()), SortedPages.reads(stage)));
                try (SlotTable done = pages.push(last, context);
                        FieldVector vector =
                                done.get(result).share(0, plan.slots().get(result), allocator)) {
                    return List.of(vector.getObject(0), vector.getObject(1));
                }
            }
        });
    }
}
