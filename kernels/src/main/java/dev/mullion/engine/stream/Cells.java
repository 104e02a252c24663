package dev.mullion.engine.stream;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.LaneColumns;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.runtime.Context;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The same rows of some columns, each held as a lane or as an Arrow column of one batch, and turned into the other when
 * that is asked for. The transaction owns the columns.
 */
final class Cells {
    /** Up to so many rows, the way through a lane costs less than another Arrow buffer. */
    private static final int FEW_ROWS = 64;

    private final RowCodec codec;
    private final int rows;
    private final Transaction transaction;
    private final @Nullable Lane[] lanes;
    private final @Nullable Column[] columns;

    Cells(RowCodec codec, int rows, Transaction transaction) {
        this.codec = codec;
        this.rows = rows;
        this.transaction = transaction;
        lanes = new Lane[codec.columns()];
        columns = new Column[codec.columns()];
    }

    int rows() {
        return rows;
    }

    Context context() {
        return transaction.context();
    }

    void set(int column, Lane lane) {
        lanes[column] = lane;
    }

    void set(int column, Column values) {
        columns[column] = values;
    }

    /** Shares a column of other cells, in the forms that it has there. */
    void set(int column, Cells source, int there) {
        lanes[column] = source.lanes[there];
        columns[column] = source.columns[there];
    }

    /** Some of the columns, by their positions. */
    Cells only(RowCodec of, int[] positions) {
        Cells some = new Cells(of, rows, transaction);
        for (int column = 0; column < positions.length; column++) {
            some.set(column, this, positions[column]);
        }
        return some;
    }

    Lane lane(int column) {
        Lane lane = lanes[column];
        if (lane == null) {
            lane = Lane.withRoomFor(rows);
            column(column).read(0, rows, lane, 0);
            lanes[column] = lane;
        }
        return lane;
    }

    /** A lane that has one row of a column: at {@code row} if it {@link #hasLane}, and else as its only one. */
    Lane laneWith(int column, int row, Lane spare) {
        Lane lane = lanes[column];
        if (lane == null) {
            column(column).read(row, 1, spare.reset(1), 0);
        }
        return lane == null ? spare : lane;
    }

    boolean hasLane(int column) {
        return lanes[column] != null;
    }

    Lane[] lanes(int[] positions) {
        Lane[] found = new Lane[positions.length];
        Arrays.setAll(found, i -> lane(positions[i]));
        return found;
    }

    Column column(int column) {
        Column values = columns[column];
        if (values == null) {
            Lane lane = Objects.requireNonNull(lanes[column]);
            values = transaction.own(LaneColumns.of(codec.field(column), codec.type(column), lane, rows, context()));
            columns[column] = values;
        }
        return values;
    }

    /** Makes the Arrow form of all columns. Those of a few rows share one allocation, which costs more than filling it. */
    void makeColumns() {
        int[] wanted = new int[columns.length];
        int count = 0;
        for (int column = 0; column < columns.length; column++) {
            wanted[count] = column;
            count += columns[column] == null && LaneColumns.canShare(codec.type(column), rows) ? 1 : 0;
        }
        try (LaneColumns shared = new LaneColumns(count, rows, context())) {
            for (int i = 0; i < count; i++) {
                int column = wanted[i];
                columns[column] = transaction.own(shared.add(codec.field(column), codec.type(column), lane(column)));
            }
        }
    }

    /** Rows of these cells and of others with the same columns: a pick below this one's count of rows is one of its own. */
    Cells pick(Cells others, int[] picks, int count) {
        Cells picked = new Cells(codec, count, transaction);
        boolean takesOthers = rows == 0 && isIdentity(picks, count, others.rows);
        for (int column = 0; column < lanes.length; column++) {
            if (takesOthers) {
                picked.set(column, others, column);
            } else if (codec.kind(column) == Kind.OPAQUE || (others.lanes[column] == null && count > FEW_ROWS)) {
                picked.set(column, take(column, others, picks, count));
            } else {
                picked.set(column, gather(codec.kind(column), lane(column), others.lane(column), picks, count));
            }
        }
        return picked;
    }

    Cells followedBy(Cells others) {
        int[] all = new int[rows + others.rows];
        Arrays.setAll(all, row -> row);
        return pick(others, all, all.length);
    }

    private static boolean isIdentity(int[] picks, int count, int rows) {
        int row = 0;
        while (row < count && picks[row] == row) {
            row++;
        }
        return row == count && count == rows;
    }

    private Column take(int column, Cells others, int[] picks, int count) {
        List<Chunk> chunks = List.of(
                column(column).chunks().get(0), others.column(column).chunks().get(0));
        try (Column both = Column.of(codec.field(column), chunks)) {
            return transaction.own(Gather.rows(List.of(both), picks, Batches.of(count), context())
                    .get(0));
        }
    }

    private Lane gather(Kind kind, Lane own, Lane other, int[] picks, int count) {
        Lane into = Lane.withRoomFor(count);
        long[] values = into.values();
        byte[] valid = into.valid();
        for (int i = 0; i < count; i++) {
            Lane source = picks[i] < rows ? own : other;
            int row = picks[i] < rows ? picks[i] : picks[i] - rows;
            long value = source.values()[row];
            valid[i] = source.valid()[row];
            if (kind.isBytes()) {
                value = valid[i] == 0 ? 0 : into.append(source.bytes(), Lane.spanStart(value), Lane.spanLength(value));
            } else if (kind == Kind.DECIMAL) {
                into.high()[i] = source.high()[row];
            }
            values[i] = value;
        }
        return into;
    }
}
