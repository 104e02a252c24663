package dev.mullion.io.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.mullion.model.DataException;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pass over the records of a CSV file. The file stays open. */
final class Rows {
    /** FastCSV takes the end of the input for a closing quote. This line is added, and an open quote swallows it. */
    private static final String END = "\uFFFF";

    private static final int BYTE_ORDER_MARK = 0xFEFF;

    /** The parser holds a cell whole, so this also bounds what an open quote can swallow. */
    private static final int MAX_CELL_CHARS = 16 << 20;

    /** The parser's buffer needs room for one more read beside the cell. */
    private static final int READ_AHEAD = 1 << 14;

    private final String name;
    private final Collector collector;
    private final Iterator<Row> records;

    /** With {@code padded}, spaces after a delimiter belong to it. */
    Rows(FileChannel file, String name, int skipLines, char delimiter, boolean padded) throws IOException {
        this.name = name;
        this.collector = new Collector(skipLines, padded);
        InputStream bytes = new SequenceInputStream(
                new Unclosed(file), new ByteArrayInputStream(("\n" + END).getBytes(StandardCharsets.UTF_8)));
        BufferedReader text = new BufferedReader(new InputStreamReader(bytes, StandardCharsets.UTF_8.newDecoder()));
        try {
            text.mark(1);
            if (text.read() != BYTE_ORDER_MARK) {
                text.reset();
            }
            int skipped = 0;
            while (skipped < skipLines && text.readLine() != null) {
                skipped++;
            }
        } catch (CharacterCodingException e) {
            throw notText();
        }
        this.records = CsvReader.builder()
                .fieldSeparator(delimiter)
                .maxBufferSize(MAX_CELL_CHARS + READ_AHEAD)
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .trimWhitespacesAroundQuotes(padded)
                .build(collector, text)
                .iterator();
    }

    /** The next record, blank or not; null after the last. */
    @Nullable
    Row next() throws IOException {
        Row row;
        try {
            if (!records.hasNext()) {
                return null;
            }
            row = records.next();
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw notText();
            }
            throw Objects.requireNonNull(e.getCause());
        } catch (CsvParseException e) {
            throw Refusals.at(name, collector.line(), explained(e));
        }
        String last = row.cells().isEmpty() ? null : row.cells().get(row.cells().size() - 1);
        if (last != null && last.endsWith("\n" + END)) {
            throw Refusals.at(name, row.line(), "a quote is never closed");
        }
        return END.equals(last) && row.cells().size() == 1 && !records.hasNext() ? null : row;
    }

    @Nullable
    Row nextFilled() throws IOException {
        Row row = next();
        while (row != null && row.isBlank()) {
            row = next();
        }
        return row;
    }

    private static String explained(CsvParseException e) {
        String reason =
                String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
        return reason.startsWith("The maximum buffer size")
                ? "a cell is longer than the limit of 16 MiB (16,777,216 characters); longer values need Arrow input."
                        + " If no value is that long, a cell in this row opens with \" and never closes"
                : reason + "; check the quotes, or name the separator with --delimiter";
    }

    private DataException notText() {
        return new DataException(
                "this is neither Arrow data nor UTF-8 text; if it is CSV, save it again as \"CSV UTF-8\"", name, null);
    }

    private static final class Collector extends AbstractBaseCsvCallbackHandler<Row> {
        private final int skippedLines;
        private final boolean padded;
        private List<@Nullable String> cells = new ArrayList<>();

        Collector(int skippedLines, boolean padded) {
            this.skippedLines = skippedLines;
            this.padded = padded;
        }

        long line() {
            return skippedLines + getStartingLineNumber();
        }

        @Override
        protected void handleBegin(long line) {
            cells = new ArrayList<>(cells.size());
        }

        @Override
        protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
            String cell = new String(chars, offset, length);
            if (padded && !quoted && index > 0) {
                cell = cell.stripLeading();
            }
            cells.add(cell.isEmpty() && !quoted ? null : cell);
        }

        @Override
        protected Row buildRecord() {
            return new Row(line(), cells);
        }
    }

    private static final class Unclosed extends FilterInputStream {
        Unclosed(FileChannel file) throws IOException {
            super(Channels.newInputStream(file.position(0)));
        }

        @Override
        public void close() {}
    }
}
