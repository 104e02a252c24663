package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.io.parquet.write.Step.ListLayout;
import dev.mullion.model.RequestException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.ArrowType.ArrowTypeID;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;

/** An Arrow schema as Parquet's: the footer's elements and key-value entries, and the way to each column's values. */
final class FileSchema {
    private static final String FIELD_ID = "PARQUET:field_id";

    final List<SchemaElement> elements = new ArrayList<>();
    final List<Column> columns = new ArrayList<>();
    final Set<Long> dictionaryIds = new HashSet<>();

    private final DictionaryProvider dictionaries;

    /** The Arrow schema in the shape of Parquet's: runs and dictionaries have the types of their values. */
    private final Schema arrowSchema;

    /** A place in the schema, with the steps that lead there and the levels of a value that is present. */
    private record Place(int field, List<String> path, List<Step> steps, int definition, int repetition) {
        Place named(String name) {
            return new Place(field, with(path, name), steps, definition, repetition);
        }

        Place after(Step step) {
            return new Place(field, path, with(steps, step), definition, repetition);
        }

        Place optional() {
            return new Place(field, path, steps, definition + 1, repetition);
        }

        Place repeated(ListLayout layout, int width) {
            Step step = new Step.Elements(layout, width, definition, repetition + 1);
            return new Place(field, path, with(steps, step), definition + 1, repetition + 1);
        }

        RequestException refusal(String what) {
            return new RequestException("column \"" + String.join(".", path) + "\": Parquet cannot hold " + what
                    + "; leave the column out, or write an Arrow file");
        }

        private static <T> List<T> with(List<T> list, T last) {
            List<T> longer = new ArrayList<>(list);
            longer.add(last);
            return longer;
        }
    }

