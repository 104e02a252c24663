package dev.mullion.io.folder;

import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the files that some inputs stand for: each input in turn, and those of a folder or glob by name. */
public final class InputFiles {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern AROUND_NUMBERS = Pattern.compile("(?<=\\d)(?=\\D)|(?<=\\D)(?=\\d)");

    /** Folders whose data files are not their table, since a log says which of them and of their rows still count. */
    private static final Map<String, String> LOGS = Map.of(
            "_delta_log", "a Delta Lake",
            ".hoodie", "a Hudi");

    private final Predicate<Path> isNamedAsTable;
    private final @Nullable Path output;
    private final Consumer<String> warnings;
    private final Set<Path> entered = new HashSet<>();
    private boolean hasLeftOutOutput;

    /** @param output a file that no folder or glob stands for */
    public InputFiles(Predicate<Path> isNamedAsTable, @Nullable Path output, Consumer<String> warnings) {
        this.isNamedAsTable = isNamedAsTable;
        this.output = output;
        this.warnings = warnings;
    }

    /** Whether an input is a folder or a glob. The name of a file that exists is never a glob. */
    public static boolean standsForMany(Path input) {
        return Files.isDirectory(input) || (!Files.exists(input) && hasWildcard(input));
    }

    public List<Path> of(List<Path> inputs) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path input : inputs) {
            List<Path> found = Files.isDirectory(input)
                    ? inFolder(input)
                    : standsForMany(input) ? matching(input) : List.of(input);
            if (found.isEmpty()) {
                throw new NoSuchFileException(
                        input.toString(),
                        null,
                        Files.isDirectory(input) ? "this folder holds no table" : "no file matches this pattern");
            }
            files.addAll(found);
        }
        return files;
    }

    public boolean hasLeftOutOutput() {
        return hasLeftOutOutput;
    }

    /** Beside files that are named as tables, one with another extension is a note or the like. */
    private List<Path> inFolder(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        collect(folder, files);
        if (files.stream().noneMatch(isNamedAsTable)) {
            return files;
        }
        List<Path> others = files.stream()
                .filter(file -> !isNamedAsTable.test(file) && nameOf(file).contains("."))
                .toList();
        if (!others.isEmpty()) {
            warnings.accept(others.get(0) + (others.size() == 1 ? " is" : " and " + (others.size() - 1) + " more are")
                    + " left out, as no format that is read has such an extension");
        }
        files.removeAll(Set.copyOf(others));
        return files;
    }

    private void collect(Path folder, List<Path> files) throws IOException {
        Path real = folder.toRealPath();
        if (!entered.add(real)) {
            throw new FileSystemLoopException(folder + ": a link leads back to a folder that holds it");
        }
        for (Path entry : entries(folder)) {
            if (Files.isDirectory(entry)) {
                collect(entry, files);
            } else if (holdsRows(entry)) {
                files.add(entry);
            }
        }
        entered.remove(real);
    }

    private List<Path> matching(Path glob) throws IOException {
        List<Path> matches = List.of(glob.isAbsolute() ? glob.getRoot() : Path.of(""));
        for (Path segment : glob) {
            List<Path> deeper = new ArrayList<>();
            for (Path match : matches) {
                descend(match, segment, deeper);
            }
            matches = deeper;
        }
        List<Path> files = new ArrayList<>();
        for (Path match : matches) {
            if (Files.isDirectory(match)) {
                files.addAll(inFolder(match));
            } else if (holdsRows(match)) {
                files.add(match);
            }
        }
        return files.stream().distinct().sorted(InputFiles::compareNames).toList();
    }

    /** {@code **} stands for any number of folders. */
    private void descend(Path folder, Path segment, List<Path> matches) throws IOException {
        if (Files.exists(folder.resolve(segment))) {
            matches.add(folder.resolve(segment));
        } else if (Files.isDirectory(folder) && segment.toString().equals("**")) {
            matches.add(folder);
            for (Path entry : entries(folder)) {
                if (!Files.isSymbolicLink(entry)) {
                    descend(entry, segment, matches);
                }
            }
        } else if (Files.isDirectory(folder) && hasWildcard(segment)) {
            try {
                PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + segment);
                entries(folder).stream()
                        .filter(entry -> matcher.matches(entry.getFileName()))
                        .forEach(matches::add);
            } catch (PatternSyntaxException e) {
                throw new RequestException(
                        "there is no file " + segment + ", and as a pattern it has a fault: " + e.getDescription());
            }
        }
    }

    /** The entries that are not hidden, in order. */
    private static List<Path> entries(Path folder) throws IOException {
        List<Path> entries;
        try (Stream<Path> listed = Files.list(folder)) {
            entries = listed.toList();
        }
        for (Path entry : entries) {
            String table =
                    nameOf(entry).equals("metadata") && isIceberg(entry) ? "an Iceberg" : LOGS.get(nameOf(entry));
            if (table != null) {
                throw new DataException(
                        "this is " + table + " table, whose files may hold rows that were deleted; export it first",
                        folder.toString(),
                        null);
            }
        }
        return entries.stream()
                .filter(entry -> !isHidden(nameOf(entry)))
                .sorted(InputFiles::compareNames)
                .toList();
    }

    private static boolean isIceberg(Path metadata) throws IOException {
        if (!Files.isDirectory(metadata)) {
            return false;
        }
        try (Stream<Path> listed = Files.list(metadata)) {
            return listed.anyMatch(entry -> nameOf(entry).endsWith(".metadata.json"));
        }
    }

    private static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    /** A task that had no rows leaves an empty file. */
    private boolean holdsRows(Path file) throws IOException {
        boolean isOutput = output != null && Files.exists(output) && Files.isSameFile(file, output);
        hasLeftOutOutput |= isOutput;
        return !isOutput && Files.size(file) > 0;
    }

    /** Folder by folder, with numbers by their values, so that {@code part-2} comes before {@code part-10}. */
    static int compareNames(Path a, Path b) {
        for (int i = 0; i < Math.min(a.getNameCount(), b.getNameCount()); i++) {
            String left = a.getName(i).toString();
            String right = b.getName(i).toString();
            if (!left.equals(right)) {
                int order = Arrays.compare(
                        AROUND_NUMBERS.split(left), AROUND_NUMBERS.split(right), InputFiles::comparePieces);
                return order != 0 ? order : left.compareTo(right);
            }
        }
        return Integer.compare(a.getNameCount(), b.getNameCount());
    }

    private static int comparePieces(String a, String b) {
        return isNumber(a) && isNumber(b) ? new BigInteger(a).compareTo(new BigInteger(b)) : a.compareTo(b);
    }

    private static boolean isNumber(String piece) {
        return !piece.isEmpty() && piece.charAt(0) >= '0' && piece.charAt(0) <= '9';
    }

    private static boolean hasWildcard(Path path) {
        return WILDCARD.matcher(path.toString()).find();
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }
}
