package dev.mullion.io.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Tables of one column, made from Java values. Any integer, date or time is a long, binary is a string of hex digits, and
 * a list, a struct or a map's entry is a list.
 */
final class Tables {
    static final ArrowType INT64 = new ArrowType.Int(64, true);
    static final ArrowType TEXT = new ArrowType.Utf8();

    private Tables() {}

    static Field field(String name, ArrowType type, Field... children) {
        return new Field(name, FieldType.nullable(type), List.of(children));
    }

    static Field required(String name, ArrowType type, Field... children) {
        return new Field(name, FieldType.notNullable(type), List.of(children));
    }

    static ArrowReader of(Field field, List<? extends List<?>> batches, BufferAllocator allocator) {
        Iterator<? extends List<?>> rest = batches.iterator();
        return new ArrowReader(allocator) {
            @Override
            public boolean loadNextBatch() throws IOException {
                if (!rest.hasNext()) {
                    return false;
                }
                List<?> values = rest.next();
                VectorSchemaRoot root = getVectorSchemaRoot();
                root.clear();
                fill(root.getVector(0), values, allocator);
                root.setRowCount(values.size());
                return true;
            }

            @Override
            public long bytesRead() {
                return 0;
            }

            @Override
            protected void closeReadSource() {}

            @Override
            protected Schema readSchema() {
                return new Schema(List.of(field));
            }
        };
    }

    static void fill(FieldVector vector, List<?> values, BufferAllocator allocator) {
        if (!vector.getField().getChildren().isEmpty()) {
            fillNested(vector, values, allocator);
            return;
        }
        if (vector instanceof BaseFixedWidthVector fixed) {
            fixed.allocateNew(values.size());
        } else if (!(vector instanceof NullVector)) {
            vector.allocateNew();
        }
        for (int row = 0; row < values.size(); row++) {
            Object value = values.get(row);
            if (value != null) {
                set(vector, row, value);
            }
        }
        vector.setValueCount(values.size());
    }

    private static void set(FieldVector vector, int row, Object value) {
        if (vector instanceof VariableWidthFieldVector bytes) {
            boolean isText = vector.getField().getType().getTypeID().name().contains("Utf8");
            bytes.setSafe(
                    row,
                    isText ? ((String) value).getBytes(UTF_8) : HexFormat.of().parseHex((String) value));
        } else if (vector instanceof FixedSizeBinaryVector bytes) {
            bytes.set(row, HexFormat.of().parseHex((String) value));
        } else if (vector instanceof DecimalVector decimals) {
            decimals.setBigEndian(row, ((BigDecimal) value).unscaledValue().toByteArray());
        } else if (vector instanceof Decimal256Vector decimals) {
            decimals.set(row, (BigDecimal) value);
        } else if (vector instanceof BitVector bits) {
            bits.set(row, (Boolean) value ? 1 : 0);
        } else {
            BaseFixedWidthVector fixed = (BaseFixedWidthVector) vector;
            long bits = value instanceof Double wide
                    ? Double.doubleToRawLongBits(wide)
                    : value instanceof Float narrow ? Float.floatToRawIntBits(narrow) : (Long) value;
            for (int i = 0; i < fixed.getTypeWidth(); i++) {
                fixed.getDataBuffer().setByte((long) row * fixed.getTypeWidth() + i, (byte) (bits >> (8 * i)));
            }
            fixed.setIndexDefined(row);
        }
    }

    /** List views get their elements in reverse order of rows. Under a null, even required children are null. */
    private static void fillNested(FieldVector vector, List<?> values, BufferAllocator allocator) {
        ArrowType type = vector.getField().getType();
        String name = type.getTypeID().name();
        boolean isView = name.endsWith("View");
        int width = name.startsWith("Large") ? 8 : 4;
        int rows = values.size();
        int nullSize = type instanceof ArrowType.FixedSizeList fixed ? fixed.getListSize() : 0;
        List<@Nullable Object> elements = new ArrayList<>();
        try (var validity = allocator.buffer(rows / 8 + 8L);
                var offsets = allocator.buffer((rows + 2L) * width);
                var sizes = allocator.buffer((rows + 2L) * width)) {
            List.of(validity, offsets, sizes).forEach(buffer -> buffer.setZero(0, buffer.capacity()));
            for (int i = 0; i < rows; i++) {
                int row = isView ? rows - 1 - i : i;
                List<?> list = (List<?>) values.get(row);
                if (list != null) {
                    validity.setByte(row / 8, validity.getByte(row / 8) | 1 << (row % 8));
                    sizes.setInt((long) row * width, list.size());
                }
                offsets.setInt((long) row * width, elements.size());
                elements.addAll(list == null ? Collections.nCopies(nullSize, null) : list);
            }
            offsets.setInt((long) rows * width, elements.size());
            vector.loadFieldBuffers(
                    new ArrowFieldNode(
                            rows, values.stream().filter(Objects::isNull).count()),
                    List.of(validity, offsets, sizes)
                            .subList(0, isView ? 3 : type instanceof ArrowType.Struct || nullSize > 0 ? 1 : 2));
        }
        List<FieldVector> children = vector.getChildrenFromFields();
        for (int i = 0; i < children.size(); i++) {
            int member = i;
            fill(
                    children.get(i),
                    type instanceof ArrowType.Struct
                            ? values.stream()
                                    .map(struct -> struct == null ? null : ((List<?>) struct).get(member))
                                    .toList()
                            : elements,
                    allocator);
        }
    }
}
