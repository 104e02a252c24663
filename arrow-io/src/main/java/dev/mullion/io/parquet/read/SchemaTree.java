package dev.mullion.io.parquet.read;

import dev.mullion.engine.column.layout.Layout;
import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Turns the footer's flat list of schema elements into columns, by the format's rules for lists and maps of any age. */
final class SchemaTree {
    /** The levels of nesting that an Arrow type may have. A list takes two levels in Parquet's schema. */
    static final int MAX_DEPTH = 64;

    private int leafCount;

    private SchemaTree() {}

    private record Element(SchemaElement stored, String path, List<Element> children) {
        String name() {
            return stored.name;
        }

        boolean is(FieldRepetitionType repetition) {
            return Objects.requireNonNullElse(stored.repetition_type, FieldRepetitionType.REQUIRED) == repetition;
        }

        boolean wrapsRepeated() {
            return children.size() == 1 && children.get(0).is(FieldRepetitionType.REPEATED);
        }

        boolean isList() {
            return stored.converted_type == ConvertedType.LIST
                    || (stored.isSetLogicalType() && stored.logicalType.isSetLIST());
        }

        boolean isMap() {
            return stored.converted_type == ConvertedType.MAP
                    || stored.converted_type == ConvertedType.MAP_KEY_VALUE
                    || (stored.isSetLogicalType() && stored.logicalType.isSetMAP());
        }
    }

    /** Where a node lies, and the field of the {@link StoredSchema} that lies there too. */
    private record Place(
            String name,
            boolean nullable,
            int definition,
            int repetition,
            int depth,
            @Nullable Field hint) {
        Place optional() {
            return new Place(name, true, definition + 1, repetition, depth, hint);
        }

        Place member(String member, @Nullable Field stored) {
            return new Place(member, false, definition, repetition, depth + 1, stored);
        }

        /** Parquet prescribes the names inside a list, so the hint knows the original. */
        Place element(String element) {
            Field stored = hint != null && isList(hint) ? hint.getChildren().get(0) : null;
            return new Place(
                    stored == null ? element : stored.getName(),
                    false,
                    definition + 1,
                    repetition + 1,
                    depth + 1,
                    stored);
        }

        private static boolean isList(Field field) {
            return field.getChildren().size() == 1 && !(Layout.storage(field) instanceof ArrowType.Struct);
        }
    }

    /** @param hints the stored schema's fields, which count only if they have the columns' names */
    static List<Node> columns(List<SchemaElement> elements, List<Field> hints) {
        Damage.unless(!elements.isEmpty(), "it has no schema");
        Iterator<SchemaElement> rest = elements.iterator();
        List<Element> columns = children(rest.next(), "", rest, 0);
        Damage.unless(!rest.hasNext(), "its schema has elements that belong to no column");
        Place root = new Place("", false, 0, 0, 0, null);
        return new SchemaTree().members(columns, root, haveSameNames(columns, hints) ? hints : List.of());
    }

    private static List<Element> children(SchemaElement group, String prefix, Iterator<SchemaElement> rest, int depth) {
        checkDepth(depth / 2);
        List<Element> children = new ArrayList<>();
        for (int i = 0; i < group.num_children; i++) {
            Damage.unless(rest.hasNext(), "its schema ends inside a group");
            SchemaElement child = rest.next();
            String path = prefix + child.name;
            children.add(new Element(child, path, children(child, path + ".", rest, depth + 1)));
        }
        return children;
    }

