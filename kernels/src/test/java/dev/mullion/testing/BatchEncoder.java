package dev.mullion.testing;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Lays Java values out in Arrow's buffers. Fixed-width nulls hide rubbish, as the format allows, to catch whoever reads it. */
final class BatchEncoder {
    private static final byte RUBBISH = 0x5a;
    private static final int INLINE_VIEW_BYTES = 12;

    private final int rows;
    private final Map<Field, Map<Object, Long>> dictionaries;
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<byte[]> buffers = new ArrayList<>();
    private final List<Long> viewBufferCounts = new ArrayList<>();

    /** The dictionaries, by their field, grow as values appear. */
    BatchEncoder(int rows, Map<Field, Map<Object, Long>> dictionaries) {
        this.rows = rows;
        this.dictionaries = dictionaries;
    }

    void add(Field field, List<?> values) {
        if (field.getDictionary() == null) {
            addDecoded(field, values);
            return;
        }
        Map<Object, Long> codes = dictionaries.computeIfAbsent(field, unused -> new LinkedHashMap<>());
        addDecoded(
                Field.nullable("", field.getDictionary().getIndexType()),
                values.stream()
                        .map(value ->
                                value == null ? null : codes.computeIfAbsent(value, unused -> (long) codes.size()))
                        .toList());
    }

    void addDecoded(Field field, List<?> values) {
        ArrowType type = field.getType();
        List<Field> children = field.getChildren();
        boolean ownNulls = !(type instanceof ArrowType.Union || type instanceof ArrowType.RunEndEncoded);
        nodes.add(new ArrowFieldNode(
                values.size(),
                ownNulls ? values.stream().filter(Objects::isNull).count() : 0));
        if (ownNulls && !(type instanceof ArrowType.Null)) {
            addBits(values, Objects::nonNull);
        }
        switch (type.getTypeID()) {
            case Null -> {}
            case Bool -> addBits(values, value -> !Boolean.FALSE.equals(value));
            case Utf8, Binary -> addBytes(type, values, 4);
            case LargeUtf8, LargeBinary -> addBytes(type, values, 8);
            case Utf8View, BinaryView -> addViews(type, values);
            case FixedSizeBinary ->
                buffers.add(HexFormat.of()
                        .parseHex(values.stream()
                                .map(value -> value == null ? "5a".repeat(Values.width(type)) : (String) value)
                                .collect(Collectors.joining())));
            case List, Map -> addLists(children.get(0), values, 4, false);
            case LargeList -> addLists(children.get(0), values, 8, false);
            case ListView -> addLists(children.get(0), values, 4, true);
            case LargeListView -> addLists(children.get(0), values, 8, true);
            case FixedSizeList ->
                add(
                        children.get(0),
                        elements(values, Collections.nCopies(((ArrowType.FixedSizeList) type).getListSize(), null)));
            case Struct ->
                IntStream.range(0, children.size())
                        .forEach(i -> add(
                                children.get(i),
                                values.stream().map(value -> part(value, i)).toList()));
            case Union -> addUnion(children, values, ((ArrowType.Union) type).getMode() == UnionMode.Dense);
            case RunEndEncoded -> addRuns(children, values);
            default ->
                addIntegers(
                        Values.width(type),
                        values.stream()
                                .map(value -> value == null ? null : Values.toBits(type, value))
                                .toList());
        }
    }

    ArrowRecordBatch finish(BufferAllocator allocator) {
        List<ArrowBuf> copies = new ArrayList<>();
        for (byte[] bytes : buffers) {
            ArrowBuf copy = allocator.buffer(bytes.length);
            copy.writeBytes(bytes);
            copies.add(copy);
        }
        ArrowRecordBatch batch = new ArrowRecordBatch(
                rows, nodes, copies, NoCompressionCodec.DEFAULT_BODY_COMPRESSION, viewBufferCounts, true);
        copies.forEach(ArrowBuf::close);
        return batch;
    }

    private void addBits(List<?> values, Predicate<Object> isSet) {
        BitSet bits = new BitSet();
        IntStream.range(0, values.size())
                .filter(row -> isSet.test(values.get(row)))
                .forEach(bits::set);
        buffers.add(Arrays.copyOf(bits.toByteArray(), (values.size() + 7) / 8));
    }

