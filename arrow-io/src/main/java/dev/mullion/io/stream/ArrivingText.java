package dev.mullion.io.stream;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.io.csv.CsvSettings;
import dev.mullion.io.csv.CsvTable;
import dev.mullion.io.csv.KnownColumns;
import dev.mullion.io.folder.Conformance;
import dev.mullion.io.ipc.Projection;
import dev.mullion.io.json.JsonTable;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads CSV or JSON objects from a pipe. The records that have arrived are read as a small file of their own, by the
 * rules for any file, and with the columns of the first.
 */
public final class ArrivingText implements TableReader.Source {
    /** An endless input could have endless warnings. */
    private static final int MAX_WARNINGS = 20;

    /** The settings for some records, with the delimiter of CSV once that has been found. */
    public interface Settings {
        CsvSettings of(KnownColumns known, @Nullable Character delimiter);
    }

    private final RecordCutter cutter;
    private final String name;
    private final boolean isJson;
    private final Settings settings;
    private final Consumer<String> warnings;
    private final Set<String> warned = new HashSet<>();
    private final BufferAllocator allocator;
    private KnownColumns known;
    private @Nullable Character delimiter;
    private byte[] header = {};
    private long headerLines;
    private long lines;
    private ArrowReader current;

    /** Waits for the first row. The pipe stays the caller's to close. */
    public ArrivingText(
            InputStream utf8,
            String name,
            boolean isJson,
            Settings settings,
            KnownColumns known,
            Consumer<String> warnings,
            BufferAllocator allocator)
            throws IOException {
        this.cutter = new RecordCutter(utf8, name, isJson);
        this.name = name;
        this.isJson = isJson;
        this.settings = settings;
        this.known = known;
        this.warnings = warnings;
        this.allocator = allocator;
        ArrowReader first = isJson ? firstObjects() : firstLines();
        if (known.isEmpty()) {
            this.known = KnownColumns.ofFirstRows(first.getVectorSchemaRoot().getSchema());
        }
        current = Conformance.of(first, name, this.known, allocator);
    }

    /** The reader of all rows, which closes this. */
    public ArrowReader reader() {
        return new TableReader(allocator, known.schema(), Table.NO_DICTIONARIES, this);
    }

    private ArrowReader firstObjects() throws IOException {
        byte[] text = nextRecords();
        while (!cutter.hasEnded() && new String(text, StandardCharsets.ISO_8859_1).isBlank()) {
            text = joined(text, nextRecords());
        }
        return read(text);
    }

    private ArrowReader firstLines() throws IOException {
        CsvSettings given = settings.of(known, null);
        if (given.delimiter() != null) {
            cutter.useDelimiters(given.delimiter().toString());
        }
        for (byte[] text = nextRecords(); ; text = joined(text, nextRecords())) {
            if (cutter.hasEnded() || lineCount(text) >= given.skipRows() + 2L) {
                CsvTable table = CsvTable.survey(new BytesChannel(text), name, given, this::warn);
                if (cutter.hasEnded() || table.hasRows()) {
                    delimiter = table.delimiter();
                    cutter.useDelimiters(delimiter.toString());
                    headerLines = table.headerLines();
                    header = Arrays.copyOf(text, endOfLine(text, headerLines));
                    lines = lineCount(text) - headerLines;
                    return table.open(new BytesChannel(text), Projection.ALL, allocator);
                }
            }
        }
    }

    private byte[] nextRecords() throws IOException {
        try {
            return cutter.next();
        } catch (CharacterCodingException e) {
            throw new DataException(name + ": this is not text in the given --encoding", e);
        }
    }

    private ArrowReader read(byte[] records) throws IOException {
        BytesChannel file = new BytesChannel(joined(header, records));
        CsvSettings here = settings.of(known.after(lines), delimiter);
        lines += lineCount(records);
        return isJson
                ? JsonTable.survey(file, name, here, this::warn).open(file, Projection.ALL, allocator)
                : CsvTable.survey(file, name, here, this::warn).open(file, Projection.ALL, allocator);
    }

    @Override
    public @Nullable Table next() throws IOException {
        while (!current.loadNextBatch()) {
            if (cutter.hasEnded()) {
                return null;
            }
            String place = name + " from line " + (headerLines + lines + 1);
            ArrowReader done = current;
            current = Conformance.of(read(nextRecords()), place, known, allocator);
            done.close();
        }
        return Table.of(current.getVectorSchemaRoot(), current);
    }

    private void warn(String warning) {
        if (warned.size() < MAX_WARNINGS && warned.add(warning)) {
            warnings.accept(warning + (warned.size() == MAX_WARNINGS ? "; later warnings are left out" : ""));
        }
    }

    private static byte[] joined(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    private static boolean endsLine(byte[] text, int at) {
        return text[at] == '\n' || (text[at] == '\r' && (at + 1 == text.length || text[at + 1] != '\n'));
    }

    private static long lineCount(byte[] text) {
        long count = 0;
        for (int at = 0; at < text.length; at++) {
            count += endsLine(text, at) ? 1 : 0;
        }
        return count;
    }

    private static int endOfLine(byte[] text, long line) {
        int at = 0;
        for (long passed = 0; at < text.length && passed < line; at++) {
            passed += endsLine(text, at) ? 1 : 0;
        }
        return at;
    }

    @Override
    public void close() {
        try {
            current.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
