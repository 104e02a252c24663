package dev.mullion.io.ipc;

import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** For Jazzer and for the tests: two bytes of output length, then a frame, decoded between guard bytes. */
public final class Lz4FuzzTarget {
    private static final int GUARD = 64;
    private static final byte MARK = (byte) 0xA5;

    private Lz4FuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length < 2) {
            return;
        }
        int length = (input[0] & 0xFF) | (input[1] & 0xFF) << 8;
        byte[] frame = Arrays.copyOfRange(input, 2, input.length);
        if (!Arrays.equals(decode(frame, length, MARK), decode(frame, length, (byte) ~MARK))) {
            throw new AssertionError("the output depends on bytes outside the frame");
        }
    }

    /** The decoded bytes, or null if the frame is refused. */
    static byte[] decode(byte[] frame, int length, byte guard) {
        try (BufferAllocator allocator = new RootAllocator();
                ArrowBuf source = guarded(frame.length, guard, allocator);
                ArrowBuf target = guarded(length, guard, allocator)) {
            source.setBytes(GUARD, frame);
            byte[] output = new byte[length];
            try {
                Lz4Frames.decode(source.slice(GUARD, frame.length), target.slice(GUARD, length), length);
                target.getBytes(GUARD, output);
            } catch (Damage refused) {
                output = null;
            }
            for (int i = 0; i < GUARD; i++) {
                if (target.getByte(i) != guard || target.getByte((long) GUARD + length + i) != guard) {
                    throw new AssertionError("a byte outside the output was written");
                }
            }
            return output;
        }
    }

    private static ArrowBuf guarded(int length, byte guard, BufferAllocator allocator) {
        byte[] bytes = new byte[length + 2 * GUARD];
        Arrays.fill(bytes, guard);
        ArrowBuf buffer = allocator.buffer(bytes.length);
        buffer.setBytes(0, bytes);
        return buffer;
    }
}
