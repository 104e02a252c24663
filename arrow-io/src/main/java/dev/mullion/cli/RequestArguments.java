package dev.mullion.cli;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.RequestException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The request, in exactly one dialect. */
final class RequestArguments {
    /** More than any dialect accepts, so that it can name its limit, and little enough to read at once. */
    private static final int MAX_FILE_BYTES = 8 << 20;

    private static final String TEXT = "TEXT|@FILE";

    /** Null for SQL, which alone has parameters. */
    private @Nullable Function<String, WindowPlan> dialect;

    private String argument = "";

    @Option(
            names = "--sql",
            required = true,
            paramLabel = TEXT,
            description = "A select list to add to the input, or a SELECT statement.")
    void sql(String text) {
        argument = text;
    }

    @Option(
            names = "--pulse",
            required = true,
            paramLabel = TEXT,
            description = "A Pulse request: its windows and sort.")
    void pulse(String text) {
        choose(Mullion::pulse, text);
    }

    @Option(
            names = "--ggaction",
            required = true,
            paramLabel = TEXT,
            description = "The options of ggaction's createWindowData, or an array of them.")
    void ggaction(String text) {
        choose(Mullion::ggaction, text);
    }

    @Option(names = "--tamr", required = true, paramLabel = TEXT, description = "Tamr WINDOW statements.")
    void tamr(String text) {
        choose(Mullion::tamr, text);
    }

    @Option(
            names = "--vega",
            required = true,
            paramLabel = TEXT,
            description = "Vega or Vega-Lite transforms: one, an array, or a chart's specification.")
    void vega(String text) {
        choose(Mullion::vega, text);
    }

    private void choose(Function<String, WindowPlan> dialect, String argument) {
        this.dialect = dialect;
        this.argument = argument;
    }

    WindowPlan plan(Map<String, Object> parameters) throws IOException {
        if (dialect != null && !parameters.isEmpty()) {
            throw new RequestException("--param gives values only to --sql");
        }
        return dialect == null ? Mullion.sql(text(), parameters) : dialect.apply(text());
    }

    private String text() throws IOException {
        if (argument.startsWith("@")) {
            return read(Path.of(argument.substring(1)));
        }
        if (new File(argument).isFile()) {
            throw new RequestException(argument + " is a file; to read the request from it, write @" + argument);
        }
        return argument;
    }

    private static String read(Path path) throws IOException {
        try (InputStream file = Files.newInputStream(path)) {
            byte[] bytes = file.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new RequestException(path + " is too long: the limit of a request is 1 MB");
            }
            return new String(bytes, StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
        }
    }
}