    /** @throws RequestException if Parquet cannot hold the table, or readers could not read it back */
    FileSchema(Schema schema, DictionaryProvider dictionaries) {
        this.dictionaries = dictionaries;
        List<Field> fields = schema.getFields();
        if (fields.isEmpty()) {
            throw new RequestException("Parquet cannot hold a table with no columns");
        }
        elements.add(new SchemaElement("schema").setNum_children(fields.size()));
        List<Field> stored = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            if (!names.add(nameOf(field))) {
                throw new RequestException("column \"" + nameOf(field) + "\" (" + TypeNames.of(field)
                        + "): Parquet cannot hold two columns of one name; rename one, or write an Arrow file");
            }
            stored.add(add(field, new Place(stored.size(), List.of(nameOf(field)), List.of(), 0, 0), false));
        }
        Map<String, String> entries = new LinkedHashMap<>(schema.getCustomMetadata());
        entries.remove(ArrowSchemaEntry.KEY);
        arrowSchema = new Schema(stored, entries);
    }

    /** The footer's entries, once all rows are written. */
    List<KeyValue> metadata() {
        List<KeyValue> entries = new ArrayList<>();
        arrowSchema.getCustomMetadata().forEach((key, value) -> entries.add(new KeyValue(key).setValue(value)));
        entries.add(ArrowSchemaEntry.of(arrowSchema, columns));
        return entries;
    }

    /** Adds a field's elements and columns, and returns it as it stands in {@link #arrowSchema}. */
    private Field add(Field field, Place parent, boolean isKey) {
        boolean optional = !isKey && isNullable(field);
        Step nulls = new Step.Nulls(parent.definition, !optional);
        Place place = optional ? parent.optional() : parent;
        Map<String, String> entries = new LinkedHashMap<>(field.getMetadata());
        Field values = field;
        while (values.getDictionary() != null || isRuns(values)) {
            place = isRuns(values)
                    ? place.after(new Step.Runs(
                            Layout.widthOf(values.getChildren().get(0).getType())))
                    : place.after(nulls).after(lookup(values.getDictionary()));
            values = decoded(values);
            values.getMetadata().forEach(entries::putIfAbsent);
        }
        place = place.after(nulls);

        SchemaElement element = new SchemaElement(place.path.get(place.path.size() - 1))
                .setRepetition_type(optional ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
        String id = entries.get(FIELD_ID);
        if (id != null && id.matches("\\d{1,9}")) {
            element.setField_id(Integer.parseInt(id));
        }
        elements.add(element);
        ArrowType type = Layout.storage(values);
        List<Field> children = switch (type.getTypeID()) {
            case Struct -> addStruct(values, element, place);
            case Map -> addMap(values.getChildren().get(0), element, place);
            case List -> addList(values, element, place.repeated(ListLayout.OFFSETS, 4));
            case LargeList -> addList(values, element, place.repeated(ListLayout.OFFSETS, 8));
            case ListView -> addList(values, element, place.repeated(ListLayout.VIEWS, 4));
            case LargeListView -> addList(values, element, place.repeated(ListLayout.VIEWS, 8));
            case FixedSizeList -> {
                int size = ((ArrowType.FixedSizeList) type).getListSize();
                yield addList(values, element, place.repeated(ListLayout.FIXED, size));
            }
            default -> addLeaf(values, entries, element, place);
        };
        return new Field(nameOf(field), new FieldType(optional, type, field.getDictionary(), entries), children);
    }

    private List<Field> addStruct(Field struct, SchemaElement element, Place place) {
        if (struct.getChildren().isEmpty()) {
            throw place.refusal("a struct with no fields");
        }
        element.setNum_children(struct.getChildren().size());
        List<Field> stored = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Field child : struct.getChildren()) {
            if (!names.add(nameOf(child))) {
                throw place.refusal("a struct with two fields named \"" + nameOf(child) + "\"");
            }
            stored.add(add(child, place.named(nameOf(child)).after(new Step.Member(stored.size())), false));
        }
        return stored;
    }

    private List<Field> addList(Field list, SchemaElement element, Place inside) {
        element.setNum_children(1)
                .setLogicalType(LogicalType.LIST(new ListType()))
                .setConverted_type(ConvertedType.LIST);
        elements.add(repeatedGroup("list", 1));
        return List.of(add(list.getChildren().get(0), inside.named("list").named("element"), false));
    }

    private List<Field> addMap(Field entry, SchemaElement element, Place place) {
        element.setNum_children(1)
                .setLogicalType(LogicalType.MAP(new MapType()))
                .setConverted_type(ConvertedType.MAP);
        elements.add(repeatedGroup("key_value", 2));
        Place inside = place.repeated(ListLayout.OFFSETS, 4).named("key_value");
        Field key = add(entry.getChildren().get(0), inside.named("key").after(new Step.Member(0)), true);
        Field value = add(entry.getChildren().get(1), inside.named("value").after(new Step.Member(1)), false);
        return List.of(new Field(nameOf(entry), FieldType.notNullable(ArrowType.Struct.INSTANCE), List.of(key, value)));
    }

    private List<Field> addLeaf(Field values, Map<String, String> entries, SchemaElement element, Place place) {
        ArrowType type = Layout.storage(values);
        LeafType leaf = LeafType.of(type, entries.get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME));
        if (leaf == null) {
            throw place.refusal("the type " + TypeNames.of(values));
        } else if (type instanceof ArrowType.Null && element.getRepetition_type() == FieldRepetitionType.REQUIRED) {
            throw place.refusal("a map whose keys have the type null");
        }
        leaf.describeIn(element);
        columns.add(new Column(
                place.path, place.field, place.steps, place.definition, place.repetition, leaf, new ColumnSurvey()));
        return List.of();
    }

    private Step lookup(DictionaryEncoding encoding) {
        dictionaryIds.add(encoding.getId());
        ArrowType.Int index = encoding.getIndexType();
        return new Step.Lookup(encoding.getId(), new ValueReader.Numbers(index.getBitWidth() / 8, index.getIsSigned()));
    }

    /** The field of a dictionary's or of runs' values. */
    private Field decoded(Field field) {
        return isRuns(field)
                ? field.getChildren().get(1)
                : dictionaries.lookup(field.getDictionary().getId()).getVector().getField();
    }

    /** Runs have their nulls among their values, and the null type has nothing else. */
    private boolean isNullable(Field field) {
        return field.isNullable()
                || (isRuns(field) && isNullable(decoded(field)))
                || Layout.storage(field.getDictionary() == null ? field : decoded(field)) instanceof ArrowType.Null;
    }

    private static boolean isRuns(Field field) {
        return field.getDictionary() == null && Layout.storage(field).getTypeID() == ArrowTypeID.RunEndEncoded;
    }

    private static SchemaElement repeatedGroup(String name, int children) {
        return new SchemaElement(name)
                .setRepetition_type(FieldRepetitionType.REPEATED)
                .setNum_children(children);
    }

    private static String nameOf(Field field) {
        return Objects.requireNonNullElse(field.getName(), "");
    }
}
