package dev.mullion.model;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** An {@link Aggregate} that says how to write its states, so that a stream that uses it can be checkpointed. */
public interface StorableAggregate<S> extends Aggregate<S> {
    /** Writes a state. Checkpoints outlive programs, so keep reading whatever this once wrote. */
    void write(S state, DataOutput output) throws IOException;

    /** Reads what {@link #write} wrote. */
    S read(DataInput input) throws IOException;
}
