package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.LaneReader;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Term;

/**
 * Where a program's input comes from.
 *
 * @param wide whether its lanes have high halves
 */
record Feed(LaneReader reader, boolean wide, boolean nullable) {
    static Feed of(Term input, Sheet sheet, KeyEncoder encoder) {
        Term source = input.operation() instanceof View ? input.operands().get(0) : input;
        Column column = sheet.get(((Operation.Input) source.operation()).slot());
        LaneReader reader = column::read;
        if (input.operation() instanceof View view) {
            reader = view == View.RANKS ? encoder.ranks(column) : column::readRowNumbers;
        }
        return new Feed(reader, input.kind() == Kind.DECIMAL, column.mayHaveNulls());
    }
}
