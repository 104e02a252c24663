package dev.mullion.engine.column;

import dev.mullion.engine.runtime.Context;
import java.util.List;

/** A function of whole columns, for the nested values that lanes cannot hold. Each row depends on the same row alone. */
@FunctionalInterface
public interface ColumnKernel {
    /** A column on these batches, which is the caller's to close. The operands stay their owner's. */
    Column apply(List<Column> operands, Batches batches, Context context);
}
