package dev.mullion.cli;

import dev.mullion.io.FileOptions;
import dev.mullion.model.RequestException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How CSV is read and written. */
final class CsvArguments {
    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "The CSV field separator, or 'tab' (default: found from the header).")
    @Nullable
    String delimiter;

    @Option(names = "--decimal-comma", description = "CSV numbers are written as in 1.234,5.")
    boolean decimalComma;

    @Option(
            names = "--date-format",
            paramLabel = "PATTERN",
            description = "How the CSV input spells dates, such as dd/MM/yyyy.")
    @Nullable
    String dateFormat;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The encoding of CSV or JSON input, such as windows-1252 or UTF-16 (default: UTF-8).")
    Charset encoding = StandardCharsets.UTF_8;

    @Option(names = "--skip-rows", paramLabel = "N", description = "Lines above the CSV input's header.")
    int skipRows;

    @Option(
            names = "--types",
            paramLabel = "NAME=TYPE",
            description = "Types for CSV columns, such as zip=text,qty=int32.")
    List<String> types = new ArrayList<>();

    FileOptions applyTo(FileOptions base) {
        FileOptions options =
                base.withDecimalComma(decimalComma).withSkipRows(skipRows).withEncoding(encoding);
        if (delimiter != null) {
            options = options.withDelimiter(separator(delimiter));
        }
        if (dateFormat != null) {
            options = options.withDateFormat(dateFormat);
        }
        for (String list : types) {
            options = withTypes(options, list);
        }
        return options;
    }

    private static char separator(String text) {
        if (text.equals("tab") || text.equals("\\t")) {
            return '\t';
        } else if (text.length() != 1) {
            throw new RequestException("--delimiter takes one character or 'tab', not '" + text + "'");
        }
        return text.charAt(0);
    }

    /** A name may hold commas, and so may {@code decimal(9,2)}. */
    private static FileOptions withTypes(FileOptions base, String list) {
        FileOptions options = base;
        Matcher setting = Pattern.compile("\\G(.+?)=(\\w+(?:\\([^)]*\\))?)(?:,|$)", Pattern.DOTALL)
                .matcher(list);
        int end = 0;
        while (setting.find()) {
            options = options.withType(setting.group(1).strip(), setting.group(2));
            end = setting.end();
        }
        if (end == 0 || end < list.length()) {
            throw new RequestException("--types takes NAME=TYPE, such as zip=text, not '" + list.substring(end) + "'");
        }
        return options;
    }
}
