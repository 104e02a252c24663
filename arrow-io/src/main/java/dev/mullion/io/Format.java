package dev.mullion.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mullion.io.ipc.Conversions;
import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** The formats that are read and written, told by first bytes or by name. */
enum Format {
    FILE,
    STREAM,
    CSV;

    /** As many first bytes as {@link #ofContent} looks at. */
    static final int HEAD_BYTES = 8;

    /** The format of an input that starts so. Formats that are known but not read are refused by name. */
    static Format ofContent(ByteBuffer head, String name) {
        String start = ISO_8859_1.decode(head.duplicate()).toString();
        if (start.isEmpty()) {
            throw new DataException("the input is empty", name, null);
        } else if (start.startsWith("ARROW1")) {
            return FILE;
        } else if (start.startsWith("\377\377\377\377") || isUnmarkedStream(start)) {
            return STREAM;
        } else if ("ARROW1".startsWith(start) || "\377\377\377\377".startsWith(start)) {
            throw new DataException("the input is cut short", name, null);
        } else if (start.startsWith("FEA1") && isBinary(start)) {
            throw Conversions.refusal(name, "Feather v1", "f.read_table(sys.argv[1])");
        } else if (start.startsWith("PAR1") && isBinary(start)) {
            throw Conversions.refusal(name, "Parquet", "pq.read_table(sys.argv[1])");
        } else if (start.startsWith("\037\213") || start.startsWith("(\265/\375")) {
            throw new DataException("this is a compressed archive, not Arrow or CSV; unpack it first", name, null);
        } else if (start.startsWith("PK\003\004") || start.startsWith("\320\317\021\340")) {
            throw new DataException(
                    "this is a workbook or zip archive, not Arrow or CSV; save the table as CSV", name, null);
        } else if (Set.of(".arrow", ".arrows", ".feather").contains(extension(name))) {
            throw new DataException(
                    "this is not an Arrow file or stream; if it is CSV, end its name in .csv", name, null);
        } else if (start.matches("(?s)(\\[\\s*)?\\{\\s*(\".*)?|<[?!].*")) {
            throw new DataException("this looks like JSON or markup, not Arrow or CSV", name, null);
        }
        return CSV;
    }

    /** The format that an output's extension asks for. */
    static Format ofName(Path path) {
        return switch (extension(path.toString())) {
            case ".arrow", ".feather" -> FILE;
            case ".arrows" -> STREAM;
            default -> {
                if (isCsvName(path)) {
                    yield CSV;
                } else if (StagedFile.isPipeOrDevice(path)) {
                    yield STREAM;
                }
                throw new RequestException("cannot tell the format of " + path
                        + "; end its name in .arrow or .feather (Arrow file), .arrows (Arrow stream) or .csv");
            }
        };
    }

    static boolean isCsvName(Path path) {
        return Set.of(".csv", ".tsv").contains(extension(path.toString()));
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
