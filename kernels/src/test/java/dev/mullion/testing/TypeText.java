package dev.mullion.testing;

import dev.mullion.model.U4;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Arrow types from text.
 *
 * <pre>{@code
 * null bool u4 int8 ... uint64 float16 float32 float64 decimal128(12, 2) decimal256(50, 2)
 * date32 date64 time[ms] timestamp[us] timestamp[s, Europe/Oslo] duration[ns] interval[month_day_nano]
 * utf8 large_utf8 utf8_view binary large_binary binary_view fixed_size_binary(3)
 * list<T> large_list<T> list_view<T> large_list_view<T> fixed_size_list(2)<T> struct<T, U> map<K, V>
 * sparse_union<T, U> dense_union<T, U> run_end_encoded<int32, T> extension(name)<T>
 * dictionary<T> dictionary<uint8, T> ordered_dictionary<T>
 * }</pre>
 *
 * A dictionary lists its values by first appearance. Struct fields and union members are named f0, f1 and so on.
 */
public final class TypeText {
    private static final Pattern HEAD = Pattern.compile("\\s*(\\w+)(?:[(\\[](.*?)[)\\]])?");

    private final String text;
    private int position;
    private long nextDictionaryId;

    private TypeText(String text, long firstDictionaryId) {
        this.text = text;
        this.nextDictionaryId = firstDictionaryId;
    }

    /** A nullable field. */
    public static Field parse(String name, String type, long firstDictionaryId) {
        return new TypeText(type, firstDictionaryId).field(name);
    }

    private Field field(String name) {
        Matcher head = HEAD.matcher(text).region(position, text.length());
        if (!head.lookingAt()) {
            throw new IllegalArgumentException("not a type: " + text);
        }
        position = head.end();
        String kind = head.group(1);
        String[] parameters =
                head.group(2) == null ? new String[0] : head.group(2).split(",\\s*", -1);
        List<Field> children = new ArrayList<>();
        if (text.startsWith("<", position)) {
            while (text.charAt(position++) != '>') {
                children.add(field("f" + children.size()));
            }
        }
        return switch (kind) {
            case "u4" -> U4.field(name);
            case "dictionary", "ordered_dictionary" -> dictionary(name, children, kind.startsWith("ordered"));
            case "extension" -> {
                Field storage = children.get(0);
                Map<String, String> metadata =
                        Map.of("ARROW:extension:name", parameters[0], "ARROW:extension:metadata", "");
                yield new Field(name, new FieldType(true, storage.getType(), null, metadata), storage.getChildren());
            }
            case "map" -> {
                List<Field> entry =
                        List.of(renamed(children.get(0), "key", false), renamed(children.get(1), "value", true));
                Field entries = new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), entry);
                yield new Field(name, FieldType.nullable(new ArrowType.Map(false)), List.of(entries));
            }
            case "run_end_encoded" ->
                new Field(
                        name,
                        FieldType.nullable(ArrowType.RunEndEncoded.INSTANCE),
                        List.of(renamed(children.get(0), "run_ends", false), renamed(children.get(1), "values", true)));
            default -> new Field(name, FieldType.nullable(type(kind, parameters, children.size())), children);
        };
    }

    private Field dictionary(String name, List<Field> children, boolean ordered) {
        ArrowType.Int index =
                children.size() == 2 ? (ArrowType.Int) children.get(0).getType() : new ArrowType.Int(32, true);
        Field values = children.get(children.size() - 1);
        DictionaryEncoding encoding = new DictionaryEncoding(nextDictionaryId++, ordered, index);
        return new Field(name, new FieldType(true, values.getType(), encoding), values.getChildren());
    }

    private static Field renamed(Field field, String name, boolean nullable) {
        return new Field(
                name,
                new FieldType(nullable, field.getType(), field.getDictionary(), field.getMetadata()),
                field.getChildren());
    }

    private static ArrowType type(String kind, String[] parameters, int children) {
        return switch (kind) {
            case "null" -> ArrowType.Null.INSTANCE;
            case "bool" -> ArrowType.Bool.INSTANCE;
            case "int8", "int16", "int32", "int64" -> new ArrowType.Int(Integer.parseInt(kind.substring(3)), true);
            case "uint8", "uint16", "uint32", "uint64" -> new ArrowType.Int(Integer.parseInt(kind.substring(4)), false);
            case "float16" -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
            case "float32" -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case "float64" -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case "decimal128", "decimal256" ->
                new ArrowType.Decimal(
                        Integer.parseInt(parameters[0]),
                        Integer.parseInt(parameters[1]),
                        Integer.parseInt(kind.substring(7)));
            case "date32" -> new ArrowType.Date(DateUnit.DAY);
            case "date64" -> new ArrowType.Date(DateUnit.MILLISECOND);
            case "time" -> new ArrowType.Time(unit(parameters[0]), parameters[0].matches("m?s") ? 32 : 64);
            case "timestamp" ->
                new ArrowType.Timestamp(unit(parameters[0]), parameters.length > 1 ? parameters[1] : null);
            case "duration" -> new ArrowType.Duration(unit(parameters[0]));
            case "interval" -> new ArrowType.Interval(IntervalUnit.valueOf(parameters[0].toUpperCase(Locale.ROOT)));
            case "utf8" -> ArrowType.Utf8.INSTANCE;
            case "large_utf8" -> ArrowType.LargeUtf8.INSTANCE;
            case "utf8_view" -> ArrowType.Utf8View.INSTANCE;
            case "binary" -> ArrowType.Binary.INSTANCE;
            case "large_binary" -> ArrowType.LargeBinary.INSTANCE;
            case "binary_view" -> ArrowType.BinaryView.INSTANCE;
            case "fixed_size_binary" -> new ArrowType.FixedSizeBinary(Integer.parseInt(parameters[0]));
            case "list" -> ArrowType.List.INSTANCE;
            case "large_list" -> ArrowType.LargeList.INSTANCE;
            case "list_view" -> ArrowType.ListView.INSTANCE;
            case "large_list_view" -> ArrowType.LargeListView.INSTANCE;
            case "fixed_size_list" -> new ArrowType.FixedSizeList(Integer.parseInt(parameters[0]));
            case "struct" -> ArrowType.Struct.INSTANCE;
            case "sparse_union" ->
                new ArrowType.Union(
                        UnionMode.Sparse, IntStream.range(0, children).toArray());
            case "dense_union" ->
                new ArrowType.Union(
                        UnionMode.Dense, IntStream.range(0, children).toArray());
            default -> throw new IllegalArgumentException("not a type: " + kind);
        };
    }

    private static TimeUnit unit(String name) {
        return TimeUnit.fromFlatbufID((short) List.of("s", "ms", "us", "ns").indexOf(name));
    }
}
