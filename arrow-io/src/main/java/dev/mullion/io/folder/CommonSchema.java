package dev.mullion.io.folder;

import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.engine.plan.SchemaMetadata;
import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The columns of many files, matched by name and in the order of their first appearance. Every dictionary gets an id of
 * its own, since each file numbers its own as it likes.
 */
public final class CommonSchema {
    private final Map<Key, Column> columns = new LinkedHashMap<>();
    private final List<Map<Key, Integer>> positions = new ArrayList<>();
    /** Each column as the files that give it a type have it. */
    private final Map<Key, List<Column>> stored = new HashMap<>();

    private final List<FileSchema> files;
    private final List<Key> keys;
    private final Map<Long, Field> dictionaries = new HashMap<>();
    private final Schema schema;

    /**
     * A file's columns.
     *
     * @param dictionaries by id, the field of each one's values
     * @param untyped the columns whose type is only a default, as they have no value
     */
    public record FileSchema(String name, Schema schema, Map<Long, Field> dictionaries, Set<String> untyped) {
        public static FileSchema of(String name, Schema schema, DictionaryProvider provider, Set<String> untyped) {
            Map<Long, Field> dictionaries = new HashMap<>();
            provider.getDictionaryIds()
                    .forEach(id ->
                            dictionaries.put(id, provider.lookup(id).getVector().getField()));
            return new FileSchema(name, schema, dictionaries, untyped);
        }

        public boolean givesTypeTo(Field column) {
            return !untyped.contains(column.getName()) && !(column.getType() instanceof ArrowType.Null);
        }

        /** The field with its values' type in place of a dictionary's indices. */
        public Field decoded(Field field) {
            Field values = field.getDictionary() == null ? field : valuesOf(field);
            return new Field(field.getName(), values.getFieldType(), values.getChildren());
        }

        private Field valuesOf(Field encoded) {
            return Objects.requireNonNull(
                    dictionaries.get(encoded.getDictionary().getId()));
        }

        /** The field as {@link CommonType} takes it. */
        private Field withValuesAsChildren(Field field) {
            List<Field> children = field.getDictionary() == null ? field.getChildren() : List.of(valuesOf(field));
            return new Field(
                    field.getName(),
                    field.getFieldType(),
                    children.stream().map(this::withValuesAsChildren).toList());
        }
    }

    /** @param repeat how many earlier columns of the file have the same name */
    private record Key(String name, int repeat) {}

    /** @param file the first that gave the column a type */
    private record Column(Field field, FileSchema file) {}

    /** @param added columns that follow the files' own, unless every file has one of that name */
    public CommonSchema(List<FileSchema> files, List<Field> added) {
        this.files = List.copyOf(files);
        files.forEach(this::add);
        FileSchema folders = new FileSchema("the folders' names", new Schema(added), Map.of(), Set.of());
        for (Field field : added) {
            Key key = new Key(field.getName(), 0);
            if (!positions.stream().allMatch(own -> own.containsKey(key))) {
                merge(key, field, folders);
            }
        }
        keys = List.copyOf(columns.keySet());
        List<Field> fields = new ArrayList<>();
        columns.forEach((key, column) -> fields.add(renumbered(
                column.field, column.field.isNullable() || !positions.stream().allMatch(own -> own.containsKey(key)))));
        Schema first = files.get(0).schema;
        List<Integer> slots = IntStream.range(0, fields.size()).boxed().toList();
        schema = new Schema(fields, SchemaMetadata.of(first, fields, slots, files.size() == 1));
    }

    private void add(FileSchema file) {
        Map<String, Integer> repeats = new HashMap<>();
        Map<Key, Integer> own = new HashMap<>();
        List<Field> fields = file.schema.getFields();
        for (int position = 0; position < fields.size(); position++) {
            Field field = fields.get(position);
            String name = Objects.requireNonNullElse(field.getName(), "");
            Key key = new Key(name, repeats.merge(name, 1, Integer::sum) - 1);
            if (file.givesTypeTo(field)) {
                merge(key, field, file);
                own.put(key, position);
            } else {
                columns.putIfAbsent(key, new Column(file.withValuesAsChildren(field), file));
            }
        }
        positions.add(own);
    }