    private void addIntegers(int width, List<BigInteger> values) {
        byte[] bytes = new byte[width * values.size()];
        for (int i = 0; i < bytes.length; i++) {
            BigInteger value = values.get(i / width);
            bytes[i] =
                    value == null ? RUBBISH : value.shiftRight(8 * (i % width)).byteValue();
        }
        buffers.add(bytes);
    }

    private void addInts(int width, int[] values) {
        addIntegers(width, IntStream.of(values).mapToObj(BigInteger::valueOf).toList());
    }

    private void addBytes(ArrowType type, List<?> values, int offsetWidth) {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        int[] offsets = new int[values.size() + 1];
        for (int row = 0; row < values.size(); row++) {
            data.writeBytes(values.get(row) == null ? new byte[0] : Values.toBytes(type, values.get(row)));
            offsets[row + 1] = data.size();
        }
        addInts(offsetWidth, offsets);
        buffers.add(data.toByteArray());
    }

    /** Long values alternate between two data buffers. */
    private void addViews(ArrowType type, List<?> values) {
        ByteBuffer views = ByteBuffer.allocate(16 * values.size()).order(ByteOrder.LITTLE_ENDIAN);
        List<ByteArrayOutputStream> data = List.of(new ByteArrayOutputStream(), new ByteArrayOutputStream());
        for (int row = 0; row < values.size(); row++) {
            byte[] bytes = values.get(row) == null ? new byte[0] : Values.toBytes(type, values.get(row));
            views.position(16 * row).putInt(bytes.length);
            if (bytes.length <= INLINE_VIEW_BYTES) {
                views.put(bytes);
            } else {
                views.put(bytes, 0, 4).putInt(row % 2).putInt(data.get(row % 2).size());
                data.get(row % 2).writeBytes(bytes);
            }
        }
        buffers.add(views.array());
        data.forEach(buffer -> buffers.add(buffer.toByteArray()));
        viewBufferCounts.add((long) data.size());
    }

    private void addLists(Field element, List<?> values, int offsetWidth, boolean view) {
        int[] sizes = values.stream()
                .mapToInt(value -> value == null ? 0 : ((List<?>) value).size())
                .toArray();
        int[] offsets = new int[view ? sizes.length : sizes.length + 1];
        Arrays.setAll(offsets, row -> row == 0 ? 0 : offsets[row - 1] + sizes[row - 1]);
        addInts(offsetWidth, offsets);
        if (view) {
            addInts(offsetWidth, sizes);
        }
        add(element, elements(values, List.of()));
    }

    private void addUnion(List<Field> members, List<?> values, boolean dense) {
        int[] chosen = values.stream()
                .mapToInt(value -> value == null ? 0 : (Integer) part(value, 0))
                .toArray();
        addInts(1, chosen);
        if (dense) {
            int[] counts = new int[members.size()];
            addInts(4, IntStream.of(chosen).map(member -> counts[member]++).toArray());
        }
        IntStream.range(0, members.size())
                .forEach(member -> add(
                        members.get(member),
                        IntStream.range(0, chosen.length)
                                .filter(row -> !dense || chosen[row] == member)
                                .mapToObj(row -> chosen[row] == member ? part(values.get(row), 1) : null)
                                .toList()));
    }

    private void addRuns(List<Field> children, List<?> values) {
        List<Integer> lastRows = IntStream.range(0, values.size())
                .filter(row -> row == values.size() - 1 || !Objects.equals(values.get(row), values.get(row + 1)))
                .boxed()
                .toList();
        add(children.get(0), lastRows.stream().map(row -> row + 1L).toList());
        add(children.get(1), lastRows.stream().map(values::get).toList());
    }

    private static List<?> elements(List<?> lists, List<?> ofNull) {
        return lists.stream()
                .<Object>flatMap(list -> (list == null ? ofNull : (List<?>) list).stream())
                .toList();
    }

    private static Object part(Object list, int index) {
        return list == null ? null : ((List<?>) list).get(index);
    }
}
