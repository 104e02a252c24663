package dev.mullion.engine.window;

import dev.mullion.engine.frame.Summary;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the work on one partition stands between two of its rows: a summary for each call, and how the rows that are
 * still needed divide. A driver that stops keeps those rows as columns beside this, since a value of any type may be
 * among them, and gives them back to {@link WindowOperator#resume}.
 *
 * @param done the number of rows whose results were given
 * @param sampled the number of kept rows that were sampled from further back
 * @param waitingFrom the first kept row whose result was not given
 * @param summaries null for a call that has carried nothing
 */
public record WindowState(long done, int sampled, int waitingFrom, List<@Nullable Summary> summaries) {
    /** The state before a partition's first row. */
    public static WindowState initial(WindowProgram program) {
        return new WindowState(0, 0, 0, Collections.nCopies(program.calls().size(), null));
    }

    /** A state that going on from this one leaves as it is. */
    public WindowState copy() {
        List<@Nullable Summary> copies = new ArrayList<>();
        summaries.forEach(summary -> copies.add(summary == null ? null : summary.copy()));
        return new WindowState(done, sampled, waitingFrom, copies);
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(done);
        out.writeInt(sampled);
        out.writeInt(waitingFrom);
        out.writeInt(summaries.size());
        for (Summary summary : summaries) {
            out.writeBoolean(summary != null);
            if (summary != null) {
                summary.write(out);
            }
        }
    }

    public static WindowState read(DataInput in) throws IOException {
        long done = in.readLong();
        int sampled = in.readInt();
        int waitingFrom = in.readInt();
        List<@Nullable Summary> summaries = new ArrayList<>();
        for (int calls = in.readInt(); calls > 0; calls--) {
            summaries.add(in.readBoolean() ? Summary.read(in) : null);
        }
        return new WindowState(done, sampled, waitingFrom, summaries);
    }
}