    private void merge(Key key, Field given, FileSchema file) {
        Column own = new Column(file.withValuesAsChildren(given), file);
        List<Column> all = stored.computeIfAbsent(key, unused -> new ArrayList<>());
        all.add(own);
        Column known = columns.get(key);
        if (known == null || all.size() == 1) {
            columns.put(key, own);
            return;
        }
        Field common = CommonType.of(known.field, own.field);
        if (common == null) {
            Column other = all.stream()
                    .filter(earlier -> CommonType.of(earlier.field, own.field) == null)
                    .findFirst()
                    .orElse(known);
            throw new DataException(conflict(key, other, own)
                    + "; CSV and JSON files can be given one type, as with --types " + key.name + "=text");
        }
        columns.put(key, new Column(common, known.file));
    }

    /** The error for a file with a value that its column's common type lacks. */
    DataException misfit(int file, int column) {
        Key key = keys.get(column);
        List<Column> all = Objects.requireNonNull(stored.get(key));
        // A file without the column has its folder's, which comes last.
        Column own = all.stream()
                .filter(each -> each.file.name.equals(files.get(file).name))
                .findFirst()
                .orElse(all.get(all.size() - 1));
        String common = describe(Objects.requireNonNull(columns.get(key)).field);
        Column other = all.stream()
                .filter(each -> !describe(each.field).equals(describe(own.field)))
                .max(Comparator.comparing(each -> describe(each.field).equals(common)))
                .orElseThrow();
        return new DataException(
                conflict(key, own, other) + ", and the first has a value that " + common + " cannot hold");
    }

    private static String conflict(Key key, Column first, Column second) {
        String ours = describe(first.field);
        String theirs = describe(second.field);
        return "column \"" + key.name + "\" is " + ours + " in " + first.file.name + ", but "
                + (theirs.equals(ours) ? "another kind of " : "") + theirs + " in " + second.file.name;
    }

    private static String describe(Field field) {
        return field.getDictionary() == null
                ? TypeNames.of(field)
                : "dictionary<" + describe(field.getChildren().get(0)) + ">";
    }

    private Field renumbered(Field field, boolean nullable) {
        List<Field> children = field.getChildren().stream()
                .map(child -> renumbered(child, child.isNullable()))
                .toList();
        DictionaryEncoding encoding = field.getDictionary();
        if (encoding != null) {
            encoding = new DictionaryEncoding(dictionaries.size(), encoding.isOrdered(), encoding.getIndexType());
            dictionaries.put(encoding.getId(), children.get(0));
        }
        return new Field(
                field.getName(),
                new FieldType(nullable, field.getType(), encoding, field.getMetadata()),
                encoding == null ? children : List.of());
    }

    /** Pairs of names that differ only in case, and that no file has both of. */
    public List<String> nearMisses() {
        Map<String, Key> byLowerCase = new HashMap<>();
        List<String> pairs = new ArrayList<>();
        for (Key key : keys) {
            Key other = byLowerCase.putIfAbsent(key.name.toLowerCase(Locale.ROOT), key);
            if (other != null
                    && !other.name.equals(key.name)
                    && positions.stream().noneMatch(own -> own.containsKey(key) && own.containsKey(other))) {
                pairs.add("\"" + other.name + "\" and \"" + key.name + "\"");
            }
        }
        return pairs;
    }

    public Schema schema() {
        return schema;
    }

    /** The field of a dictionary's values. */
    Field dictionary(long id) {
        return Objects.requireNonNull(dictionaries.get(id));
    }

    /** Where a file has a column's values, or -1 if it has none. */
    public int positionIn(int file, int column) {
        return positions.get(file).getOrDefault(keys.get(column), -1);
    }
}
