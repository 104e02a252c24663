package dev.mullion.io.csv;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.io.text.Cells;
import dev.mullion.io.text.ColumnText;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Writes a reader's batches as UTF-8 CSV. A null is an empty field, and empty text is {@code ""}. Each thread takes some
 * rows of a batch, writes each column as text, and joins those into lines.
 */
public final class CsvTableWriter {
    /** About the text that a thread makes at a time, which should stay in its core's cache. */
    private static final long PIECE_BYTES = 1 << 18;

    private static final int MAX_PIECE_ROWS = 1 << 12;

    private final WritableByteChannel channel;
    private final CsvSettings settings;
    private final List<Field> fields;
    private List<ColumnText> columns = List.of();
    private List<Lines.Content> contents = List.of();
    private int batchRows;
    private int pieceRows;

    private CsvTableWriter(WritableByteChannel channel, CsvSettings settings, List<Field> fields) {
        this.channel = channel;
        this.settings = settings;
        this.fields = fields;
    }

    public static void write(ArrowReader table, WritableByteChannel channel, CsvSettings settings) throws IOException {
        CsvTableWriter writer = new CsvTableWriter(
                channel, settings, table.getVectorSchemaRoot().getSchema().getFields());
        writer.writeRows(table);
    }

    private void writeRows(ArrowReader table) throws IOException {
        VectorSchemaRoot root = table.getVectorSchemaRoot();
        Pipeline<PieceWriter> pipeline = new Pipeline<>(settings.threads(), PieceWriter::new);
        // A table that fails before its first batch leaves nothing on standard output.
        boolean hasBatch = table.loadNextBatch();
        writeHeader();
        for (; hasBatch; hasBatch = table.loadNextBatch()) {
            columns = IntStream.range(0, fields.size())
                    .mapToObj(i -> new ColumnText(fields.get(i), root.getVector(i), table))
                    .toList();
            contents = fields.stream().map(field -> content(field, table)).toList();
            long rowBytes =
                    1 + columns.stream().mapToLong(ColumnText::typicalLength).sum();
            batchRows = root.getRowCount();
            pieceRows = (int) Math.min(MAX_PIECE_ROWS, 1 + PIECE_BYTES / rowBytes);
            pipeline.run(0, Workers.rangeCount(batchRows, pieceRows));
        }
    }

    private void writeHeader() throws IOException {
        Lines header = new Lines(settings, fields.size());
        for (int i = 0; i < fields.size(); i++) {
            byte[] name = fields.get(i).getName().getBytes(StandardCharsets.UTF_8);
            Lane lane = Lane.withRoomFor(1);
            lane.values()[0] = lane.append(name, 0, name.length);
            lane.valid()[0] = 1;
            header.setColumn(i, lane, 1, Lines.Content.TEXT);
        }
        header.join(1);
        header.writeTo(channel);
    }

    private static Lines.Content content(Field field, DictionaryProvider dictionaries) {
        Field values = Cells.valueField(field, dictionaries);
        return switch (values.getType().getTypeID()) {
            case Int, FloatingPoint, Decimal -> Lines.Content.NUMBERS;
            case Date, Time, Timestamp -> Lines.Content.TIMES;
            default -> ColumnParser.isVerbatim(field) ? Lines.Content.VERBATIM : Lines.Content.TEXT;
        };
    }

    private final class PieceWriter implements Pipeline.Worker {
        private final List<Lane> lanes =
                Stream.generate(Lane::new).limit(fields.size()).toList();
        private final Lines lines = new Lines(settings, fields.size());

        @Override
        public void process(int piece) {
            int first = piece * pieceRows;
            int count = Math.min(pieceRows, batchRows - first);
            for (int i = 0; i < columns.size(); i++) {
                lines.setColumn(i, columns.get(i).write(first, count, lanes.get(i)), count, contents.get(i));
            }
            lines.join(count);
        }

        @Override
        public void commit(int piece) throws IOException {
            lines.writeTo(channel);
        }
    }
}
