package dev.mullion.engine.scalar;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.ValueType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An expression with its names resolved and its type known. Terms form a graph: one may be the operand of many. */
public final class Term {
    private final Operation operation;
    private final List<Term> operands;
    private final ValueType type;
    private final int hash;
    private final @Nullable Term levels;

    public Term(Operation operation, List<Term> operands, ValueType type) {
        this(operation, operands, type, null);
    }

    private Term(Operation operation, List<Term> operands, ValueType type, @Nullable Term levels) {
        this.levels = levels;
        this.operation = operation;
        this.operands = List.copyOf(operands);
        this.type = type;
        // Mixed, or else sums of multiples of 31 would give a = 1 AND b = 32 the hash of a = 2 AND b = 1.
        this.hash = Long.hashCode(Objects.hash(operation, this.operands, type.kind()) * 0x9E3779B97F4A7C15L);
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

    /** The ordered dictionary by whose positions these values compare: this term, or one that they were chosen from. */
    @Nullable
    Term levels() {
        return type.dictionary() != null && type.dictionary().isOrdered() ? this : levels;
    }

    Term withLevels(@Nullable Term dictionary) {
        return dictionary == null || levels() != null ? this : new Term(operation, operands, type, dictionary);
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
