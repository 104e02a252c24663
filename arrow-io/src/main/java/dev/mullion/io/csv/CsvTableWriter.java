package dev.mullion.io.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.mullion.io.text.Cells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Writes a reader's batches as UTF-8 CSV. A null is an empty field, and empty text is {@code ""}. */
public final class CsvTableWriter {
    /** A spreadsheet may run a cell that starts with one of these. */
    private static final Pattern FORMULA = Pattern.compile("[\t\r\n]|\\s*+[=+\\-@\uFF1D\uFF0B\uFF0D\uFF20]");

    private final CsvSettings settings;

    private CsvTableWriter(CsvSettings settings) {
        this.settings = settings;
    }

    public static void write(ArrowReader table, WritableByteChannel channel, CsvSettings settings) throws IOException {
        CsvWriter csv = CsvWriter.builder()
                .fieldSeparator(Objects.requireNonNullElse(settings.delimiter(), settings.decimalComma() ? ';' : ','))
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(Channels.newOutputStream(channel));
        try {
            new CsvTableWriter(settings).write(table, csv);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        csv.flush();
    }

    private void write(ArrowReader table, CsvWriter csv) throws IOException {
        VectorSchemaRoot root = table.getVectorSchemaRoot();
        List<Field> fields = root.getSchema().getFields();
        csv.writeRecord(fields.stream().map(field -> guarded(field.getName())).toList());
        @Nullable String[] record = new String[fields.size()];
        while (table.loadNextBatch()) {
            List<Cells.Column> columns = IntStream.range(0, fields.size())
                    .mapToObj(i -> column(fields.get(i), root.getVector(i), table))
                    .toList();
            for (int row = 0; row < root.getRowCount(); row++) {
                boolean allNull = record.length > 0;
                for (int i = 0; i < record.length; i++) {
                    record[i] = columns.get(i).text(row);
                    allNull &= record[i] == null;
                }
                if (allNull) {
                    record[0] = "";
                }
                csv.writeRecord(record);
            }
        }
    }

    private Cells.Column column(Field field, FieldVector vector, DictionaryProvider dictionaries) {
        Cells.Column cells = Cells.of(field, vector, dictionaries);
        if (ColumnParser.isVerbatim(field)) {
            // The mark may come from any file, so only what is a number is spared the guard.
            return row -> {
                String text = cells.text(row);
                return text == null
                                || !settings.escapeFormulas()
                                || settings.notation().plain(text) != null
                        ? text
                        : guarded(text);
            };
        }
        UnaryOperator<String> change = !Cells.isNumber(Cells.valueField(field, dictionaries))
                ? this::guarded
                : settings.decimalComma() ? number -> number.replace('.', ',') : UnaryOperator.identity();
        return row -> {
            String text = cells.text(row);
            return text == null ? null : change.apply(text);
        };
    }

    private String guarded(String text) {
        return settings.escapeFormulas() && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
}
