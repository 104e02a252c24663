package dev.mullion.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual, by its path from the project's root. */
record Page(String name) {
    /** Tests run in their module's folder. */
    static final Path ROOT = Path.of("..");

    private static final Pattern BLOCK =
            Pattern.compile("^ *```(\\w*)\\n(.*?)^ *```$|^(?:\\|[^\\n]*\\n)++", Pattern.MULTILINE | Pattern.DOTALL);

    /** Fenced code with its language, or a table, whose language is {@link #TABLE}. */
    record Block(String language, String text) {
        static final String TABLE = "table";

        /** A table's cells, its heading first. */
        List<List<String>> rows() {
            return text.lines()
                    .filter(line -> !line.startsWith("|---"))
                    .map(line -> Stream.of(line.substring(1, line.length() - 1).split("\\|", -1))
                            .map(String::strip)
                            .toList())
                    .toList();
        }
    }

    /** The README and everything under docs. */
    static List<Page> all() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .filter(path -> path.toString().endsWith(".md") && Files.exists(path))
                    .map(path -> new Page(ROOT.relativize(path).toString()))
                    .toList();
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String text() {
        return read(ROOT.resolve(name));
    }

    List<Block> blocks() {
        return BLOCK.matcher(text())
                .results()
                .map(found -> found.group(1) == null
                        ? new Block(Block.TABLE, found.group())
                        : new Block(found.group(1), found.group(2)))
                .toList();
    }
}
