package dev.mullion.io.folder;

import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.DecimalWidth;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.model.RequestException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * The type that holds two files' values of a column unchanged. Producers differ in the widths of numbers, offsets and
 * indices, in units of time, in what they put in a dictionary, in what they call a list's element, and in where they
 * promise no nulls; and one day's rows may lack a member of a struct, or any element of a list. Here a dictionary
 * column has the field of its values as its one child.
 *
 * <p>A finer unit of time has a shorter range, and a float64 lacks some integers, so {@link Widening} checks those.
 */
final class CommonType {
    /** Layouts of the same values, each of which holds all that those before it can. */
    private static final List<List<ArrowType>> LAYOUTS = List.of(
            List.of(ArrowType.Utf8.INSTANCE, ArrowType.Utf8View.INSTANCE, ArrowType.LargeUtf8.INSTANCE),
            List.of(ArrowType.Binary.INSTANCE, ArrowType.BinaryView.INSTANCE, ArrowType.LargeBinary.INSTANCE),
            List.of(ArrowType.List.INSTANCE, ArrowType.LargeList.INSTANCE));

    private CommonType() {}

    /** Null if there is none. It has the name and metadata of the first field that has a type. */
    static @Nullable Field of(Field a, Field b) {
        if (a.getType() instanceof ArrowType.Null || b.getType() instanceof ArrowType.Null) {
            return nullable(a.getType() instanceof ArrowType.Null ? b : a);
        }
        if ((a.getDictionary() == null) != (b.getDictionary() == null)) {
            return a.getDictionary() == null ? withDecoded(a, b) : withDecoded(b, a);
        }
        ArrowType type = marksOf(a).equals(marksOf(b)) ? widerOf(a, b) : null;
        List<Field> children = type == null ? null : childrenOf(a, b);
        // A map's entries stay a key and a value.
        if (children == null
                || (type instanceof ArrowType.Map
                        && children.get(0).getChildren().size() != 2)) {
            return null;
        }
        DictionaryEncoding encoding = a.getDictionary();
        if (encoding != null) {
            encoding = new DictionaryEncoding(encoding.getId(), encoding.isOrdered(), (ArrowType.Int) type);
        }
        return new Field(
                a.getName(),
                new FieldType(a.isNullable() || b.isNullable(), type, encoding, a.getMetadata()),
                children);
    }

    /** Plain values would lose the order of an ordered dictionary. */
    private static @Nullable Field withDecoded(Field plain, Field encoded) {
        return encoded.getDictionary().isOrdered()
                ? null
                : of(plain, nullable(encoded.getChildren().get(0)));
    }

    private static @Nullable ArrowType widerOf(Field a, Field b) {
        if (a.getDictionary() != null) {
            return a.getDictionary().isOrdered() == b.getDictionary().isOrdered()
                    ? widerOf(
                            a.getDictionary().getIndexType(), b.getDictionary().getIndexType())
                    : null;
        }
        return a.getType().equals(b.getType()) ? a.getType() : widerOf(a.getType(), b.getType());
    }

    private static @Nullable ArrowType widerOf(ArrowType a, ArrowType b) {
        if (a instanceof ArrowType.Int x && b instanceof ArrowType.Int y) {
            boolean signed = x.getIsSigned() || y.getIsSigned();
            int bits = Math.max(bitsFor(x, signed), bitsFor(y, signed));
            return bits > Long.SIZE ? null : new ArrowType.Int(bits, signed);
        } else if (a instanceof ArrowType.FloatingPoint && b instanceof ArrowType.FloatingPoint) {
            return Layout.widthOf(a) < Layout.widthOf(b) ? b : a;
        } else if ((a instanceof ArrowType.Int && b instanceof ArrowType.FloatingPoint)
                || (a instanceof ArrowType.FloatingPoint && b instanceof ArrowType.Int)) {
            return ValueType.FLOAT64.arrow();
        } else if (a instanceof ArrowType.Decimal x && b instanceof ArrowType.Decimal y) {
            boolean alike = x.getScale() == y.getScale() && x.getBitWidth() == y.getBitWidth();
            return !alike ? null : x.getPrecision() < y.getPrecision() ? b : a;
        } else if (a instanceof ArrowType.Timestamp x && b instanceof ArrowType.Timestamp y) {
            return Objects.equals(x.getTimezone(), y.getTimezone()) || nameOneZone(x, y) ? finerOf(a, b) : null;
        } else if (a.getTypeID() == b.getTypeID() && (a instanceof ArrowType.Time || a instanceof ArrowType.Duration)) {
            return finerOf(a, b);
        }
        return LAYOUTS.stream()
                .filter(layouts -> layouts.contains(a) && layouts.contains(b))
                .map(layouts -> layouts.indexOf(a) < layouts.indexOf(b) ? b : a)
                .findFirst()
                .orElse(null);
    }

    /** Producers write UTC as {@code UTC}, {@code Etc/UTC} or {@code +00:00}. */
    private static boolean nameOneZone(ArrowType.Timestamp a, ArrowType.Timestamp b) {
        ValueType first = ValueType.of(a);
        ValueType second = ValueType.of(b);
        try {
            return first.hasZone() == second.hasZone() && first.zone().equals(second.zone());
        } catch (RequestException unknownZone) {
            return false;
        }
    }

    private static int bitsFor(ArrowType.Int type, boolean signed) {
        return type.getIsSigned() == signed ? type.getBitWidth() : 2 * type.getBitWidth();
    }

    private static ArrowType finerOf(ArrowType a, ArrowType b) {
        return ValueType.of(a).nanosPerTick() > ValueType.of(b).nanosPerTick() ? b : a;
    }

    private static @Nullable List<Field> childrenOf(Field a, Field b) {
        List<Field> children = new ArrayList<>();
        for (int i = 0; i < a.getChildren().size(); i++) {
            int other = counterpart(a, i, b);
            Field own = a.getChildren().get(i);
            Field common = other < 0 ? nullable(own) : of(own, b.getChildren().get(other));
            if (common == null) {
                return null;
            }
            children.add(common);
        }
        for (int i = 0; i < b.getChildren().size(); i++) {
            if (counterpart(b, i, a) < 0) {
                children.add(nullable(b.getChildren().get(i)));
            }
        }
        return children;
    }

    /** Which child of another field of its kind goes with a field's own, or -1: in a struct, the one of the same name. */
    static int counterpart(Field field, int child, Field other) {
        if (!(field.getType() instanceof ArrowType.Struct)) {
            return child < other.getChildren().size() ? child : -1;
        }
        String name = field.getChildren().get(child).getName();
        long repeats = field.getChildren().subList(0, child).stream()
                .filter(earlier -> Objects.equals(name, earlier.getName()))
                .count();
        for (int i = 0; i < other.getChildren().size(); i++) {
            if (Objects.equals(name, other.getChildren().get(i).getName()) && repeats-- == 0) {
                return i;
            }
        }
        return -1;
    }

    static Field nullable(Field field) {
        return new Field(
                field.getName(),
                new FieldType(true, field.getType(), field.getDictionary(), field.getMetadata()),
                field.getChildren());
    }

    /** The metadata that is part of a type. */
    private static Map<String, String> marksOf(Field field) {
        Map<String, String> marks = new HashMap<>(field.getMetadata());
        marks.entrySet()
                .removeIf(entry -> entry.getValue().isEmpty()
                        || !(entry.getKey().startsWith("ARROW:extension:")
                                || entry.getKey().equals(DecimalWidth.KEY)));
        return marks;
    }
}
