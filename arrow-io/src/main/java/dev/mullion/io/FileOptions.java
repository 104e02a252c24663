package dev.mullion.io;

import dev.mullion.WindowPlan;
import dev.mullion.io.csv.ColumnTypes;
import dev.mullion.io.csv.CsvSettings;
import dev.mullion.io.csv.DateSpelling;
import dev.mullion.io.csv.KnownColumns;
import dev.mullion.io.stream.FileAccess;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** How files are read and written. Each {@code with} method returns a changed copy. */
public final class FileOptions {
    private static final FileOptions DEFAULTS = new FileOptions();

    static {
        FileAccess.install(new StreamFiles());
    }

    private @Nullable FileFormat format;
    private @Nullable ParquetCompression compression;
    private int threads = Options.defaults().threads();
    private Charset encoding = StandardCharsets.UTF_8;
    private Path tempDirectory = Path.of(System.getProperty("java.io.tmpdir"));
    private Consumer<String> warnings =
            text -> System.getLogger("dev.mullion.io").log(System.Logger.Level.WARNING, text);

    private @Nullable Character delimiter;
    private boolean decimalComma;
    private @Nullable DateSpelling dateFormat;
    private int skipRows;
    private final Map<String, String> types = new LinkedHashMap<>();
    private boolean escapeFormulas;
    private @Nullable WindowPlan plan;
    private @Nullable Path output;

    /** For one of many files, the columns that their folders add. */
    private @Nullable List<Field> partitionColumns;

    private KnownColumns known = KnownColumns.NONE;

    private FileOptions() {}

    /** All cores, and CSV in UTF-8 whose delimiter and types are found from its text. */
    public static FileOptions defaults() {
        return DEFAULTS;
    }

    /** The format of output. By default a file has that of its extension, and anything else is an Arrow stream. */
    public FileOptions withFormat(FileFormat format) {
        return with(copy -> copy.format = format);
    }

    /** The most threads that decode or encode a file. */
    public FileOptions withThreads(int threads) {
        return with(
                copy -> copy.threads = Options.defaults().withThreads(threads).threads());
    }

    /** The encoding of CSV and JSON input. Output is always UTF-8. */
    public FileOptions withEncoding(Charset encoding) {
        return with(copy -> copy.encoding = encoding);
    }

    /** The compression of Arrow or Parquet output: by default none for Arrow, and Snappy for Parquet. */
    public FileOptions withCompression(Compression compression) {
        return withParquetCompression(ParquetCompression.valueOf(compression.name()));
    }

    /** The same, among all that Parquet has. Arrow output refuses those that it lacks. */
    public FileOptions withParquetCompression(ParquetCompression compression) {
        return with(copy -> copy.compression = compression);
    }

    /**
     * Where a piped input is kept if its format cannot be read in one pass; the system's temporary folder by default.
     */
    public FileOptions withTempDirectory(Path directory) {
        return with(copy -> copy.tempDirectory = directory);
    }

    /** Who hears of input that was read but may be incomplete or changed; the platform logger by default. */
    public FileOptions withWarnings(Consumer<String> listener) {
        return with(copy -> copy.warnings = listener);
    }

    /** The separator of CSV fields. By default it is found from an input's header, and is a comma in output. */
    public FileOptions withDelimiter(char delimiter) {
        if (delimiter == '"' || delimiter == '\n' || delimiter == '\r') {
            throw new RequestException("the delimiter cannot be a quote or a line break");
        }
        return with(copy -> copy.delimiter = delimiter);
    }

    /** Whether CSV numbers have a decimal comma, in and out. The default separator of output is then a semicolon. */
    public FileOptions withDecimalComma(boolean decimalComma) {
        return with(copy -> copy.decimalComma = decimalComma);
    }

    /** How CSV input spells dates: a {@link java.time.format.DateTimeFormatter} pattern, with English names. */
    public FileOptions withDateFormat(String pattern) {
        return with(copy -> copy.dateFormat = DateSpelling.of(pattern));
    }

    /** The number of lines above the header of CSV input. */
    public FileOptions withSkipRows(int lines) {
        if (lines < 0) {
            throw new RequestException("the rows to skip must be at least 0, not " + lines);
        }
        return with(copy -> copy.skipRows = lines);
    }

