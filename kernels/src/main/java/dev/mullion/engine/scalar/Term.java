package dev.mullion.engine.scalar;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.ValueType;
import java.util.List;
import java.util.Objects;

/** An expression with its names resolved and its type known. Terms form a graph: one may be the operand of many. */
public final class Term {
    private final Operation operation;
    private final List<Term> operands;
    private final ValueType type;
    private final int hash;

    public Term(Operation operation, List<Term> operands, ValueType type) {
        this.operation = operation;
        this.operands = List.copyOf(operands);
        this.type = type;
        this.hash = Objects.hash(operation, this.operands, type.kind());
    }

    public Operation operation() {
        return operation;
    }

    public List<Term> operands() {
        return operands;
    }

    public ValueType type() {
        return type;
    }

    public Kind kind() {
        return type.kind();
    }

    public Term withOperands(List<Term> replacements) {
        return new Term(operation, replacements, type);
    }

    @Override
    public boolean equals(Object other) {
        return this == other
                || (other instanceof Term that
                        && hash == that.hash
                        && operation.equals(that.operation)
                        && type.equals(that.type)
                        && operands.equals(that.operands));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
