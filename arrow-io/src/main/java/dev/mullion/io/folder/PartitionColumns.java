package dev.mullion.io.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.WindowPlan;
import dev.mullion.model.DataException;
import dev.mullion.model.Output;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The columns that folders named {@code key=value} give to the files in them, as Hive, Spark and DuckDB write them. */
public final class PartitionColumns {
    private static final Set<String> NULLS = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL");
    private static final Pattern NOT_AN_ESCAPE = Pattern.compile("\\+|%(?!\\p{XDigit}{2})");
    private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
    private static final String TIME = DAY + "[T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6}0{0,3})?";

    /** Numbers are spelt as programs write them, so that {@code 007} and {@code 1.10} stay text. */
    private static final List<Spelling> SPELLINGS = List.of(
            new Spelling("int64", "0|-?[1-9]\\d{0,17}"),
            new Spelling("float64", "(?=.{1,16}$)-?(0|[1-9]\\d*)(\\.0|\\.\\d*[1-9])?"),
            new Spelling("bool", "true|false|True|False"),
            new Spelling("date", DAY),
            new Spelling("timestamp", TIME),
            new Spelling("timestamptz", TIME + "(Z|[+-]\\d\\d(:\\d\\d)?)"));

    /** By key, the value of each file. */
    private final Map<String, @Nullable String[]> texts = new LinkedHashMap<>();

    private final Map<String, String> types = new LinkedHashMap<>();
    private final List<Field> fields;
    private final int files;

    private record Spelling(String type, Pattern pattern) {
        Spelling(String type, String pattern) {
            this(type, Pattern.compile(pattern));
        }
    }

    /** @param givenTypes by column, the user's types */
    public PartitionColumns(List<Path> paths, Map<String, String> givenTypes, BufferAllocator allocator) {
        files = paths.size();
        for (int file = 0; file < files; file++) {
            Path path = paths.get(file);
            for (int depth = 0; depth < path.getNameCount() - 1; depth++) {
                String[] pair = path.getName(depth).toString().split("=", 2);
                if (pair.length == 2 && !pair[0].isEmpty()) {
                    texts.computeIfAbsent(unescape(pair[0]), key -> new String[paths.size()])[file] =
                            NULLS.contains(pair[1]) ? null : unescape(pair[1]);
                }
            }
        }
        texts.forEach((key, values) -> types.put(key, typeOf(key, givenTypes.get(key), paths, allocator)));
        try (VectorSchemaRoot typed = values(1, allocator)) {
            fields = typed.getSchema().getFields();
        }
    }

    private static String unescape(String text) {
        return URLDecoder.decode(
                NOT_AN_ESCAPE.matcher(text).replaceAll(found -> found.group().equals("+") ? "%2B" : "%25"), UTF_8);
    }

    /** In SQL's words, where {@code int8} has eight bytes. */
    private String typeOf(String key, @Nullable String given, List<Path> paths, BufferAllocator allocator) {
        List<String> present = Stream.of(Objects.requireNonNull(texts.get(key)))
                .filter(Objects::nonNull)
                .toList();
        String type = given != null
                ? given.strip().toLowerCase(Locale.ROOT).replaceFirst("^int8$", "tinyint")
                : SPELLINGS.stream()
                        .filter(spelling ->
                                !present.isEmpty() && present.stream().allMatch(spelling.pattern.asMatchPredicate()))
                        .map(Spelling::type)
                        .findFirst()
                        .orElse("text");
        try (VectorSchemaRoot typed = values(Map.of(key, type), 1, allocator)) {
            @Nullable String[] values = Objects.requireNonNull(texts.get(key));
            for (int file = 0; file < files; file++) {
                if (values[file] == null || !typed.getVector(0).isNull(file)) {
                    continue;
                } else if (given == null) {
                    return "text";
                }
                throw new DataException(
                        "its folder's " + key + "=" + values[file] + " is not of the type " + given,
                        paths.get(file).toString(),
                        null);
            }
        }
        return type;
    }

    public List<Field> fields() {
        return fields;
    }

    /** The values of each file in turn, on so many rows each, as a root of the caller's. */
    public VectorSchemaRoot values(int rowsPerFile, BufferAllocator allocator) {
        return values(types, rowsPerFile, allocator);
    }

    private VectorSchemaRoot values(Map<String, String> typesByKey, int rowsPerFile, BufferAllocator allocator) {
        List<FieldVector> vectors = new ArrayList<>();
        List<Output> casts = new ArrayList<>();
        int rows = files * rowsPerFile;
        try {
            typesByKey.forEach((key, type) -> {
                VarCharVector vector = new VarCharVector(key, allocator);
                vectors.add(vector);
                @Nullable String[] values = Objects.requireNonNull(texts.get(key));
                for (int row = 0; row < rows; row++) {
                    String value = values[row / rowsPerFile];
                    if (value != null) {
                        vector.setSafe(row, value.getBytes(UTF_8));
                    }
                }
                vector.setValueCount(rows);
                casts.add(new Item.Named(new Node.Cast(new Node.ColumnRef(key, true), type, true), key, true));
            });
            VectorSchemaRoot spelt = new VectorSchemaRoot(
                    vectors.stream().map(FieldVector::getField).toList(), vectors, rows);
            return casts.isEmpty()
                    ? spelt
                    : WindowPlan.of(casts.toArray(Output[]::new)).apply(spelt, allocator);
        } finally {
            vectors.forEach(FieldVector::close);
        }
    }
}
