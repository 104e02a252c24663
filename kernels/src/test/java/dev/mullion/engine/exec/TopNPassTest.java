package dev.mullion.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopNPassTest {
    private static final int ROWS = 20_000;

    /** Keys one apart number their partitions, and those far apart are hashed. */
    @ParameterizedTest
    @ValueSource(longs = {1, 1_000_000_007})
    void flagsLittleMoreThanTheFirstRowsEvenIfEachBeatsTheLast(long spacing) {
        TestTable table = Tables.of(
                        "g int64",
                        LongStream.range(0, ROWS)
                                .mapToObj(row -> row % 20 * spacing)
                                .toArray())
                .with("t int64", LongStream.range(0, ROWS).boxed().toArray());
        WindowOrder latest = new WindowOrder(List.of(0), List.of(new WindowOrder.Key(1, true, false)));

        long[] flags = table.asRoot((root, dictionaries, allocator) -> {
            List<Field> fields = new ArrayList<>(root.getSchema().getFields());
            fields.add(ValueType.BOOLEAN.toField("flag"));
            try (Context context = Context.open(allocator, Options.defaults().withThreads(1));
                    Table input = Table.of(root, dictionaries);
                    SlotTable slots = new SlotTable(fields, input.batches())) {
                slots.lend(0, input.columns().get(0));
                slots.lend(1, input.columns().get(1));
                TopNPass.run(new Stage.TopN(latest, 3, false, 2), slots, context);
                return Arrays.copyOf(slots.longs(2, 0, ROWS), ROWS);
            }
        });

        assertThat(Arrays.copyOfRange(flags, ROWS - 60, ROWS)).containsOnly(1);
        assertThat(LongStream.of(flags).sum()).isLessThanOrEqualTo(spacing == 1 ? 60 : ROWS / 8);
    }
}
