package dev.mullion.io.csv;

import dev.mullion.io.ipc.Projection;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A CSV file whose columns are known, and which can be read any number of times. */
public final class CsvTable {
    private final Layout layout;
    private final List<Chunk.Extent> extents;
    private final CsvSettings settings;
    private final List<ColumnParser> parsers;
    private final Set<String> emptyColumns;

    CsvTable(SeekableByteChannel file, String name, CsvSettings settings, Consumer<String> warnings, int chunkBytes)
            throws IOException {
        this.settings = settings;
        this.layout = new Layout(file, name, settings);
        TableSurvey survey = new TableSurvey(file, layout, settings, chunkBytes);
        ColumnTyping typing = new ColumnTyping(survey, name, settings);
        this.extents = survey.extents();
        this.parsers = typing.parsers();
        this.emptyColumns = survey.keptColumns().stream()
                .filter(ColumnSurvey::isUntyped)
                .map(ColumnSurvey::name)
                .collect(Collectors.toUnmodifiableSet());
        survey.warnings(parsers).forEach(warnings);
        typing.warnings(new SurveyedChunks(file, layout, extents)).forEach(warnings);
    }

    /** Reads the whole file to check its shape and to type its columns. */
    public static CsvTable survey(
            SeekableByteChannel file, String name, CsvSettings settings, Consumer<String> warnings) throws IOException {
        return new CsvTable(file, name, settings, warnings, Chunk.USUAL_BYTES);
    }

    /** The columns that have no type of their own: none was given, and they hold only blanks and markers such as NA. */
    public Set<String> emptyColumns() {
        return emptyColumns;
    }

    /**
     * A reader of the surveyed file, which closes the channel. It reads nothing before its first batch, and its batches
     * have the same rows whatever the columns.
     */
    public ArrowReader open(SeekableByteChannel file, Projection projection, BufferAllocator allocator)
            throws IOException {
        return new CsvTableReader(file, layout, extents, projection.of(parsers), settings, allocator).opened();
    }

    public char delimiter() {
        return layout.delimiter();
    }

    /** The lines above the first row. */
    public long headerLines() {
        return layout.header().lastLine();
    }

    public boolean hasRows() {
        return extents.stream().anyMatch(extent -> extent.rows() > 0);
    }
}
