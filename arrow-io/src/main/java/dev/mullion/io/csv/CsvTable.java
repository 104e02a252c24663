package dev.mullion.io.csv;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A CSV file whose columns are known, and which can be read any number of times. */
public final class CsvTable {
    private final String name;
    private final CsvSettings settings;
    private final Map<Integer, ColumnParser> parsers;

    private CsvTable(String name, CsvSettings settings, Map<Integer, ColumnParser> parsers) {
        this.name = name;
        this.settings = settings;
        this.parsers = parsers;
    }

    /** Reads the whole file to check its shape and to type its columns. */
    public static CsvTable survey(FileChannel file, String name, CsvSettings settings, Consumer<String> warnings)
            throws IOException {
        TableSurvey survey = new TableSurvey(new Layout(file, name, settings), name, settings);
        Map<Integer, ColumnParser> parsers = survey.parsers();
        survey.warnings(parsers).forEach(warnings);
        return new CsvTable(name, settings, parsers);
    }

    /** A reader of the surveyed file, which closes the channel. */
    public ArrowReader open(FileChannel file, BufferAllocator allocator) throws IOException {
        Layout layout = new Layout(file, name, settings);
        Rows rows = layout.rows();
        layout.header(rows);
        return new CsvTableReader(file, name, parsers, rows, allocator).opened();
    }
}
