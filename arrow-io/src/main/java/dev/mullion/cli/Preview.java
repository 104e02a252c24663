package dev.mullion.cli;

import dev.mullion.io.text.Cells;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;

/** The first rows of a table, laid out for a terminal, and the number of all of them. */
final class Preview {
    private static final int MAX_CELL_WIDTH = 40;

    private Preview() {}

    static String of(ArrowReader table, int limit) throws IOException {
        VectorSchemaRoot root = table.getVectorSchemaRoot();
        List<Field> fields = root.getSchema().getFields();
        List<List<String>> columns = new ArrayList<>();
        fields.forEach(field -> columns.add(new ArrayList<>(List.of(cell(field.getName())))));
        long rows = 0;
        while (table.loadNextBatch()) {
            long wanted = Math.min(root.getRowCount(), limit - rows);
            for (int i = 0; i < fields.size() && wanted > 0; i++) {
                Cells.Column cells = Cells.of(fields.get(i), root.getVector(i), table);
                for (int row = 0; row < wanted; row++) {
                    columns.get(i).add(cell(String.valueOf(cells.text(row))));
                }
            }
            rows += root.getRowCount();
        }
        for (int i = 0; i < fields.size(); i++) {
            align(columns.get(i), Cells.isNumber(Cells.valueField(fields.get(i), table)));
        }
        StringBuilder text = new StringBuilder();
        for (int line = 0; !columns.isEmpty() && line < columns.get(0).size(); line++) {
            StringJoiner cells = new StringJoiner("  ");
            for (List<String> column : columns) {
                cells.add(column.get(line));
            }
            text.append(cells.toString().stripTrailing()).append('\n');
        }
        String count = String.format(Locale.ROOT, rows == 1 ? "%,d row" : "%,d rows", rows);
        return text + (rows > limit ? "first " + limit + " of " : "") + count + "\n";
    }

    private static String cell(String text) {
        return TerminalText.shorten(TerminalText.escape(text), MAX_CELL_WIDTH);
    }

    /** Pads a heading and its cells to one width, and puts a rule between them. */
    private static void align(List<String> column, boolean right) {
        int width = column.stream().mapToInt(TerminalText::width).max().orElse(0);
        column.replaceAll(cell -> {
            String padding = " ".repeat(width - TerminalText.width(cell));
            return right ? padding + cell : cell + padding;
        });
        column.add(1, "-".repeat(width));
    }
}
