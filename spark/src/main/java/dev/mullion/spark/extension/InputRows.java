package dev.mullion.spark.extension;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** An operator's input as rows of the engine's columns, checked against their guards. */
final class InputRows extends AbstractIterator<Object> {
    private final Iterator<InternalRow> rows;
    private final UnsafeProjection columns;
    private final boolean carriesRow;
    private final Guard[] guards;
    private final double[] totals;
    private final GenericInternalRow bytes = new GenericInternalRow(1);
    private final JoinedRow joined = new JoinedRow();

    InputRows(Iterator<InternalRow> rows, Translation translation, int partition) {
        this.rows = rows;
        columns = UnsafeProjection$.MODULE$.create(Seqs.of(translation.inputs()), translation.childOutput());
        columns.initialize(partition);
        carriesRow = translation.carriesRow();
        guards = translation.guards().toArray(Guard[]::new);
        totals = new double[guards.length];
    }

    @Override
    public boolean hasNext() {
        return rows.hasNext();
    }

    @Override
    public Object next() {
        InternalRow row = rows.next();
        UnsafeRow values = columns.apply(row);
        for (int i = 0; i < guards.length; i++) {
            totals[i] = guards[i].check(values, totals[i]);
        }
        if (!carriesRow) {
            return values;
        }
        // Every operator gives such rows: Spark's own sort and window cast them too.
        bytes.update(0, ((UnsafeRow) row).getBytes());
        return joined.apply(values, bytes);
    }
}
