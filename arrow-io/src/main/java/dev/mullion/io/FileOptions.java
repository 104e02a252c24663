package dev.mullion.io;

import java.nio.file.Path;
import java.util.function.Consumer;

/** How files are read and written. Each {@code with} method returns a changed copy. */
public final class FileOptions {
    private static final FileOptions DEFAULTS = new FileOptions();

    private Compression compression = Compression.NONE;
    private Path tempDirectory = Path.of(System.getProperty("java.io.tmpdir"));
    private Consumer<String> warnings =
            text -> System.getLogger("dev.mullion.io").log(System.Logger.Level.WARNING, text);

    private FileOptions() {}

    public static FileOptions defaults() {
        return DEFAULTS;
    }

    /** The compression of Arrow output; none by default. */
    public FileOptions withCompression(Compression compression) {
        return with(copy -> copy.compression = compression);
    }

    /** Where a piped input is kept if its format cannot be read in one pass; the system's temporary folder by default. */
    public FileOptions withTempDirectory(Path directory) {
        return with(copy -> copy.tempDirectory = directory);
    }

    /** Who hears of input that was read but may be incomplete; the platform logger by default. */
    public FileOptions withWarnings(Consumer<String> listener) {
        return with(copy -> copy.warnings = listener);
    }

    Compression compression() {
        return compression;
    }

    Path tempDirectory() {
        return tempDirectory;
    }

    Consumer<String> warnings() {
        return warnings;
    }

    private FileOptions with(Consumer<FileOptions> change) {
        FileOptions copy = new FileOptions();
        copy.compression = compression;
        copy.tempDirectory = tempDirectory;
        copy.warnings = warnings;
        change.accept(copy);
        return copy;
    }
}
