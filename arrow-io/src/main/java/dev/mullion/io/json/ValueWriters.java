package dev.mullion.io.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.mullion.io.text.Cells;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Makes a writer for each vector of a batch. What JSON has no type for is a string, spelled as by {@link Cells}: so are
 * {@code "NaN"}, {@code "Infinity"} and {@code "-Infinity"}. A map is an object, with its keys as text.
 */
record ValueWriters(JsonGenerator json, DictionaryProvider dictionaries) {
    interface ValueWriter {
        void write(int row) throws IOException;
    }

    /** The slots of one list's items. */
    private record Items(long start, long end) {}

    ValueWriter object(List<Field> fields, List<FieldVector> vectors) {
        SerializedString[] keys = fields.stream()
                .map(field -> new SerializedString(field.getName()))
                .toArray(SerializedString[]::new);
        List<ValueWriter> values = all(fields, vectors);
        return row -> {
            json.writeStartObject();
            for (int i = 0; i < keys.length; i++) {
                json.writeFieldName(keys[i]);
                values.get(i).write(row);
            }
            json.writeEndObject();
        };
    }

    private List<ValueWriter> all(List<Field> fields, List<FieldVector> vectors) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> of(fields.get(i), vectors.get(i)))
                .toList();
    }

    private ValueWriter of(Field field, FieldVector vector) {
        if (vector instanceof ExtensionTypeVector<?> extension) {
            FieldVector storage = extension.getUnderlyingVector();
            return of(storage.getField(), storage);
        } else if (vector instanceof RunEndEncodedVector runs) {
            ValueWriter values = of(field.getChildren().get(1), runs.getValuesVector());
            return row -> values.write(runs.getPhysicalIndex(row));
        } else if (field.getType() instanceof ArrowType.Union union) {
            return union(union, vector, all(field.getChildren(), vector.getChildrenFromFields()));
        }
        ValueWriter values = field.getDictionary() == null ? values(field, vector) : decoded(field, vector);
        return row -> {
            if (vector.isNull(row)) {
                json.writeNull();
            } else {
                values.write(row);
            }
        };
    }

    private ValueWriter decoded(Field field, FieldVector indices) {
        FieldVector dictionary =
                dictionaries.lookup(field.getDictionary().getId()).getVector();
        ValueWriter values = of(dictionary.getField(), dictionary);
        return row -> values.write((int) ((BaseIntVector) indices).getValueAsLong(row));
    }

    private ValueWriter values(Field field, FieldVector vector) {
        return switch (field.getType().getTypeID()) {
            case Struct -> object(field.getChildren(), vector.getChildrenFromFields());
            case List, LargeList, ListView, LargeListView, FixedSizeList -> array(field, vector);
            case Map -> map(field, vector);
            default -> scalar(field, vector);
        };
    }

    private ValueWriter scalar(Field field, FieldVector vector) {
        Cells.Column cells = Cells.of(field, vector, dictionaries);
        ValueWriter number = row -> json.writeNumber(cells.text(row));
        return switch (field.getType().getTypeID()) {
            case Bool -> row -> json.writeBoolean(((BitVector) vector).get(row) != 0);
            case Int ->
                vector instanceof UInt8Vector
                        ? number
                        : row -> json.writeNumber(((BaseIntVector) vector).getValueAsLong(row));
            case Decimal -> number;
            case FloatingPoint -> floats((FloatingPointVector) vector, number);
            case Utf8, LargeUtf8, Utf8View ->
                row -> json.writeString(new String(((VariableWidthFieldVector) vector).get(row), UTF_8));
            default ->
                vector instanceof IntervalMonthDayNanoVector intervals
                        ? row -> json.writeString(intervals.getObject(row).toISO8601IntervalString())
                        : row -> json.writeString(cells.text(row));
        };
    }

    private ValueWriter floats(FloatingPointVector vector, ValueWriter spelled) {
        return row -> {
            double value = vector.getValueAsDouble(row);
            if (!Double.isFinite(value)) {
                json.writeString(Double.toString(value));
            } else if (vector instanceof Float8Vector && Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7) {
                // Jackson is faster, but outside this range it turns to exponents sooner than people expect.
                json.writeNumber(value);
            } else {
                spelled.write(row);
            }
        };
    }

    private ValueWriter array(Field field, FieldVector vector) {
        ValueWriter values =
                all(field.getChildren(), vector.getChildrenFromFields()).get(0);
        IntFunction<Items> lists = items(vector);
        return row -> {
            Items items = lists.apply(row);
            json.writeStartArray();
            for (long i = items.start(); i < items.end(); i++) {
                values.write((int) i);
            }
            json.writeEndArray();
        };
    }

    private ValueWriter map(Field field, FieldVector vector) {
        List<Field> fields = field.getChildren().get(0).getChildren();
        List<FieldVector> vectors = vector.getChildrenFromFields().get(0).getChildrenFromFields();
        Cells.Column keys = Cells.of(fields.get(0), vectors.get(0), dictionaries);
        ValueWriter values = of(fields.get(1), vectors.get(1));
        IntFunction<Items> maps = items(vector);
        return row -> {
            Items entries = maps.apply(row);
            Set<String> written = new HashSet<>();
            json.writeStartObject();
            for (long i = entries.start(); i < entries.end(); i++) {
                String key = String.valueOf(keys.text((int) i));
                if (!written.add(key)) {
                    throw new DataException("a map in " + Messages.quote(field.getName()) + " has the key "
                            + Messages.quote(key) + " twice, which a JSON object cannot hold");
                }
                json.writeFieldName(key);
                values.write((int) i);
            }
            json.writeEndObject();
        };
    }

    private static IntFunction<Items> items(FieldVector vector) {
        if (vector instanceof LargeListVector large) {
            return row -> new Items(large.getElementStartIndex(row), large.getElementEndIndex(row));
        } else if (vector instanceof ListViewVector views) {
            return row -> {
                long start = views.getOffsetBuffer().getInt(4L * row);
                return new Items(start, start + views.getSizeBuffer().getInt(4L * row));
            };
        } else if (vector instanceof LargeListViewVector views) {
            return row -> {
                long start = views.getOffsetBuffer().getLong(8L * row);
                return new Items(start, start + views.getSizeBuffer().getLong(8L * row));
            };
        }
        BaseListVector lists = (BaseListVector) vector;
        return row -> new Items(lists.getElementStartIndex(row), lists.getElementEndIndex(row));
    }

    private static ValueWriter union(ArrowType.Union type, FieldVector vector, List<ValueWriter> members) {
        List<Integer> ids = IntStream.of(type.getTypeIds()).boxed().toList();
        if (vector instanceof DenseUnionVector dense) {
            return row -> members.get(ids.indexOf((int) dense.getTypeId(row))).write(dense.getOffset(row));
        }
        return row -> members.get(ids.indexOf(((UnionVector) vector).getTypeValue(row)))
                .write(row);
    }
}