    private static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new DataException("a column's type is nested more than " + MAX_DEPTH + " deep");
        }
    }

    private static boolean haveSameNames(List<Element> elements, List<Field> hints) {
        boolean same = elements.size() == hints.size();
        for (int i = 0; same && i < hints.size(); i++) {
            same = elements.get(i).name().equals(hints.get(i).getName());
        }
        return same;
    }

    private List<Node> members(List<Element> elements, Place parent, List<Field> hints) {
        List<Node> members = new ArrayList<>();
        for (int i = 0; i < elements.size(); i++) {
            Element element = elements.get(i);
            members.add(node(element, parent.member(element.name(), hints.isEmpty() ? null : hints.get(i))));
        }
        return members;
    }

    /** A repeated element that no annotation claims is a list that is never null, of values that never are. */
    private Node node(Element element, Place place) {
        if (element.is(FieldRepetitionType.REPEATED)) {
            return repeated(element, place, ArrowType.List.INSTANCE, value(element, place.element(element.name())));
        }
        return value(element, element.is(FieldRepetitionType.OPTIONAL) ? place.optional() : place);
    }

    /** An element whose own repetition the place has accounted for. */
    private Node value(Element element, Place place) {
        checkDepth(place.depth);
        if (element.children.isEmpty()) {
            return leaf(element, place);
        } else if (element.wrapsRepeated() && element.isList()) {
            return list(element, place);
        } else if (element.wrapsRepeated() && element.isMap()) {
            return map(element, place);
        }
        List<Field> hints = place.hint == null ? List.of() : place.hint.getChildren();
        return struct(element, place, haveSameNames(element.children, hints) ? hints : List.of());
    }

    private Node list(Element list, Place place) {
        Element repeated = list.children.get(0);
        boolean hasTwoLevels = repeated.children.size() != 1
                || repeated.wrapsRepeated()
                || repeated.name().equals("array")
                || repeated.name().equals(list.name() + "_tuple");
        Element item = hasTwoLevels ? repeated : repeated.children.get(0);
        Place inside = place.element(item.name());
        return repeated(list, place, ArrowType.List.INSTANCE, hasTwoLevels ? value(item, inside) : node(item, inside));
    }

    /** What Arrow's map cannot hold, such as keys alone or keys that may be null, is a list. */
    private Node map(Element map, Place place) {
        Element entries = map.children.get(0);
        if (entries.children.size() != 2 || !entries.children.get(0).is(FieldRepetitionType.REQUIRED)) {
            return list(map, place);
        }
        Place inside = place.element(entries.name());
        checkDepth(inside.depth);
        List<Field> hints = inside.hint == null ? List.of() : inside.hint.getChildren();
        return repeated(
                map, place, new ArrowType.Map(false), struct(entries, inside, hints.size() == 2 ? hints : List.of()));
    }

    private static Node repeated(Element element, Place place, ArrowType plain, Node item) {
        return new Node.Repeated(field(element, place, plain, List.of(item)), place.definition, place.repetition, item);
    }

    private Node struct(Element element, Place place, List<Field> hints) {
        List<Node> members = members(element.children, place, hints);
        Field field = field(element, place, ArrowType.Struct.INSTANCE, members);
        return new Node.Struct(field, place.definition, place.repetition, members);
    }

    private Node leaf(Element element, Place place) {
        try {
            Damage.unless(element.stored.isSetType(), "it has neither a type nor members");
            ArrowType plain = LeafTypes.of(element.stored);
            Map<String, String> metadata = metadata(element);
            String extension = LeafTypes.extension(element.stored);
            if (extension != null) {
                metadata.put(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME, extension);
                metadata.put(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA, "");
            }
            FieldType type = new FieldType(
                    place.nullable || plain instanceof ArrowType.Null,
                    StoredSchema.type(plain, place.hint),
                    StoredSchema.dictionary(plain, place.hint, leafCount),
                    metadata);
            Field field = StoredSchema.annotate(new Field(place.name, type, List.of()), place.hint);
            return new Node.Leaf(field, place.definition, place.repetition, leafCount++, element.path, element.stored);
        } catch (Damage | DataException e) {
            throw Damage.at("column \"" + element.path + "\"", e);
        }
    }

    private static Field field(Element element, Place place, ArrowType plain, List<Node> children) {
        FieldType type = new FieldType(place.nullable, StoredSchema.type(plain, place.hint), null, metadata(element));
        return StoredSchema.annotate(
                new Field(place.name, type, children.stream().map(Node::field).toList()), place.hint);
    }

    private static Map<String, String> metadata(Element element) {
        Map<String, String> metadata = new HashMap<>();
        if (element.stored.isSetField_id() && element.stored.field_id >= 0) {
            metadata.put("PARQUET:field_id", Integer.toString(element.stored.field_id));
        }
        return metadata;
    }
}
