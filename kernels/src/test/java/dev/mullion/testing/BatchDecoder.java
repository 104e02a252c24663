package dev.mullion.testing;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Reads Java values from the buffers that an IPC writer would see, so a malformed vector fails here. */
final class BatchDecoder {
    private final Iterator<ArrowFieldNode> nodes;
    private final Iterator<ArrowBuf> buffers;
    private final Iterator<Long> viewBufferCounts;
    private final DictionaryProvider dictionaries;

    private BatchDecoder(ArrowRecordBatch batch, DictionaryProvider dictionaries) {
        this.nodes = batch.getNodes().iterator();
        this.buffers = batch.getBuffers().iterator();
        this.viewBufferCounts = batch.getVariadicBufferCounts().iterator();
        this.dictionaries = dictionaries;
    }

    static List<Object> values(FieldVector vector, DictionaryProvider dictionaries) {

        VectorSchemaRoot view =
                new VectorSchemaRoot(List.of(vector.getField()), List.of(vector), vector.getValueCount());
        try (ArrowRecordBatch batch = new VectorUnloader(view).getRecordBatch()) {
            return new BatchDecoder(batch, dictionaries).next(vector.getField());
        }
    }

    private List<Object> next(Field field) {
        int rows = nodes.next().getLength();
        ArrowType type = field.getType() instanceof ArrowType.ExtensionType extension
                ? extension.storageType()
                : field.getType();
        boolean hasValidity = !(type instanceof ArrowType.Null
                || type instanceof ArrowType.Union
                || type instanceof ArrowType.RunEndEncoded);
        BitSet valid = hasValidity ? BitSet.valueOf(buffer()) : null;
        IntFunction<Object> value = field.getDictionary() == null ? reader(type, field.getChildren()) : lookup(field);
        return IntStream.range(0, rows)
                .mapToObj(row -> valid == null || valid.get(row) ? value.apply(row) : null)
                .toList();
    }

    private IntFunction<Object> lookup(Field field) {
        List<Object> entries =
                values(dictionaries.lookup(field.getDictionary().getId()).getVector(), dictionaries);
        IntFunction<Object> code = reader(field.getDictionary().getIndexType(), List.of());
        return row -> entries.get(((Number) code.apply(row)).intValue());
    }

    private IntFunction<Object> reader(ArrowType type, List<Field> children) {
        return switch (type.getTypeID()) {
            case Null -> row -> null;
            case Bool -> BitSet.valueOf(buffer())::get;
            case Utf8, Binary -> bytes(type, ints(4));
            case LargeUtf8, LargeBinary -> bytes(type, ints(8));
            case FixedSizeBinary -> bytes(type, row -> row * Values.width(type));
            case Utf8View, BinaryView -> views(type);
            case List, Map -> lists(children.get(0), ints(4));
            case LargeList -> lists(children.get(0), ints(8));
            case FixedSizeList -> lists(children.get(0), row -> row * ((ArrowType.FixedSizeList) type).getListSize());
            case ListView -> listViews(children.get(0), ints(4), ints(4));
            case LargeListView -> listViews(children.get(0), ints(8), ints(8));
            case Struct -> {
                List<List<Object>> fields = children.stream().map(this::next).toList();
                yield row -> fields.stream().map(values -> values.get(row)).toList();
            }
            case Union -> union((ArrowType.Union) type, children);
            case RunEndEncoded -> runs(next(children.get(0)), next(children.get(1)));
            default -> {
                IntFunction<BigInteger> bits = integers(Values.width(type));
                yield row -> Values.fromBits(type, bits.apply(row));
            }
        };
    }

    private byte[] buffer() {
        ArrowBuf buffer = buffers.next();
        byte[] bytes = new byte[Math.toIntExact(buffer.readableBytes())];
        buffer.getBytes(buffer.readerIndex(), bytes);
        return bytes;
    }

    private IntFunction<BigInteger> integers(int width) {
        byte[] bytes = buffer();
        return row -> {
            byte[] bigEndian = new byte[width];
            for (int i = 0; i < width; i++) {
                bigEndian[i] = bytes[(row + 1) * width - 1 - i];
            }
            return new BigInteger(bigEndian);
        };
    }

    private IntUnaryOperator ints(int width) {
        IntFunction<BigInteger> integers = integers(width);
        return row -> integers.apply(row).intValueExact();
    }

    private IntFunction<Object> bytes(ArrowType type, IntUnaryOperator offset) {
        byte[] data = buffer();
        return row -> Values.fromBytes(
                type, slice(data, offset.applyAsInt(row), offset.applyAsInt(row + 1) - offset.applyAsInt(row)));
    }

    private IntFunction<Object> views(ArrowType type) {
        ByteBuffer views = ByteBuffer.wrap(buffer()).order(ByteOrder.LITTLE_ENDIAN);
        List<byte[]> data =
                Stream.generate(this::buffer).limit(viewBufferCounts.next()).toList();
        return row -> {
            int view = 16 * row;
            int length = views.getInt(view);
            return Values.fromBytes(
                    type,
                    length <= 12
                            ? slice(views.array(), view + 4, length)
                            : slice(data.get(views.getInt(view + 8)), views.getInt(view + 12), length));
        };
    }

    private IntFunction<Object> lists(Field element, IntUnaryOperator offset) {
        return listViews(element, offset, row -> offset.applyAsInt(row + 1) - offset.applyAsInt(row));
    }

    private IntFunction<Object> listViews(Field element, IntUnaryOperator offset, IntUnaryOperator size) {
        List<Object> elements = next(element);
        return row -> elements.subList(offset.applyAsInt(row), offset.applyAsInt(row) + size.applyAsInt(row));
    }

    /** Takes a type id as its member's position, since a sparse union vector's field misreports the ids. */
    private IntFunction<Object> union(ArrowType.Union type, List<Field> children) {
        IntUnaryOperator typeId = ints(1);
        IntUnaryOperator offset = type.getMode() == UnionMode.Dense ? ints(4) : IntUnaryOperator.identity();
        List<List<Object>> members = children.stream().map(this::next).toList();
        return row -> {
            int member = typeId.applyAsInt(row);
            Object value = members.get(member).get(offset.applyAsInt(row));
            return value == null ? null : List.of(member, value);
        };
    }

    private static IntFunction<Object> runs(List<Object> ends, List<Object> values) {
        List<Object> expanded = new ArrayList<>();
        for (int run = 0; run < ends.size(); run++) {
            expanded.addAll(Collections.nCopies(((Long) ends.get(run)).intValue() - expanded.size(), values.get(run)));
        }
        return expanded::get;
    }

    private static byte[] slice(byte[] bytes, int start, int length) {
        Objects.checkFromIndexSize(start, length, bytes.length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }
}
