package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.layout.Chunk;
import java.util.List;
import org.apache.parquet.format.Type;

/**
 * A leaf of the schema, which is what Parquet calls a column.
 *
 * @param field which of the table's fields it lies in
 */
record Column(
        List<String> path,
        int field,
        List<Step> steps,
        int maxDefinition,
        int maxRepetition,
        LeafType type,
        ColumnSurvey survey) {
    /** The array that holds its values in a batch. */
    Chunk leaf(Batch batch) {
        Chunk array = batch.arrays().get(field);
        for (Step step : steps) {
            array = step.target(array, batch);
        }
        return array;
    }

    /** Whether readers will restore it as an Arrow dictionary, as they do only for text and binary. */
    boolean isCategorical() {
        return type.physical() == Type.BYTE_ARRAY
                && steps.size() > 2
                && steps.get(steps.size() - 2) instanceof Step.Lookup;
    }

    /** Whether a value that Arrow holds once may stand in many rows. */
    boolean sharesValues() {
        for (Step step : steps) {
            if (step instanceof Step.Lookup || step instanceof Step.Runs) {
                return true;
            }
        }
        return false;
    }
}
