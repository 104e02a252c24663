package dev.mullion.io;

import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.engine.plan.ColumnUse;
import dev.mullion.io.csv.ColumnTypes;
import dev.mullion.io.folder.CommonSchema.FileSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * CSV and JSON files are typed one by one, and one day's values may not show a column's type. This finds the types to
 * read such files with again, so that they agree with the others.
 */
final class TextRetyping {
    private static final String TEXT = "utf8";
    private static final long LARGEST_EXACT_FLOAT = 1L << 53;

    /** Types as they are shown, and the one of them that holds both as {@code --types} spells it. */
    private static final Map<Set<String>, String> WIDER = Map.of(
            Set.of("int64", "float64"), "float64",
            Set.of("int64", "decimal128(38, 0)"), "decimal(38,0)",
            Set.of("date32", "timestamp[us]"), "timestamp");

    private final List<FileSource> files;
    private final Map<String, List<Occurrence>> columns = new LinkedHashMap<>();
    private final Set<String> unread = new HashSet<>();

    private record Occurrence(int file, int position, Field field, boolean isTyped) {}

    private TextRetyping(List<FileSource> files, List<FileSchema> schemas, FileOptions options) {
        this.files = files;
        for (int file = 0; file < files.size(); file++) {
            FileSchema schema = schemas.get(file);
            List<Field> fields = schema.schema().getFields();
            for (int position = 0; position < fields.size(); position++) {
                Field field = fields.get(position);
                columns.computeIfAbsent(field.getName(), name -> new ArrayList<>())
                        .add(new Occurrence(file, position, schema.decoded(field), schema.givesTypeTo(field)));
            }
        }
        List<Field> table = columns.values().stream()
                .map(all -> typed(all).findFirst().orElse(all.get(0)).field)
                .toList();
        ColumnUse use = options.csv(false).useOf(table);
        for (int column = 0; column < table.size(); column++) {
            if (!use.read().contains(column)) {
                unread.add(table.get(column).getName());
            }
        }
    }

    /** For each file, the options to read it with, which are the given ones if nothing changes. */
    static List<FileOptions> of(List<FileSource> files, List<FileSchema> schemas, FileOptions options)
            throws IOException {
        TextRetyping retyping = new TextRetyping(files, schemas, options);
        List<FileOptions> all =
                new ArrayList<>(files.stream().map(file -> options).toList());
        for (Map.Entry<String, List<Occurrence>> column : retyping.columns.entrySet()) {
            String name = column.getKey();
            String type = options.types().containsKey(name) ? null : retyping.typeFor(name, column.getValue());
            for (Occurrence each : column.getValue()) {
                // Among text, a file whose values all looked like nulls may hold "NA" for Namibia.
                if (type != null
                        && files.get(each.file).isText()
                        && (each.isTyped ? !isOf(each.field, type) : type.equals(TEXT))) {
                    all.set(each.file, all.get(each.file).withType(name, type));
                }
            }
        }
        return all;
    }

    /** As in one file, a column whose type is in doubt passes through as text if the plan does not read it. */
    private @Nullable String typeFor(String name, List<Occurrence> column) throws IOException {
        Set<String> types =
                Set.copyOf(typed(column).map(each -> TypeNames.of(each.field)).toList());
        if (types.size() <= 1) {
            return types.contains(TEXT) ? TEXT : null;
        }
        String wider = WIDER.get(types);
        if (wider != null && !(wider.equals("float64") && floatsWouldLoseDigits(column))) {
            return wider;
        }
        boolean canBeText = typed(column)
                .allMatch(each -> files.get(each.file).isText()
                        && each.field.getChildren().isEmpty());
        return canBeText && unread.contains(name) ? TEXT : null;
    }

    private boolean floatsWouldLoseDigits(List<Occurrence> column) throws IOException {
        for (Occurrence each : typed(column)
                .filter(each -> files.get(each.file).isText()
                        && TypeNames.of(each.field).equals("int64"))
                .toList()) {
            try (ArrowReader reader = files.get(each.file).open(Set.of(each.position))) {
                BigIntVector values =
                        (BigIntVector) reader.getVectorSchemaRoot().getVector(0);
                while (reader.loadNextBatch()) {
                    for (int row = 0; row < values.getValueCount(); row++) {
                        long value = values.isNull(row) ? 0 : values.get(row);
                        if (value > LARGEST_EXACT_FLOAT || value < -LARGEST_EXACT_FLOAT) {
                            return true;
                        }
                    }
                }
            }
        }
        return false;
    }

    private static boolean isOf(Field field, String type) {
        return field.getType().equals(ColumnTypes.field("", type).getType());
    }

    private static Stream<Occurrence> typed(List<Occurrence> column) {
        return column.stream().filter(Occurrence::isTyped);
    }
}
