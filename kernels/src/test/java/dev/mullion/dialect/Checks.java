package dev.mullion.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.mullion.WindowPlan;
import dev.mullion.model.MullionException;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of all dialects ask of a plan. */
final class Checks {
    private static final Run IN_PIECES =
            Run.DEFAULT.withTileRows(2).withThreads(3).withBatches(2, 0, 3);

    private Checks() {}

    /** The plan's result, which must be the same on one root as in small batches and tiles. */
    static TestTable run(WindowPlan plan, TestTable input) {
        TestTable whole = input.apply(plan);
        TestTable pieced = IN_PIECES.apply(plan, input);
        whole.names().forEach(name -> assertThat(text(pieced, name)).as(name).isEqualTo(text(whole, name)));
        return whole;
    }

    static String explain(WindowPlan plan, TestTable input) {
        return input.asRoot((root, dictionaries, allocator) -> plan.explain(root.getSchema(), dictionaries));
    }

    /** A column's values with spaces between them, floats to six digits. */
    static String text(TestTable table, String column) {
        return table.values(column).stream().map(Checks::text).collect(Collectors.joining(" "));
    }

    static String text(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Checks::text).collect(Collectors.joining(",", "[", "]"));
        }
        if (value instanceof Double number && Math.abs(number) < 1e15) {
            return new BigDecimal(number)
                    .round(new MathContext(6))
                    .stripTrailingZeros()
                    .toPlainString();
        }
        return String.valueOf(value);
    }

    /** @param code null if the error must have none */
    static void assertRefused(
            ThrowingCallable work, Class<? extends MullionException> kind, String code, String cause) {
        assertThatExceptionOfType(kind)
                .isThrownBy(work)
                .withMessageContaining(cause)
                .satisfies(e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(Optional.ofNullable(code)));
    }
}
