package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getByte;

import org.apache.arrow.vector.types.pojo.Field;

/** An Arrow validity bitmap, in whole words. */
record Validity(Bytes bits, int length, int nulls) {
    static Validity allValid(int length, Arena arena) {
        return new Validity(arena.filled(bytesFor(length), 0xFF), length, 0);
    }

    static long bytesFor(int length) {
        return (length + 63L) / 64 * Long.BYTES;
    }

    boolean isValid(int index) {
        return ((getByte(bits.address() + (index >>> 3)) >> (index & 7)) & 1) != 0;
    }

    /** The bitmap to hand out. Under a null parent, a member that is not nullable counts as valid and is empty. */
    Validity of(Field field, Arena arena) {
        return field.isNullable() || nulls == 0 ? this : allValid(length, arena);
    }
}
