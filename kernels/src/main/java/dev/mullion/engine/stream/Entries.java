package dev.mullion.engine.stream;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A part of a stream's state, as the entries that a checkpoint holds of it. */
interface Entries {
    /** About the heap that an array takes besides its elements, with a reference to it. */
    int ARRAY_BYTES = 24;

    /** Takes entries, each of which ends where the next begins. */
    @FunctionalInterface
    interface Sink {
        DataOutput next() throws IOException;
    }

    void write(Sink sink) throws IOException;

    /** Adds one entry to the state, and returns about the heap that it takes. */
    long read(DataInput in) throws IOException;

    static void writeBytes(byte[] bytes, DataOutput out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    static void writeRows(byte[][] rows, DataOutput out) throws IOException {
        out.writeInt(rows.length);
        for (byte[] row : rows) {
            writeBytes(row, out);
        }
    }

    static byte[][] readRows(DataInput in) throws IOException {
        byte[][] rows = new byte[in.readInt()][];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = readBytes(in);
        }
        return rows;
    }
}
