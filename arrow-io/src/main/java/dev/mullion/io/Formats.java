package dev.mullion.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mullion.io.ipc.Conversions;
import dev.mullion.io.staging.StagedFile;
import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a {@link FileFormat} by first bytes or by name. */
final class Formats {
    /** As many first bytes as {@link #ofContent} looks at. */
    static final int HEAD_BYTES = 8;

    private static final Map<String, FileFormat> BY_EXTENSION = Map.of(
            ".arrow", FileFormat.ARROW,
            ".feather", FileFormat.ARROW,
            ".arrows", FileFormat.ARROWS,
            ".parquet", FileFormat.PARQUET,
            ".pq", FileFormat.PARQUET,
            ".csv", FileFormat.CSV,
            ".tsv", FileFormat.TSV,
            ".json", FileFormat.JSON,
            ".jsonl", FileFormat.JSONL,
            ".ndjson", FileFormat.JSONL);

    /** What JSON starts with in any encoding, once the zeros of wide characters and a byte-order mark are gone. */
    private static final Pattern NOT_TEXT = Pattern.compile("^(\357\273\277|\377\376|\376\377)|\0");

    private Formats() {}

    /** The format of an input that starts so. Formats that are known but not read are refused by name. */
    static FileFormat ofContent(ByteBuffer head, String name) {
        String start = ISO_8859_1.decode(head.duplicate()).toString();
        FileFormat named = BY_EXTENSION.get(extension(name));
        String text = NOT_TEXT.matcher(start).replaceAll("");
        if (start.isEmpty() && named != FileFormat.JSONL) {
            throw new DataException("the input is empty", name, null);
        } else if (start.startsWith("ARROW1")) {
            return FileFormat.ARROW;
        } else if (start.startsWith("\377\377\377\377") || isUnmarkedStream(start)) {
            return FileFormat.ARROWS;
        } else if (!start.isEmpty() && ("ARROW1".startsWith(start) || "\377\377\377\377".startsWith(start))) {
            throw new DataException("the input is cut short", name, null);
        } else if (start.startsWith("FEA1") && isBinary(start)) {
            throw Conversions.refusal(name, "Feather v1", "f.read_table(sys.argv[1])");
        } else if (start.matches("(?s)PAR[1E].*") && (isBinary(start) || named == FileFormat.PARQUET)) {
            return FileFormat.PARQUET;
        } else if (start.startsWith("\037\213") || start.startsWith("(\265/\375")) {
            throw new DataException("this is a compressed archive; unpack it first", name, null);
        } else if (start.startsWith("PK\003\004") || start.startsWith("\320\317\021\340")) {
            throw new DataException("this is a workbook or zip archive; save the table as CSV", name, null);
        } else if (named == FileFormat.ARROW || named == FileFormat.ARROWS) {
            throw new DataException(
                    "this is not an Arrow file or stream; if it is CSV, end its name in .csv", name, null);
        } else if (named == FileFormat.PARQUET && isBinary(start)) {
            throw new DataException("this is not a Parquet file, as it does not start with PAR1", name, null);
        } else if (start.matches("(?s)<[?!].*")) {
            throw new DataException("this looks like markup, not a table", name, null);
        }
        boolean isNamedJson = named == FileFormat.JSON || named == FileFormat.JSONL;
        String json = isNamedJson ? "(?s)\\s*([\\[{/`].*)?" : "(?s)(\\[\\s*)?\\{\\s*([\"}].*)?|\\[\\s*(]\\s*)?";
        return text.matches(json) ? FileFormat.JSON : FileFormat.CSV;
    }

    /** The format that an output's extension asks for. */
    static FileFormat ofName(Path path) {
        return ofExtension(path).orElseGet(() -> {
            if (StagedFile.isPipeOrDevice(path)) {
                return FileFormat.ARROWS;
            }
            throw new RequestException("cannot tell the format of " + path + "; end its name in .parquet, .arrow or"
                    + " .feather (Arrow file), .arrows (Arrow stream), .csv, .tsv, .json or .jsonl, or give --format");
        });
    }

    static boolean isCsv(FileFormat format) {
        return format == FileFormat.CSV || format == FileFormat.TSV;
    }

    static Optional<FileFormat> ofExtension(Path path) {
        return Optional.ofNullable(BY_EXTENSION.get(extension(path.toString())));
    }

    static String extension(String name) {
        return name.substring(Math.max(0, name.lastIndexOf('.'))).toLowerCase(Locale.ROOT);
    }

    /** Streams from before Arrow 0.15 start with the length of their schema and the small offset of its root table. */
    private static boolean isUnmarkedStream(String start) {
        return start.length() == HEAD_BYTES && start.charAt(3) == 0 && start.charAt(4) != 0 && start.endsWith("\0\0\0");
    }

    private static boolean isBinary(String start) {
        return start.chars().anyMatch(c -> c < '\t' || (c > '\r' && c < ' '));
    }
}
