package dev.mullion.engine.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bulk copies between arrays and raw memory. Arrow has them for bytes alone, so these go to the same source that it
 * does.
 */
public final class RawMemory {
    private static final MethodHandle COPY;
    private static final long FIRST_LONG;
    private static final long FIRST_INT;

    static {
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            MethodType signature =
                    MethodType.methodType(void.class, Object.class, long.class, Object.class, long.class, long.class);
            COPY = MethodHandles.lookup()
                    .findVirtual(type, "copyMemory", signature)
                    .bindTo(instance.get(null));
            FIRST_LONG = type.getField("ARRAY_LONG_BASE_OFFSET").getInt(null);
            FIRST_INT = type.getField("ARRAY_INT_BASE_OFFSET").getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM lacks sun.misc.Unsafe, which Arrow needs too", e);
        }
    }

    private RawMemory() {}

    public static void read(long address, long[] into, int at, int count) {
        copy(null, address, into, offset(into, at, count), (long) Long.BYTES * count);
    }

    public static void read(long address, int[] into, int at, int count) {
        copy(null, address, into, offset(into, at, count), (long) Integer.BYTES * count);
    }

    static void write(long address, long[] from, int at, int count) {
        copy(from, offset(from, at, count), null, address, (long) Long.BYTES * count);
    }

    static void write(long address, int[] from, int at, int count) {
        copy(from, offset(from, at, count), null, address, (long) Integer.BYTES * count);
    }

    private static long offset(long[] array, int at, int count) {
        return FIRST_LONG + (long) Long.BYTES * Objects.checkFromIndexSize(at, count, array.length);
    }

    private static long offset(int[] array, int at, int count) {
        return FIRST_INT + (long) Integer.BYTES * Objects.checkFromIndexSize(at, count, array.length);
    }

    private static void copy(@Nullable Object source, long from, @Nullable Object target, long to, long bytes) {
        try {
            COPY.invokeExact(source, from, target, to, bytes);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable undeclared) {
            throw new IllegalStateException(undeclared);
        }
    }
}
