package dev.mullion.io.ipc;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Questions about a vector's layout. */
final class Vectors {
    private Vectors() {}

    /** The vector that holds the buffers. */
    static FieldVector storage(FieldVector vector) {
        return vector instanceof ExtensionTypeVector<?> extension ? storage(extension.getUnderlyingVector()) : vector;
    }

    /** The type of a field's buffers. A vector's own field will not do, as a union's restates its type ids wrongly. */
    static ArrowType storageType(Field field) {
        ArrowType type = field.getType();
        while (type instanceof ArrowType.ExtensionType extension) {
            type = extension.storageType();
        }
        return type;
    }

    /** Whether the first buffer is a validity bitmap. */
    static boolean hasValidity(FieldVector storage) {
        return !(storage instanceof NullVector
                || storage instanceof UnionVector
                || storage instanceof DenseUnionVector
                || storage instanceof RunEndEncodedVector);
    }

    /** Moves a loaded vector into buffers that Arrow laid out. It cannot grow one whose bitmap is padded. */
    static void makeGrowable(FieldVector vector, BufferAllocator allocator) {
        int count = vector.getValueCount();
        try (FieldVector copy = vector.getField().createVector(allocator)) {
            for (int i = 0; i < count; i++) {
                copy.copyFromSafe(i, i, vector);
            }
            copy.setValueCount(count);
            copy.makeTransferPair(vector).transfer();
        }
    }
}
