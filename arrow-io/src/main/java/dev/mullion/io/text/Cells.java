package dev.mullion.io.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Writes values as text that reads back as the same value: shortest numbers, ISO dates, and text as it is. */
public final class Cells {
    /** One column's values. */
    public interface Column {
        /** Null for a null. */
        @Nullable
        String text(int row);
    }

    private Cells() {}

    /** The text of a vector's current batch. */
    public static Column of(Field field, FieldVector vector, DictionaryProvider dictionaries) {
        if (vector instanceof ExtensionTypeVector<?> extension) {
            FieldVector storage = extension.getUnderlyingVector();
            return of(storage.getField(), storage, dictionaries);
        }
        DictionaryEncoding encoding = field.getDictionary();
        Column values =
                encoding == null ? values(field, vector, dictionaries) : decoded(vector, encoding, dictionaries);
        return vector instanceof RunEndEncodedVector || field.getType() instanceof ArrowType.Union
                ? values
                : row -> vector.isNull(row) ? null : values.text(row);
    }

    /** The field that describes a column's values: its dictionary's, if it has one. */
    public static Field valueField(Field field, DictionaryProvider dictionaries) {
        return field.getDictionary() == null
                ? field
                : dictionaries.lookup(field.getDictionary().getId()).getVector().getField();
    }

    public static boolean isNumber(Field field) {
        ArrowType type = field.getType();
        return type instanceof ArrowType.Int
                || type instanceof ArrowType.FloatingPoint
                || type instanceof ArrowType.Decimal;
    }

    private static Column decoded(FieldVector indices, DictionaryEncoding encoding, DictionaryProvider dictionaries) {
        FieldVector dictionary = dictionaries.lookup(encoding.getId()).getVector();
        Column values = of(dictionary.getField(), dictionary, dictionaries);
        return row -> values.text((int) ((BaseIntVector) indices).getValueAsLong(row));
    }

    private static Column values(Field field, FieldVector vector, DictionaryProvider dictionaries) {
        ArrowType type = field.getType();
        List<Column> children = IntStream.range(0, field.getChildren().size())
                .mapToObj(i -> of(
                        field.getChildren().get(i),
                        vector.getChildrenFromFields().get(i),
                        dictionaries))
                .toList();
        return switch (type.getTypeID()) {
            case Int ->
                vector instanceof UInt8Vector unsigned
                        ? row -> Long.toUnsignedString(unsigned.get(row))
                        : row -> Long.toString(((BaseIntVector) vector).getValueAsLong(row));
            case FloatingPoint ->
                vector instanceof Float8Vector doubles
                        ? row -> plain(Double.toString(doubles.get(row)))
                        : row -> plain(Float.toString((float) ((FloatingPointVector) vector).getValueAsDouble(row)));
            case Decimal -> row -> decimal((BigDecimal) vector.getObject(row));
            case Binary, LargeBinary, BinaryView, FixedSizeBinary ->
                row -> "0x" + HexFormat.of().formatHex((byte[]) vector.getObject(row));
            case Date, Time, Timestamp, Duration -> {
                LongFunction<String> format = Times.format(type);
                boolean wide = ((BaseFixedWidthVector) vector).getTypeWidth() == 8;
                yield row -> format.apply(
                        wide
                                ? vector.getDataBuffer().getLong(8L * row)
                                : vector.getDataBuffer().getInt(4L * row));
            }
            case List, Map, LargeList, ListView, LargeListView, FixedSizeList ->
                row -> list(vector, children.get(0), row);
            case Struct ->
                row -> IntStream.range(0, children.size())
                        .mapToObj(i -> field.getChildren().get(i).getName() + ": "
                                + children.get(i).text(row))
                        .collect(Collectors.joining(", ", "{", "}"));
            case Union -> union(vector, (ArrowType.Union) type, children);
            case RunEndEncoded -> row -> children.get(1).text(((RunEndEncodedVector) vector).getPhysicalIndex(row));
            default -> row -> String.valueOf(vector.getObject(row));
        };
    }

    private static String list(FieldVector vector, Column items, int row) {
        long start;
        long end;
        if (vector instanceof LargeListVector large) {
            start = large.getElementStartIndex(row);
            end = large.getElementEndIndex(row);
        } else if (vector instanceof ListViewVector views) {
            start = views.getOffsetBuffer().getInt(4L * row);
            end = start + views.getSizeBuffer().getInt(4L * row);
        } else if (vector instanceof LargeListViewVector views) {
            start = views.getOffsetBuffer().getLong(8L * row);
            end = start + views.getSizeBuffer().getLong(8L * row);
        } else {
            start = ((BaseListVector) vector).getElementStartIndex(row);
            end = ((BaseListVector) vector).getElementEndIndex(row);
        }
        return LongStream.range(start, end)
                .mapToObj(i -> String.valueOf(items.text((int) i)))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    private static Column union(FieldVector vector, ArrowType.Union type, List<Column> members) {
        List<Integer> ids = IntStream.of(type.getTypeIds()).boxed().toList();
        if (vector instanceof DenseUnionVector dense) {
            return row -> members.get(ids.indexOf((int) dense.getTypeId(row))).text(dense.getOffset(row));
        }
        return row -> members.get(ids.indexOf(((UnionVector) vector).getTypeValue(row)))
                .text(row);
    }

    private static String decimal(BigDecimal value) {
        return Math.abs((long) value.scale()) <= 100 ? value.toPlainString() : value.toString();
    }

    /** Java turns to exponents at ten million and below a thousandth, sooner than people expect. */
    private static String plain(String number) {
        int mark = number.indexOf('E');
        int exponent = mark < 0 ? 0 : Integer.parseInt(number, mark + 1, number.length(), 10);
        if (mark < 0 || exponent < -6 || exponent > 15) {
            return number;
        }
        BigDecimal value = new BigDecimal(number).stripTrailingZeros();
        return value.setScale(Math.max(1, value.scale())).toPlainString();
    }
}
