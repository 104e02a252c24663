package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.take.ListColumn;
import dev.mullion.engine.column.take.Reshape;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.model.RequestException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Bytes that compare as lists, maps or structs of one type do: element by element, with null above all values. */
public final class NestedKeys {
    private static final byte END = 0;
    private static final byte VALUE = 1;
    private static final byte NULL = 2;

    private NestedKeys() {}

    /** The key of a nested value, in which nulls equal each other; any other value as it is. */
    public static BoundExpr of(BoundExpr value) {
        if (!isNested(value.type())) {
            return value;
        }
        check(value.type(), value.type());
        return Nesting.columnwise(
                "nested_key", ValueType.BINARY, List.of(value), (in, batches, context) -> keys(in.get(0), context));
    }

    private static boolean isNested(ValueType type) {
        return ListColumn.isList(type)
                || (type.dictionary() == null
                        && (type.arrow() instanceof ArrowType.Struct || type.arrow() instanceof ArrowType.Map));
    }

    private static void check(ValueType part, ValueType whole) {
        for (Field child : part.field().getChildren()) {
            ValueType type = Nesting.typeOfChild(child);
            if (isNested(type)) {
                check(type, whole);
            } else if (type.kind() == Kind.OPAQUE) {
                throw new RequestException("values of type " + whole + " cannot be compared");
            }
        }
    }

    /** A column that lanes can hold, which is the caller's to close. */
    private static Column keys(Column column, Context context) {
        if (!isNested(column.type())) {
            return column.retain();
        }
        if (column.type().arrow() instanceof ArrowType.Struct) {
            return keysOfStructs(column, context);
        }
        try (ListColumn lists = new ListColumn(column);
                Column inner = keys(lists.elements(), context)) {
            Kind kind = inner.type().kind();
            ListColumn.Reducer join = (elements, size, out, row) -> {
                int start = out.bytesUsed();
                for (int i = 0; i < size; i++) {
                    append(kind, elements, i, out);
                }
                out.values()[row] = Lane.span(start, out.bytesUsed() - start);
            };
            return lists.reduce(inner, ValueType.BINARY, join, context);
        }
    }

    private static Column keysOfStructs(Column structs, Context context) {
        List<Column> members = new ArrayList<>();
        try (ColumnWriter writer = new ColumnWriter(ValueType.BINARY, structs.batches(), context)) {
            for (int index = 0; index < structs.field().getChildren().size(); index++) {
                try (Column member = Reshape.member(structs, index, context)) {
                    members.add(keys(member, context));
                }
            }
            List<Kind> kinds =
                    members.stream().map(member -> member.type().kind()).toList();
            context.workers().forRanges(structs.rows(), context.sizes().tile(), (from, to, scratch) -> {
                Lane[] in = new Lane[members.size()];
                for (int index = 0; index < in.length; index++) {
                    in[index] = Lane.withRoomFor(to - from);
                    members.get(index).read(from, to - from, in[index], 0);
                }
                Lane out = Lane.withRoomFor(to - from);
                structs.readRowNumbers(from, to - from, out, 0);
                for (int row = 0; row < to - from; row++) {
                    writeRow(kinds, in, row, out);
                }
                writer.write(from, to - from, out, 0);
            });
            return writer.finish();
        } finally {
            members.forEach(Column::close);
        }
    }

    private static void writeRow(List<Kind> kinds, Lane[] in, int row, Lane out) {
        int start = out.bytesUsed();
        for (int index = 0; index < kinds.size(); index++) {
            append(kinds.get(index), in[index], row, out);
        }
        out.values()[row] = Lane.span(start, out.bytesUsed() - start);
    }

    private static void append(Kind kind, Lane elements, int index, Lane out) {
        long value = elements.values()[index];
        if (elements.valid()[index] == 0) {
            appendByte(NULL, out);
            return;
        }
        appendByte(VALUE, out);
        if (kind.isBytes()) {
            appendEscaped(elements.bytes(), Lane.spanStart(value), Lane.spanLength(value), out);
            return;
        }
        if (kind == Kind.DECIMAL) {
            append(elements.high()[index], out);
        }
        append(SortCode.of(kind, value), out);
    }

    /** Two zeros end the bytes, so a zero among them is followed by a one. */
    private static void appendEscaped(byte[] bytes, int start, int length, Lane out) {
        int copied = start;
        for (int at = start; at < start + length; at++) {
            if (bytes[at] == END) {
                out.append(bytes, copied, at + 1 - copied);
                appendByte(VALUE, out);
                copied = at + 1;
            }
        }
        out.append(bytes, copied, start + length - copied);
        appendByte(END, out);
        appendByte(END, out);
    }

    private static void appendByte(byte value, Lane out) {
        int at = Lane.spanStart(out.reserve(1));
        out.bytes()[at] = value;
    }

    private static void append(long word, Lane out) {
        int at = Lane.spanStart(out.reserve(Long.BYTES));
        ByteBuffer.wrap(out.bytes()).putLong(at, word ^ Long.MIN_VALUE);
    }
}
