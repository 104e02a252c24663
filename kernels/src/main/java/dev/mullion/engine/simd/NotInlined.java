package dev.mullion.engine.simd;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Runs a vector loop so that the JIT compiler compiles it alone. Inlined, it can take its caller past the compiler's
 * limit on size, and the operations beyond that limit then run lane by lane, on objects.
 */
final class NotInlined {
    /** The compiler sees through a handle only if it is a constant. */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle run = findRun();

    private NotInlined() {}

    static void run(Runnable loop) {
        try {
            run.invokeExact(loop);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable undeclared) {
            throw new IllegalStateException(undeclared);
        }
    }

    private static MethodHandle findRun() {
        try {
            return MethodHandles.publicLookup().findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Runnable.run", e);
        }
    }
}
