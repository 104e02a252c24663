package dev.mullion.io.csv;

import dev.mullion.io.ipc.Projection;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A CSV file whose columns are known, and which can be read any number of times. */
public final class CsvTable {
    private final String name;
    private final CsvSettings settings;
    private final List<ColumnParser> parsers;

    private CsvTable(String name, CsvSettings settings, List<ColumnParser> parsers) {
        this.name = name;
        this.settings = settings;
        this.parsers = parsers;
    }

    /** Reads the whole file to check its shape and to type its columns. */
    public static CsvTable survey(FileChannel file, String name, CsvSettings settings, Consumer<String> warnings)
            throws IOException {
        Layout layout = new Layout(file, name, settings);
        TableSurvey survey = new TableSurvey(layout, name, settings);
        ColumnTyping typing = new ColumnTyping(survey, name, settings);
        List<ColumnParser> parsers = typing.parsers();
        survey.warnings(parsers).forEach(warnings);
        typing.warnings(layout).forEach(warnings);
        return new CsvTable(name, settings, parsers);
    }

    /** A reader of the surveyed file, which closes the channel. */
    public ArrowReader open(FileChannel file, Projection projection, BufferAllocator allocator) throws IOException {
        Layout layout = new Layout(file, name, settings);
        Rows rows = layout.rows();
        layout.header(rows);
        return new CsvTableReader(file, name, projection.of(parsers), rows, allocator).opened();
    }
}
