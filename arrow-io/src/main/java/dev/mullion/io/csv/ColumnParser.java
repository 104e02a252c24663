package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.end;
import static dev.mullion.io.csv.CellBytes.start;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Turns a column's cells into the values of its type.
 *
 * @param position the column's place in the file's rows
 */
record ColumnParser(int position, Field field, Notation notation, DateSpelling spelling) {
    /** Marks text that spells numbers, booleans or times, and so is no formula. */
    private static final String VERBATIM = "mullion:verbatim";

    static boolean isVerbatim(Field field) {
        return field.getMetadata().containsKey(VERBATIM);
    }

    /** A parser that keeps each value as the text that was typed. */
    ColumnParser verbatim() {
        FieldType text = new FieldType(true, ArrowType.Utf8.INSTANCE, null, Map.of(VERBATIM, ""));
        return new ColumnParser(position, new Field(field.getName(), text, null), notation, spelling);
    }

    ColumnParser ofNulls() {
        return new ColumnParser(position, Field.nullable(field.getName(), ArrowType.Null.INSTANCE), notation, spelling);
    }

    /**
     * Fills a lane with the bits that Arrow stores, or with text end to end. Returns the first row whose cell the type
     * cannot hold exactly, or else the number of rows.
     */
    int parse(Chunk chunk, Lane lane, Scanners scanners) {
        chunk.column(position, lane.reset(chunk.rows()).values());
        boolean isText = field.getType() instanceof ArrowType.Utf8;
        if (isText && !isVerbatim(field)) {
            findText(chunk, lane);
        } else {
            findValues(chunk, lane);
        }
        if (isText) {
            copyText(chunk, lane);
            return chunk.rows();
        }
        return new ValueParser(this, chunk.bytes(), lane, scanners).parse(chunk.rows());
    }

    private void findText(Chunk chunk, Lane lane) {
        long[] spans = lane.values();
        byte[] valid = lane.valid();
        for (int row = 0; row < chunk.rows(); row++) {
            long cell = spans[row];
            boolean isNull = cell == Chunk.NULL || (position == 0 && CellBytes.isEmpty(cell) && isAllNull(chunk, row));
            valid[row] = (byte) (isNull ? 0 : 1);
        }
    }

    /** A row of nulls is written with its first field quoted, to tell it from a blank line. */
    private static boolean isAllNull(Chunk chunk, int row) {
        int column = 1;
        while (column < chunk.width(row) && chunk.cell(row, column) == Chunk.NULL) {
            column++;
        }
        return column == chunk.width(row);
    }

    private static void findValues(Chunk chunk, Lane lane) {
        long[] spans = lane.values();
        byte[] valid = lane.valid();
        for (int row = 0; row < chunk.rows(); row++) {
            long text = CellBytes.strip(chunk.bytes(), spans[row]);
            boolean isNull = CellBytes.isMissing(chunk.bytes(), start(text), end(text));
            spans[row] = isNull ? Chunk.NULL : text;
            valid[row] = (byte) (isNull ? 0 : 1);
        }
    }

    private static void copyText(Chunk chunk, Lane lane) {
        long[] spans = lane.values();
        int total = 0;
        for (int row = 0; row < chunk.rows(); row++) {
            total += Lane.spanLength(spans[row]);
        }
        lane.reserve(total);
        byte[] text = lane.bytes();
        for (int row = 0, at = 0; row < chunk.rows(); row++) {
            int length = Lane.spanLength(spans[row]);
            Bytes.append(chunk.bytes(), start(spans[row]), length, text, at);
            spans[row] = Lane.span(at, length);
            at += length;
        }
    }
}
