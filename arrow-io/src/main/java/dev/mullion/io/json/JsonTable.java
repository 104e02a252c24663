package dev.mullion.io.json;

import dev.mullion.io.csv.CsvSettings;
import dev.mullion.io.csv.KnownColumns;
import dev.mullion.io.ipc.Projection;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A file of JSON rows whose columns are known, and which can be read any number of times. */
public final class JsonTable {
    private final String name;
    private final CsvSettings settings;
    private final List<Column> columns;
    private final Set<String> emptyColumns;

    private JsonTable(String name, CsvSettings settings, List<Column> columns, Set<String> emptyColumns) {
        this.name = name;
        this.settings = settings;
        this.columns = columns;
        this.emptyColumns = emptyColumns;
    }

    /** Reads the whole file to check its shape and to type its columns. */
    public static JsonTable survey(
            SeekableByteChannel file, String name, CsvSettings settings, Consumer<String> warnings) throws IOException {
        RowCursor cursor = new RowCursor(file, name, settings);
        TableSurvey survey = TableSurvey.of(cursor, settings);
        survey.shapeWarning()
                .filter(warning -> settings.known().equals(KnownColumns.NONE))
                .ifPresent(warnings);
        ColumnTyping typing = new ColumnTyping(survey.rows(), settings);
        return new JsonTable(name, settings, typing.checkedColumns(warnings), typing.emptyColumns());
    }

    /** A reader of the surveyed file, which closes the channel. It reads nothing before its first batch. */
    public ArrowReader open(SeekableByteChannel file, Projection projection, BufferAllocator allocator)
            throws IOException {
        return new JsonTableReader(file, new RowCursor(file, name, settings), columns, projection, allocator).opened();
    }

    /** The columns that have no value, and so no type of their own. */
    public Set<String> emptyColumns() {
        return emptyColumns;
    }
}
