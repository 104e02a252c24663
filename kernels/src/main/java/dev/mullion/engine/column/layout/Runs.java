package dev.mullion.engine.column.layout;

import dev.mullion.model.DataException;
import java.util.Arrays;
import org.apache.arrow.vector.types.pojo.Field;

/** Walks consecutive rows of a run-end encoded chunk, with one search and then a step for each run. */
public final class Runs {
    private Runs() {}

    /** Takes the rows from {@code from} to {@code to}, all of which have the value of one run. */
    @FunctionalInterface
    public interface Visitor {
        void visit(int run, int from, int to);
    }

    /** Visits the runs of some rows in order, the first and the last cut to those rows. */
    public static void forEach(Field field, Chunk chunk, int from, int to, Visitor visitor) {
        Chunk ends = chunk.children().get(0);
        int runs = Math.min(ends.rows(), chunk.children().get(1).rows());
        int width = Layout.widthOf(field.getChildren().get(0).getType());
        long address = ends.address(1);
        for (int row = from, run = Nested.run(field, chunk, from); row < to; run++) {
            long end = run < runs ? Nested.integerAt(address, width, run) : row;
            if (end <= row) {
                throw new DataException(
                        "its runs do not ascend to its last row", "column \"" + field.getName() + "\"", null);
            }
            int stop = (int) Math.min(end, to);
            visitor.visit(run, row, stop);
            row = stop;
        }
    }

    /** Writes a byte for each row from {@code at} on: 1 if it has a value. */
    public static void readValidity(Field field, Chunk chunk, int from, int count, byte[] valid, int at) {
        Field values = field.getChildren().get(1);
        Chunk entries = chunk.children().get(1);
        forEach(field, chunk, from, from + count, (run, first, end) -> {
            byte flag = (byte) (Nested.isValid(values, entries, run) ? 1 : 0);
            Arrays.fill(valid, at + first - from, at + end - from, flag);
        });
    }
}
