package dev.mullion.io;

import dev.mullion.WindowPlan;
import dev.mullion.engine.runtime.RowOrigins;
import dev.mullion.io.csv.KnownColumns;
import dev.mullion.io.folder.CommonSchema;
import dev.mullion.io.folder.CommonSchema.FileSchema;
import dev.mullion.io.folder.ConcatenatedReader;
import dev.mullion.io.folder.InputFiles;
import dev.mullion.io.folder.PartitionColumns;
import dev.mullion.io.keys.DictionarySource;
import dev.mullion.model.MullionException;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Many files as one table. Each is looked at once for its columns, and opened again when its turn comes. */
final class FileSet implements DictionarySource, RowOrigins {
    private final BufferAllocator allocator;
    private final List<FileSource> files = new ArrayList<>();
    private final List<FileSchema> schemas = new ArrayList<>();
    private final PartitionColumns partitions;
    private CommonSchema common;
    private final int[] kept;
    private final NavigableMap<Long, Integer> fileAtRow = new ConcurrentSkipListMap<>();

    FileSet(List<Path> inputs, BufferAllocator allocator, FileOptions given) throws IOException {
        this.allocator = allocator;
        InputFiles listed =
                new InputFiles(path -> Formats.ofExtension(path).isPresent(), given.output(), given.warnings());
        List<Path> paths = listed.of(inputs);
        partitions = new PartitionColumns(paths, typesOfFolders(given), allocator);
        boolean allCsv = paths.stream()
                .allMatch(
                        path -> Formats.ofExtension(path).filter(Formats::isCsv).isPresent());
        FileOptions options = given.forOneOfMany(partitions.fields(), allCsv);
        for (Path path : paths) {
            files.add(new FileSource(path, allocator, options));
            schemas.add(files.get(files.size() - 1).describe());
        }
        List<FileOptions> retyped = TextRetyping.of(files, schemas, options);
        for (int i = 0; i < files.size(); i++) {
            if (!retyped.get(i).equals(options)) {
                files.set(i, new FileSource(paths.get(i), allocator, retyped.get(i)));
                schemas.set(i, files.get(i).describe());
            }
        }
        common = new CommonSchema(schemas, partitions.fields());
        common.nearMisses()
                .forEach(pair ->
                        given.warnings().accept("the files spell " + pair + " differently, so they are two columns"));
        for (String column : given.types().keySet()) {
            if (common.schema().getFields().stream().noneMatch(field -> column.equals(field.getName()))) {
                throw new RequestException("--types names the column \"" + column + "\", which no file has");
            }
        }
        RangeFilter filter = new RangeFilter(given.plan(), common.schema());
        files.forEach(file -> file.skipWhatIsDroppedBy(filter));
        kept = IntStream.range(0, files.size()).filter(candidates(filter)).toArray();
        if (listed.hasLeftOutOutput()) {
            checkOutputIsNoInput(Objects.requireNonNull(given.output()), given);
        }
    }

    /** One day's folders may all be named with digits. */
    private static Map<String, String> typesOfFolders(FileOptions options) {
        Map<String, String> types = new HashMap<>(options.types());
        options.known().schema().getFields().stream()
                .filter(KnownColumns::isText)
                .forEach(field -> types.putIfAbsent(field.getName(), "text"));
        return types;
    }

    /** The rows of a file that is left out and then replaced are lost, which is right only for an earlier result. */
    private void checkOutputIsNoInput(Path output, FileOptions options) throws IOException {
        List<String> existing;
        try {
            FileOptions quiet = options.withPlan(WindowPlan.of()).withWarnings(warning -> {});
            existing = namesIn(new FileSource(output, allocator, quiet.forOneOfMany(List.of(), false)).schema());
        } catch (MullionException notATable) {
            return;
        }
        if (schemas.stream()
                .noneMatch(file -> Set.copyOf(namesIn(file.schema())).equals(Set.copyOf(existing)))) {
            return;
        }
        WindowPlan plan = options.plan();
        try (ArrowReader table = open()) {
            if (plan == null || namesIn(plan.outputSchema(schema(), table)).equals(existing)) {
                options.warnings().accept(output + " is taken for an earlier result: it is not read, and is replaced");
                return;
            }
        }
        throw new RequestException(output + " has the columns of the inputs that it lies among, and its rows would be"
                + " lost; name another output, or remove it");
    }

    private static List<String> namesIn(Schema schema) {
        return schema.getFields().stream()
                .map(field -> Objects.requireNonNullElse(field.getName(), ""))
                .toList();
    }

    /** A folder's name bounds a column only in the files that do not have that column themselves. */
    private IntPredicate candidates(RangeFilter filter) {
        try (VectorSchemaRoot bounds = partitions.values(2, allocator)) {
            IntPredicate byFolder = filter.candidates(bounds, allocator);
            Set<String> keys =
                    Set.copyOf(partitions.fields().stream().map(Field::getName).toList());
            return byFolder.or(file ->
                    schemas.get(file).schema().getFields().stream().anyMatch(field -> keys.contains(field.getName())));
        }
    }

    @Override
    public Schema schema() {
        return common.schema();
    }

    @Override
    public ArrowReader open() {
        return open(IntStream.range(0, schema().getFields().size()).boxed().toList());
    }

    @Override
    public ArrowReader open(Set<Integer> columns) {
        columns.forEach(
                column -> Objects.checkIndex(column, schema().getFields().size()));
        return open(columns.stream().sorted().toList());
    }

    private ArrowReader open(List<Integer> columns) {
        ConcatenatedReader.Opener opener = (file, own, firstRow) -> {
            fileAtRow.put(firstRow, file);
            return files.get(file).open(own);
        };
        return new ConcatenatedReader(
                common, partitions, columns, IntStream.of(kept).iterator(), opener, allocator);
    }

    @Override
    public OptionalLong size() {
        return OptionalLong.of(IntStream.of(kept)
                .mapToLong(file -> files.get(file).size().orElse(0))
                .sum());
    }

    @Override
    public OptionalLong dictionaryBytes(String column) {
        List<OptionalLong> all =
                files.stream().map(file -> file.dictionaryBytes(column)).toList();
        return all.stream().allMatch(OptionalLong::isPresent)
                ? OptionalLong.of(
                        (long) all.stream().mapToDouble(OptionalLong::getAsLong).sum())
                : OptionalLong.empty();
    }

    @Override
    public void keepDictionaries(Set<String> columns) throws IOException {
        for (int i = 0; i < files.size(); i++) {
            files.get(i).keepDictionaries(columns);
            schemas.set(i, files.get(i).describe());
        }
        common = new CommonSchema(schemas, partitions.fields());
    }

    @Override
    public Origin originOf(long row) {
        Map.Entry<Long, Integer> start = Objects.requireNonNull(fileAtRow.floorEntry(row));
        return new Origin(
                schemas.get(start.getValue()).name(),
                files.get(start.getValue()).originOf(row - start.getKey()).row());
    }
}
