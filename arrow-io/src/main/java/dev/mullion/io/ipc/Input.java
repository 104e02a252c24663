package dev.mullion.io.ipc;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** Bytes read in order. A length that the bytes claim never costs much more memory than there are bytes. */
public interface Input extends Closeable {
    /** The next bytes, little-endian; fewer than asked for only at the end of the input. */
    ByteBuffer read(int length) throws IOException;

    /** Passes over the body of a message, whose buffers can then be had in any order. */
    Body body(long length, BufferAllocator allocator) throws IOException;

    long position();

    interface Body extends Closeable {
        /** A range within the body, which the caller closes. */
        ArrowBuf buffer(long offset, long length) throws IOException;
    }
}
