package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * The rules that keep every read of a vector inside its buffers. The kernels read memory unchecked, so nothing from a file
 * reaches them without passing here.
 */
final class Layouts {
    private Layouts() {}

    /** Checks the buffers meant for a vector whose children are loaded already. */
    static void check(ArrowType type, FieldVector vector, int rows, int nulls, List<ArrowBuf> buffers) {
        if (Vectors.hasValidity(vector) && nulls > 0) {
            checkSize(buffers.get(0), (rows + 7L) / 8);
            Damage.unless(
                    BitVectorHelper.getNullCount(buffers.get(0), rows) == nulls,
                    "its null count does not match its nulls");
        }
        List<FieldVector> children = vector.getChildrenFromFields();

        switch (type.getTypeID()) {
            case Null -> {}
            case Bool -> checkSize(buffers.get(1), (rows + 7L) / 8);
            case Utf8, Binary ->
                checkOffsets(buffers.get(1), 4, rows, buffers.get(2).capacity());
            case LargeUtf8, LargeBinary ->
                checkOffsets(buffers.get(1), 8, rows, buffers.get(2).capacity());
            case Utf8View, BinaryView -> Views.check(rows, buffers);
            case List, Map ->
                checkOffsets(buffers.get(1), 4, rows, children.get(0).getValueCount());
            case LargeList ->
                checkOffsets(buffers.get(1), 8, rows, children.get(0).getValueCount());
            case ListView -> checkListViews(buffers, 4, rows, children.get(0).getValueCount());
            case LargeListView ->
                checkListViews(buffers, 8, rows, children.get(0).getValueCount());
            case FixedSizeList -> checkLengths(children, (long) rows * ((ArrowType.FixedSizeList) type).getListSize());
            case Struct -> checkLengths(children, rows);
            case Union -> checkUnion((ArrowType.Union) type, rows, buffers, children);
            case RunEndEncoded -> checkRuns(rows, children.get(0), children.get(1));
            default -> checkSize(buffers.get(1), (long) rows * ((BaseFixedWidthVector) vector).getTypeWidth());
        }
    }

    /** Checks dictionary indices. One that is out of range under a null is harmless in the file, and is set to zero. */
    static void checkIndices(ArrowType.Int type, int rows, List<ArrowBuf> buffers, int dictionarySize) {
        int width = type.getBitWidth() / 8;
        boolean signed = type.getIsSigned();
        long address = buffers.get(1).memoryAddress();
        for (int row = 0; row < rows; row++) {
            long index = Buffers.integer(address, width, signed, row);
            if (index < 0 || index >= dictionarySize) {
                if (Buffers.isValid(buffers.get(0), row)) {
                    throw new Damage("index " + index + " is outside its dictionary of " + dictionarySize + " values");
                }
                Buffers.setInteger(buffers.get(1), width, row, 0);
            }
        }
    }

    static void checkSize(ArrowBuf buffer, long bytes) {
        Damage.unless(buffer.capacity() >= bytes, "a buffer is too short for its rows");
    }

    private static void checkLengths(List<FieldVector> children, long rows) {
        for (FieldVector child : children) {
            Damage.unless(child.getValueCount() >= rows, "a member is too short for its rows");
        }
    }

    private static void checkOffsets(ArrowBuf offsets, int width, int rows, long limit) {
        if (rows == 0 && offsets.capacity() == 0) {
            return;
        }
        checkSize(offsets, (rows + 1L) * width);
        long address = offsets.memoryAddress();
        long previous = Buffers.integer(address, width, true, 0);
        long negative = previous;
        for (int row = 0; row < rows; row++) {
            long offset = Buffers.integer(address, width, true, row + 1L);
            negative |= offset | (offset - previous);
            previous = offset;
        }
        Damage.unless(negative >= 0 && previous <= limit, "its offsets run backwards or past its values");
    }

    private static void checkListViews(List<ArrowBuf> buffers, int width, int rows, long limit) {
        checkSize(buffers.get(1), (long) rows * width);
        checkSize(buffers.get(2), (long) rows * width);
        for (int row = 0; row < rows; row++) {
            long offset = Buffers.integer(buffers.get(1).memoryAddress(), width, true, row);
            long size = Buffers.integer(buffers.get(2).memoryAddress(), width, true, row);
            Damage.unless(offset >= 0 && size >= 0 && size <= limit - offset, "a list lies outside its values");
        }
    }

    private static void checkUnion(ArrowType.Union type, int rows, List<ArrowBuf> buffers, List<FieldVector> members) {
        checkSize(buffers.get(0), rows);
        int[] memberOf = new int[256];
        Arrays.fill(memberOf, -1);
        for (int i = 0; i < members.size(); i++) {
            memberOf[type.getTypeIds()[i]] = i;
        }
        int[] uses = new int[members.size()];
        for (int row = 0; row < rows; row++) {
            int member = memberOf[buffers.get(0).getByte(row) & 0xFF];
            Damage.unless(member >= 0, "a value belongs to no member of its union");
            uses[member]++;
        }
        if (type.getMode() == UnionMode.Sparse) {
            checkLengths(members, rows);
            return;
        }
        checkSize(buffers.get(1), 4L * rows);
        for (int row = 0; row < rows; row++) {
            int member = memberOf[buffers.get(0).getByte(row) & 0xFF];
            int offset = buffers.get(1).getInt(4L * row);
            Damage.unless(
                    offset >= 0 && offset < members.get(member).getValueCount(),
                    "a value lies outside its union member");
            if (offset >= uses[member]) {
                // Arrow Java cuts each member to the number of rows that use it.
                throw new DataException("a dense union skips values of its members, which Arrow Java would lose");
            }
        }
    }

    private static void checkRuns(int rows, FieldVector ends, FieldVector values) {
        Damage.unless(
                ends.getNullCount() == 0 && values.getValueCount() >= ends.getValueCount(),
                "a run has no end or no value");
        long previous = 0;
        for (int run = 0; run < ends.getValueCount(); run++) {
            long end = ((BaseIntVector) ends).getValueAsLong(run);
            Damage.unless(end > previous, "its runs do not ascend");
            previous = end;
        }
        Damage.unless(previous >= rows, "its runs end before its rows");
    }
}