    /**
     * A CSV column's type, such as {@code text}, {@code int32} or {@code decimal(9,2)}, in place of the inferred one.
     */
    public FileOptions withType(String column, String type) {
        return with(copy -> copy.types.put(column, ColumnTypes.checked(type)));
    }

    /** Whether CSV output puts an apostrophe before text that a spreadsheet would run as a formula. */
    public FileOptions withEscapeFormulas(boolean escape) {
        return with(copy -> copy.escapeFormulas = escape);
    }

    /**
     * The plan that the input is read for. A CSV column of doubtful type, such as dates that could have day or month
     * first, is then refused only if the plan reads it, and otherwise passes through as text. Row groups of Parquet and {@code key=value} folders are left out if the plan's {@code WHERE} keeps none of their rows.
     */
    public FileOptions withPlan(WindowPlan plan) {
        return with(copy -> copy.plan = plan);
    }

    /**
     * The file that the {@linkplain #withPlan plan}'s result is meant for. From CSV to CSV, a column of numbers or
     * booleans that the plan does not read then passes through as text, and so comes out as it was typed. A folder or glob does not stand for this file.
     */
    public FileOptions withOutput(Path path) {
        return with(copy -> copy.output = path);
    }

    /** The settings for a CSV or JSON input of this name. */
    CsvSettings csv(String name) {
        return csv(Formats.extension(name).equals(".tsv"));
    }

    CsvSettings csv(boolean tabbed) {
        Character separator = delimiter == null && tabbed ? Character.valueOf('\t') : delimiter;
        boolean csvOutput = format().or(() -> Optional.ofNullable(output).flatMap(Formats::ofExtension))
                .filter(Formats::isCsv)
                .isPresent();
        return new CsvSettings(
                separator,
                decimalComma,
                dateFormat,
                skipRows,
                types,
                escapeFormulas,
                known.isEmpty() ? plan : null,
                csvOutput,
                encoding,
                threads,
                partitionColumns,
                known);
    }

    Optional<FileFormat> format() {
        return Optional.ofNullable(format);
    }

    ParquetCompression parquetCompression() {
        return compression == null ? ParquetCompression.SNAPPY : compression;
    }

    Compression arrowCompression() {
        return compression == null ? Compression.NONE : Compression.valueOf(compression.name());
    }

    void checkCompression(FileFormat of) {
        if (compression == null || compression == ParquetCompression.NONE || of == FileFormat.PARQUET) {
            return;
        } else if (of != FileFormat.ARROW && of != FileFormat.ARROWS) {
            throw new RequestException("compression is for Arrow output and Parquet, and this is " + of);
        } else if (compression == ParquetCompression.SNAPPY || compression == ParquetCompression.GZIP) {
            throw new RequestException("Arrow output can be compressed with lz4 or zstd, but not with "
                    + compression.name().toLowerCase(Locale.ROOT));
        }
    }

    /** @param allCsv false keeps numbers from passing through as text, which other formats' numbers would not match */
    FileOptions forOneOfMany(List<Field> addedByFolders, boolean allCsv) {
        return with(copy -> {
            copy.partitionColumns = addedByFolders;
            copy.output = allCsv ? output : null;
            copy.format = allCsv ? format : null;
        });
    }

    FileOptions withKnown(KnownColumns columns) {
        return with(copy -> copy.known = columns);
    }

    KnownColumns known() {
        return known;
    }

    boolean isForOneOfMany() {
        return partitionColumns != null;
    }

    Map<String, String> types() {
        return types;
    }

    @Nullable
    WindowPlan plan() {
        return plan;
    }

    @Nullable
    Path output() {
        return output;
    }

    int threads() {
        return threads;
    }

    Path tempDirectory() {
        return tempDirectory;
    }

    Consumer<String> warnings() {
        return warnings;
    }

    private FileOptions with(Consumer<FileOptions> change) {
        FileOptions copy = new FileOptions();
        copy.format = format;
        copy.compression = compression;
        copy.threads = threads;
        copy.encoding = encoding;
        copy.tempDirectory = tempDirectory;
        copy.warnings = warnings;
        copy.delimiter = delimiter;
        copy.decimalComma = decimalComma;
        copy.dateFormat = dateFormat;
        copy.skipRows = skipRows;
        copy.types.putAll(types);
        copy.escapeFormulas = escapeFormulas;
        copy.plan = plan;
        copy.output = output;
        copy.partitionColumns = partitionColumns;
        copy.known = known;
        change.accept(copy);
        return copy;
    }
}
