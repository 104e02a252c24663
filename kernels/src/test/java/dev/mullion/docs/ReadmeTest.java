package dev.mullion.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

/** The Java example of the README. */
class ReadmeTest {
    @Test
    void theExampleComputesWhatItsCommentSays() {
        // region example
        WindowPlan plan = Mullion.sql("delta(sales) OVER () AS change");
        try (BufferAllocator allocator = Mullion.newAllocator();
                IntVector sales = new IntVector("sales", allocator)) {
            sales.setSafe(0, 10);
            sales.setSafe(1, 14);
            sales.setValueCount(2);
            try (VectorSchemaRoot result = plan.apply(VectorSchemaRoot.of(sales), allocator)) {
                System.out.println(result.getVector("change")); // [null, 4.0]
                assertThat(result.getVector("change")).hasToString("[null, 4.0]"); // hidden
            }
        }
        // endregion
    }
}
