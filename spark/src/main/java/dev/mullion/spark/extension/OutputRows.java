package dev.mullion.spark.extension;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** The engine's result as an operator's output. Its end gives back the operator's memory. */
final class OutputRows extends AbstractIterator<InternalRow> {
    private final Iterator<Object> results;
    private final UnsafeProjection columns;
    private final SQLMetric count;
    private final Reservation memory;
    private final int[] packed;
    private final UnsafeRow[] structs;
    private final GenericInternalRow unpacked;
    private final JoinedRow joined = new JoinedRow();

    OutputRows(Iterator<Object> results, Translation translation, int partition, SQLMetric count, Reservation memory) {
        this.results = results;
        this.count = count;
        this.memory = memory;
        columns = UnsafeProjection$.MODULE$.create(Seqs.of(translation.outputs()));
        columns.initialize(partition);
        packed = translation.packed().stream()
                .mapToInt(Translation.Packed::column)
                .toArray();
        structs = translation.packed().stream()
                .map(struct -> new UnsafeRow(struct.fields()))
                .toArray(UnsafeRow[]::new);
        unpacked = new GenericInternalRow(packed.length);
    }

    @Override
    public boolean hasNext() {
        if (results.hasNext()) {
            return true;
        }
        memory.close();
        return false;
    }

    @Override
    public InternalRow next() {
        InternalRow row = (InternalRow) results.next();
        count.add(1);
        for (int i = 0; i < packed.length; i++) {
            if (row.isNullAt(packed[i])) {
                unpacked.setNullAt(i);
            } else {
                byte[] bytes = row.getBinary(packed[i]);
                structs[i].pointTo(bytes, bytes.length);
                unpacked.update(i, structs[i]);
            }
        }
        return columns.apply(packed.length == 0 ? row : joined.apply(unpacked, row));
    }
}
