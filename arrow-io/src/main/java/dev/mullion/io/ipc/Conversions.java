package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import org.jspecify.annotations.Nullable;

/** Refusals of input that is sound but cannot be read, each with a command that converts it. */
public final class Conversions {
    /** Reads a file or a stream; pyarrow turns either into this machine's byte order. */
    static final String READ_IPC =
            "(pa.ipc.open_file if open(sys.argv[1], 'rb').read(6) == b'ARROW1' else pa.ipc.open_stream)(sys.argv[1]).read_all()";

    private Conversions() {}

    /** The command writes {@code table}, a Python expression for the readable form of the file {@code sys.argv[1]}. */
    public static DataException refusal(@Nullable String place, String what, String table) {
        return new DataException(
                what
                        + " cannot be read; convert it with\n  python -c \"import sys, pyarrow as pa, pyarrow.feather as f, pyarrow.parquet as pq; "
                        + "f.write_feather(" + table + ", sys.argv[2])\" INPUT converted.arrow",
                place,
                null);
    }
}
